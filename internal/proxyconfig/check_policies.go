package proxyconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

func (c *checker) authorizationRule(path Path, text string) {
	if _, err := access.ParseRule(text); err != nil && !isReference(text) {
		c.refuse(path, "is not an authorization rule: "+err.Error(),
			`Write anyuser, anyauth, or comparisons such as any groupIds = "admin", `+
				"joined by and, or and not. The operators are =, !=, <, <=, >, >=, matches and exists.")
	}
}

// policyRule also takes the name of a rule, which ruleNames checks once all documents are read.
func (c *checker) policyRule(path Path, text string) {
	if !access.IsRuleName(text) {
		c.authorizationRule(path, text)
	}
}

func (c *checker) authorizationPolicy(policy setting) {
	for _, limit := range slices.Concat(policy.get("host").items(), policy.get("methods").items()) {
		if strings.ContainsAny(limit.Text, "*?") {
			c.warn(undocumentedValue, limit.path, "has a wildcard, so the policy may never apply",
				"The vendor documents wildcards only in paths. Give each host or method exactly, or leave the key out to cover them all.")
		}
	}
	needsWhen("action", map[string][]string{"obligate": {"obligation"}})(c, policy)
	if action := policy.Get("action").Text; policy.Get("obligation").isSet() && (action == "permit" || action == "deny") {
		c.warn(noEffect, policy.path.key("obligation"), "has no effect", `Only the actions "obligate" and "reauth" use it.`)
	}
}

func (c *checker) ruleNames(g gateway) {
	defined := namesOf(collect([]setting{g.section("authorization")}, "rules", "name"))
	defined.names[access.AnyUser], defined.names[access.AnyAuth] = true, true
	for _, entry := range collect([]setting{g.section("policies")}, "authorization") {
		switch name, rule := entry.get("name"), entry.get("rule"); {
		case access.IsRuleName(rule.Text):
			c.refuseUndefined([]setting{rule}, defined, "rule", "authorization.rules")
		case rule.Kind == Null && name.isScalar() && !name.isUndecided() && !defined.mayHave(name.Text):
			c.refuse(name.path, "names the undefined rule"+quotedName(name.Text),
				"A policy with no rule uses the entry of authorization.rules that has its name. Add one of the two.")
		}
	}
}

// The elements of a token response. Any other attribute of a user who signs in with OIDC is a claim of the ID token.
var tokenResponse = []string{"access_token", "token_type", "refresh_token", "expires_in", "scope", "id_token"}

// filteredClaims warns of a rule that compares a claim which no way of signing in lets into the credential.
func (c *checker) filteredClaims(g gateway, set *policySet) {
	identity := g.section("identity")
	providers := slices.Concat(g.oidc.items(), identity.get("ci_oidc").items())
	// An application or a script that signs users in can set any attribute.
	script := g.section("policies").get("http_transformations", "postauthn")
	if g.identifiesNobody() || identity.Get("eai").Kind != Null || script.Kind != Null {
		return
	}
	verdicts := map[string]bool{}
	isFiltered := func(name string) bool {
		if _, known := verdicts[name]; !known {
			keeps := func(key string) func(setting) bool { return func(s setting) bool { return mayKeep(s.get(key), name) } }
			verdicts[name] = !access.IsBuiltIn(name) && !slices.ContainsFunc(g.oauth.items(), keeps("attributes")) &&
				!slices.ContainsFunc(providers, keeps("id_token_attrs")) &&
				(!slices.Contains(tokenResponse, name) || !slices.ContainsFunc(providers, keeps("bearer_token_attrs")))
		}
		return verdicts[name]
	}
	for i, p := range set.policies {
		rule, err := access.ParseRule(p.Rule.Value)
		if err != nil {
			continue
		}
		if names := slices.DeleteFunc(rule.Attributes(), func(name string) bool { return !isFiltered(name) }); len(names) > 0 {
			c.warn(filteredClaim, set.sources[i].path, "compares the claim"+quotedName(names[0])+", which is filtered out",
				"The attribute rules of every provider drop it, so no user has it. Keep it with a + rule in id_token_attrs or attributes.")
		}
	}
}

func mayKeep(list setting, name string) bool {
	var rules []Rule
	for _, item := range list.items() {
		rule, err := ParseRule(item.Text)
		if err != nil {
			return true
		}
		rules = append(rules, rule)
	}
	return Keeps(rules, name)
}

// What the proxy serves itself, or every site is asked for.
var servedAnyway = regexp.MustCompile(`^/(?:[^/]*\.[^/]*|pkms.*|proxyoidc.*|\.well-known/.*)?$`)

// unservedPaths warns of a policy for a path that leads nowhere. The path that was meant is then left to other policies.
func (c *checker) unservedPaths(g gateway, set *policySet) {
	servers, server := g.servers(), g.section("server")
	roots := collect(servers, "path")
	// A virtual host, or the proxy's own pages, may serve any path.
	if len(servers) == 0 || len(roots) < len(servers) || g.incomplete || server.Get("local_pages").Kind != Null {
		return
	}
	for _, application := range []string{"cred_viewer", "azn_decision", "jwks"} {
		roots = append(roots, collect([]setting{server}, "local_applications", application, "path_segment")...)
	}
	roots = append(roots, collect([]setting{server}, "public_assets", "path_segment")...)
	if slices.ContainsFunc(roots, setting.isUndecided) {
		return
	}
	folders := make([]string, len(roots))
	for i, root := range roots {
		folders[i] = strings.TrimSuffix("/"+strings.Trim(root.Text, "/"), "/") + "/"
	}
	for _, path := range collect(set.sources, "paths") {
		start := path.Text + "/"
		wildcard := strings.IndexAny(path.Text, "*?")
		if wildcard >= 0 {
			start = path.Text[:wildcard]
		}
		leadsThere := func(folder string) bool { return strings.HasPrefix(start, folder) || strings.HasPrefix(folder, start) }
		if strings.HasPrefix(path.Text, "/") && !servedAnyway.MatchString(path.Text) && !slices.ContainsFunc(folders, leadsThere) {
			c.warn(noResourceServer, path.path, "is under no resource server", fmt.Sprintf(
				"A policy's path starts with its resource server's, as in %q. Until it does, the pages that were meant are left to "+
					"the other policies.", redact(public, folders[0])+"admin/*"))
		}
	}
}
