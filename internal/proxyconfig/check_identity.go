package proxyconfig

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// methods checks how the ways of identifying users go together.
func (c *checker) methods(g gateway) {
	identity := g.section("identity")
	legacy := identity.get("ci_oidc")
	hasOAuth, hasOIDC := g.oauth.isSet() && !g.oauth.isEmpty(), g.oidc.isSet() && !g.oidc.isEmpty()
	if hasOAuth && hasOIDC && c.isOlderThan(versionBothMethods) {
		c.refuse(g.oauth.path, "needs version "+versionBothMethods+" to be used beside oidc", c.upgradeCure(versionBothMethods))
	}
	if hasOIDC && legacy.isSet() {
		c.warn(noEffect, g.oidc.path, "stands beside ci_oidc",
			"Both sign users in, and oidc replaces the deprecated "+c.describe(legacy.path)+". Keep one.")
	}
	c.unique(collect(g.oauth.items(), "name"), "Resource servers choose an endpoint by name, so give each its own.")

	var names []setting
	for _, provider := range g.oidc.items() {
		name := provider.get("name")
		if name.Kind == Null && provider.isSet() {
			name.Value = TextValue(defaultProviderName)
		}
		names = append(names, name)
	}
	c.unique(names, `Give each provider its own name. One with no name is called "default".`)
	if hasOIDC && !namesOf(names).mayHave(defaultProviderName) && identity.Get("auth_challenge_redirect").Kind == Null {
		c.warn(noDefaultProvider, g.oidc.path, `has no provider named "default"`,
			"The proxy sends users who are not signed in to that one. "+
				"Give a provider that name or none, or set identity.auth_challenge_redirect.")
	}
}

// identifiesNobody reports whether the gateway surely has no method at all.
func (g gateway) identifiesNobody() bool {
	identity := g.section("identity")
	return g.oauth.isEmpty() && g.oidc.isEmpty() && identity.Get("eai").Kind == Null && identity.Get("ci_oidc").Kind == Null
}

// identifiesSomeone reports whether the gateway surely has a method. With unknown values, neither may be sure.
func (g gateway) identifiesSomeone() bool {
	identity := g.section("identity")
	return slices.ContainsFunc([]setting{g.oauth, g.oidc, identity.get("eai"), identity.get("ci_oidc")}, func(method setting) bool {
		return method.isSet() && !method.isEmpty()
	})
}

func (c *checker) endpoint(endpoint setting) {
	if endpoint.Get("client_id").isSet() && endpoint.Get("client_id_hdr").isSet() {
		c.refuse(endpoint.path.key("client_id_hdr"), "conflicts with client_id",
			"The proxy ignores the header when it has a client id. Keep one.")
	}
	c.lacksSecret(endpoint, "client_secret")
}

func (c *checker) provider(provider setting) {
	flow, secret := provider.Get("response_type"), provider.path.key("client_secret")
	advice := "Set client_secret_ref to " + referenceForms + ", or client_secret to the secret itself."
	if secret.inDocument() {
		advice = "Set it to " + referenceForms + ", or to the secret itself."
	}
	switch {
	case !c.lacksSecret(provider, "client_secret"):
	case flow.Kind == Null || strings.EqualFold(flow.Text, "code"):
		c.refuse(secret, "is required for the code flow", advice)
	case c.version >= versionProviders:
		c.refuse(secret, "is required for every flow from version "+versionProviders, advice)
	}
	switch {
	case !strings.HasPrefix(strings.ToLower(flow.Text), "id_token"):
	case strings.EqualFold(provider.Get("response_mode").Text, "query"):
		c.warn(implicitFlow, provider.path.key("response_mode"), "puts the implicit flow's tokens in a query string",
			`They would reach logs and browser history, and many providers refuse the request. Use the response_type "code".`)
	default:
		c.warn(implicitFlow, provider.path.key("response_type"), "chooses the implicit flow",
			`Tokens then pass through the browser, where they can be stolen or swapped. Use "code", with pkce from version `+
				versionProviders+".")
	}
	if allowCustom := provider.Get(allowCustomScopes); !allowCustom.Bool && allowCustom.Kind != Unknown {
		c.standardScopes(provider.get("scopes"))
	}
}

func (c *checker) header(header setting) {
	if c.lacksSecret(header, "value") {
		c.refuse(header.path.key("value"), "is required", "Give the text to send, or the name of the header or attribute to copy.")
	}
	if value := header.get("value"); copiesByName(header.Value) && hasSpace(value.Text) && !isReference(value.Text) {
		c.warn(oddValue, value.path, "does not look like a name to copy", `To send the text itself, set source to "text".`)
	}
	if header.path.inDocument() || !strings.EqualFold(header.Get("source").Text, "text") {
		return
	}
	if reference := header.Get("value_ref").Text; reference != "" {
		c.secretReference(header.path.key("value_ref"), reference)
	}
	if isLiteralText(header.Value) {
		c.literalSecret(header.path.key("value"), header.Get("value").Text)
	}
}

// lacksSecret reports whether a sensitive key and its _ref alternative are both unset, and not merely awaited.
func (c *checker) lacksSecret(object setting, name string) bool {
	if object.Get(name).Kind != Null || object.Get(name+"_ref").Kind != Null {
		return false
	}
	return !c.awaits(object.path.key(name), supplyAgain(name))
}

// awaits reports whether import may have left behind the unset argument at path. A plan then only warns,
// so that a generated configuration can be planned.
func (c *checker) awaits(path Path, advice string) bool {
	awaiting := c.parsed.Get(AwaitingSecrets)
	if !slices.ContainsFunc(awaiting.Items, func(v Value) bool { return v.Text == path.String() }) {
		return awaiting.hasUnknown()
	}
	c.awaited = append(c.awaited, path)
	c.warn(awaitedSecret, path, "must be supplied again", advice+" Apply is refused until then.")
	return true
}

func supplyAgain(name string) string {
	return fmt.Sprintf("Import leaves literal secrets in the file. Set %s_ref to %s, or %[1]s to the value itself.", name, referenceForms)
}

func (c *checker) rule(path Path, text string) {
	if _, err := ParseRule(text); err != nil && !isReference(text) {
		c.refuse(path, "is not a rule: "+err.Error(), `Write + to accept or - to reject, and then a name or a pattern, as in "-*".`)
	}
}

// maxCompared bounds the work of the warnings that compare each item of a list with every earlier one.
const maxCompared = 30_000_000

// covers reports whether pattern matches all that other does. It says no once maxCompared is spent.
func (c *checker) covers(pattern, other string) bool {
	c.compared += 1 + len(pattern) + len(other) + len(pattern)*len(other)/256
	return c.compared < maxCompared && access.Covers(pattern, other)
}

func (c *checker) ruleList(list setting) {
	items := list.items()
	rules := make([]Rule, len(items))
	onlyKeeps := len(rules) > 0
	for i, item := range items {
		rule, err := ParseRule(item.Text)
		onlyKeeps = onlyKeeps && rule.keep
		if err != nil || c.compared >= maxCompared {
			continue
		}
		rules[i] = rule
		if earlier := slices.IndexFunc(rules[:i], func(r Rule) bool { return c.covers(r.pattern, rule.pattern) }); earlier >= 0 {
			c.warn(noEffect, item.path, "is shadowed by "+c.describe(items[earlier].path),
				"The first rule that matches decides, so this one never does. Move it before that rule, or remove it.")
		}
	}
	// A lone +* is the way to say that everything is wanted.
	if onlyKeeps && (len(rules) > 1 || items[0].Text != "+*") {
		c.warn(unfilteredClaims, list.path, "has only + rules, so it filters nothing",
			`What matches no rule is accepted too. Add "-*" as the last rule to accept only these, or write ["+*"] to accept everything.`)
	}
}
