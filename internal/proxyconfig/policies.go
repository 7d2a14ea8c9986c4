package proxyconfig

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// policySet is the gateway's policies in the evaluator's terms.
type policySet struct {
	policies []access.Policy
	// sources are where the policies were written, by the same index.
	sources []setting
	// pending says that a value which the policies depend on is known only at apply.
	pending bool
}

// A transformation that names one of these may change which policies a request meets.
var rewritesRequest = regexp.MustCompile(`(?i)set(?:url|method)|<(?:uri|method)\b|(?:(?:set|remove)header\W*|<header\b[^>]*)["']host["']`)

func readPolicies(g gateway) *policySet {
	set, section := &policySet{}, []setting{g.section("policies")}
	for _, script := range collect(section, "http_transformations", "request") {
		if rule := set.text(script.get("rule"), public); rule.Opaque || rewritesRequest.MatchString(rule.Value) {
			set.addScript(script)
		}
	}
	for _, script := range collect(section, "http_transformations", "preazn") {
		set.addScript(script)
	}
	named := map[string]setting{}
	for _, predefined := range []string{access.AnyUser, access.AnyAuth} {
		named[predefined] = setting{Value: TextValue(predefined)}
	}
	rules := collect([]setting{g.section("authorization")}, "rules")
	for _, rule := range rules {
		named[rule.Get("name").Text] = rule.get("rule")
	}
	morePending := slices.ContainsFunc(rules, func(rule setting) bool { return rule.Get("name").Kind == Unknown })
	for _, entry := range collect(section, "authorization") {
		set.addPolicy(entry, named, morePending)
	}
	return set
}

// text takes a value of the wrong type, which allow_unknown_keys may let through, for one that only the proxy understands.
func (set *policySet) text(s setting, kind secrecy) access.Text {
	set.pending = set.pending || s.Kind == Unknown
	if s.isSet() && !s.isScalar() {
		return unreadable(s)
	}
	return access.Text{Value: s.Text, Shown: redact(kind, s.Text), Opaque: isReference(s.Text)}
}

func unreadable(s setting) access.Text {
	return access.Text{Value: s.path.String(), Shown: masked, Opaque: true}
}

func (set *policySet) texts(list setting) []access.Text {
	if list.Kind == List && list.isEmpty() {
		// It is not documented whether an empty list means everything or nothing.
		return []access.Text{{Value: list.path.String(), Shown: "[]", Opaque: true}}
	}
	var texts []access.Text
	for _, item := range list.items() {
		texts = append(texts, set.text(item, public))
	}
	return texts
}

func (set *policySet) add(source setting, p access.Policy) {
	if p.Host, p.Paths = set.text(source.get("host"), address), set.texts(source.get("paths")); p.Paths == nil {
		p.Paths = []access.Text{{Value: "*", Shown: "*", Opaque: !p.Script}}
	}
	set.policies, set.sources = append(set.policies, p), append(set.sources, source)
}

func (set *policySet) addScript(script setting) {
	p := access.Policy{Script: true}
	if script.Get("method").Text != "*" {
		p.Methods = set.texts(script.get("method"))
	}
	set.add(script, p)
}

func (set *policySet) addPolicy(entry setting, named map[string]setting, morePending bool) {
	p := access.Policy{
		Methods: set.texts(entry.get("methods")), Rule: set.text(entry.get("rule"), public),
		Action: access.Action(set.text(entry.get("action"), public).Value), Subpaths: switchOf(entry.Get("include_subpaths")),
		ACRValues: strings.Fields(entry.get("obligation", "oidc", "acr_values").Text),
	}
	set.pending = set.pending || entry.Get("include_subpaths").Kind == Unknown || entry.Get("obligation").Kind == Unknown
	if !slices.Contains(actionKey.choices, string(p.Action)) {
		p.Action = access.Unknown
	}
	if isReference(entry.get("obligation", "oidc", "acr_values").Text) {
		p.ACRValues = nil
	}
	if redirect := entry.get("obligation", "redirect_url"); redirect.Kind != Null {
		if p.Redirect = unreadable(redirect); !redirect.isUndecided() {
			p.Redirect = set.text(redirect, address)
		}
	}

	name, isPredefined := p.Rule, p.Rule.Value == access.AnyUser || p.Rule.Value == access.AnyAuth
	if entry.Get("rule").Kind == Null {
		name = set.text(entry.get("name"), public)
	}
	if entry.Get("rule").Kind == Null || access.IsRuleName(name.Value) && !name.Opaque && !isPredefined {
		rule, isDefined := named[name.Value]
		p.Rule, p.RuleByName = set.text(rule, public), entry.Get("rule").Kind != Null || rule.path == nil
		if !isDefined {
			p.Rule, set.pending = access.Text{Value: name.Value, Shown: name.Shown, Opaque: true}, set.pending || morePending
		}
	}
	// A key that passes unchecked may be a further condition, which no other policy shares.
	if len(unknownKeys(authorizationPolicyKeys, entry.Value)) > 0 {
		p.Rule.Value, p.Rule.Opaque = entry.path.String(), true
	}
	set.add(entry, p)
}

func switchOf(value Value) access.Switch {
	switch {
	case value.isTrue():
		return access.On
	case value.Kind == Null || value.isBoolean():
		return access.Off
	default:
		return access.OnOrOff
	}
}

// gateways returns the policies under each of the settings that the apply may yet bring. Usually that is one.
// What holds for all of them is known at plan, though other values are not.
func (c *checker) gateways(g gateway, set *policySet) []*access.Gateway {
	query := g.section("authorization").Get("include_query_string")
	known := access.Settings{
		HasIdentity:  !g.identifiesNobody(),
		MayBacktrack: c.version < versionWithoutBacktracking,
		MayIgnoreCase: slices.ContainsFunc(collect(g.servers(), "servers", "url_style", "case_insensitive"), func(s setting) bool {
			return s.isSet() && switchOf(s.Value) != access.Off
		}),
	}
	if query.isSet() {
		known.IgnoresQuery = map[access.Switch]access.Switch{access.On: access.Off, access.Off: access.On,
			access.OnOrOff: access.OnOrOff}[switchOf(query)]
	}
	possible := []access.Settings{known}
	orElse := func(isPending bool, change func(*access.Settings)) {
		for _, settings := range possible {
			if change(&settings); isPending {
				possible = append(possible, settings)
			}
		}
	}
	orElse(known.HasIdentity && !g.identifiesSomeone(), func(s *access.Settings) { s.HasIdentity = false })
	orElse(c.versionPending, func(s *access.Settings) { s.MayBacktrack = false })
	orElse(query.Kind == Unknown, func(s *access.Settings) { s.IgnoresQuery = access.On })

	gateways := make([]*access.Gateway, len(possible))
	for i, settings := range possible {
		gateways[i] = access.New(settings, set.policies)
	}
	return gateways
}

// summarize returns nil unless the summary is the same whatever the apply brings.
func summarize(gateways []*access.Gateway) *access.Summary {
	var agreed *access.Summary
	for _, g := range gateways {
		if agreed != nil && g.IgnoresQuery != gateways[0].IgnoresQuery {
			continue
		}
		summary := g.Summarize()
		if agreed != nil && (!maps.Equal(summary.Access, agreed.Access) || !slices.Equal(summary.PublicPaths, agreed.PublicPaths)) {
			return nil
		}
		agreed = &summary
	}
	return agreed
}

// describePolicy gives the words `the policy "admins" (policies.yaml, line 7: policies.authorization[1])`.
func (c *checker) describePolicy(set *policySet, index int) string {
	source, kind := set.sources[index], "the policy"
	if set.policies[index].Script {
		kind = "the script"
	}
	return kind + shownName(source) + " (" + c.describe(source.path) + ")"
}

// shownName returns a space and the policy's name in quotes, as redacted_yaml shows it.
func shownName(policy setting) string {
	if name := policy.Get("name").Text; name != "" {
		return fmt.Sprintf(" %.80q", redact(public, name))
	}
	return ""
}
