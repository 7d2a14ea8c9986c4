package proxyconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// review runs the checks that rest on the evaluator, and returns it under each setting that is still possible.
// It returns nothing if the policies are unknown, or there are errors, which would make its findings noise.
func (c *checker) review(g gateway) (*policySet, []*access.Gateway) {
	set := readPolicies(g)
	if c.errors > 0 || set.pending {
		return nil, nil
	}
	gateways := c.gateways(g, set)
	findings := gateways[0].Findings()
	for _, other := range gateways[1:] {
		there := other.Findings()
		findings = slices.DeleteFunc(findings, func(f access.Finding) bool { return !slices.Contains(there, f) })
	}
	for _, finding := range findings {
		c.finding(set, finding)
	}
	if servers := g.servers(); g.identifiesNobody() && len(servers) > 0 && g.section("policies").Get("authorization").isEmpty() {
		c.warn(openGateway, servers[0].path, "is open to everyone, like every resource server",
			"The gateway has no identity provider and no authorization policy. Check that every file is given, those that end "+
				`in .yml too. If everyone is meant, say so with a policy that permits "*" with the rule anyuser.`)
	}
	c.signInPaths(g, gateways)
	c.filteredClaims(g, set)
	c.unservedPaths(g, set)
	return set, gateways
}

func (c *checker) finding(set *policySet, f access.Finding) {
	source, other, example := set.sources[f.Policy], "the default", "a query string added"
	name := "policy" + shownName(source)
	if f.Other != access.NoPolicy {
		other = c.describePolicy(set, f.Other)
	}
	if f.Example != "" {
		example = fmt.Sprintf("a query string, as in %q", f.Example)
	}
	const ignoreQueries = " Or set authorization.include_query_string to false, from version 25.09."
	switch f.Kind {
	case access.NeverTrue:
		c.warn(constantRule, source.path, "has a rule that is never true",
			"No user can pass it, so the "+name+` never decides. Perhaps "or" was meant in place of "and".`)
	case access.AlwaysTrue:
		c.warn(constantRule, source.path, "has a rule that is always true",
			"Every signed-in user passes one of its comparisons, so the "+name+` decides for them all. Perhaps "and" was meant `+
				`in place of "or". If not, write anyauth.`)
	case access.Hidden:
		c.warn(hiddenPolicy, source.path, "is hidden by "+c.describe(set.sources[f.Other].path),
			"The first policy whose paths, host, methods and rule match decides. So the "+name+" never does: "+other+
				" takes its requests. Move it before that one, or remove it.")
	case access.PathOpened:
		c.warn(hiddenPolicy, source.path, "has a path that is hidden by "+c.describe(set.sources[f.Other].path),
			fmt.Sprintf("The %s never decides on %q, since %s lets those requests in first. Move it before that one, or remove the path.",
				name, f.Example, other))
	case access.Widened:
		c.warn(widerPermit, source.path, "is followed by a wider permit, which lets more users in",
			"Users who fail the rule of the "+name+" go on to "+other+", which lets them in. "+
				"Follow it with a policy that denies the same paths, with the rule anyuser. If both are meant, put the wider one first.")
	case access.Undecided:
		c.warn(noFinalDeny, source.path, "is the last policy, and does not deny the rest",
			"A request that no policy decides is probably let in: from any signed-in user, and from anyone if there is no identity "+
				`provider. End with a policy that has paths ["*"], the rule anyuser, the action deny, and no host or methods.`)
	case access.QueryGetsRound:
		c.warn(queryBypass, source.path, "is got round by a query string",
			"The query string takes part in the match. With "+example+", a request may miss the "+name+", and "+other+
				` lets it in. End the pattern in *, or list it again with "?*" at its end.`+ignoreQueries)
	case access.QueryGetsThrough:
		c.warn(queryBypass, source.path, "lets other paths through by their query string",
			"The query string takes part in the match. With "+example+", a path that is otherwise closed matches the "+name+
				`. Use * only at the end of a pattern, as in "/static/*".`+ignoreQueries)
	case access.Incomplete:
		c.warn(searchIncomplete, source.path, "ends a list that is too tangled to search for every mistake",
			"So many policies overlap that the search stopped early. Start each pattern with its application's path, and test what "+
				"matters with expect.")
	case access.Endless:
		c.warn(endlessObligation, source.path, "has an obligation that cannot be met",
			"A user who does what the "+name+" asks is sent back by it again. Make its rule false for that user, as acr != does "+
				"with the value of acr_values, or put a policy before it that permits them, or the page that they are sent to.")
	}
}

var triggerHost = regexp.MustCompile(`^https?://[^/]*`)

// signInPaths checks the triggers of an application that signs users in, and the page to which the proxy sends them.
func (c *checker) signInPaths(g gateway, gateways []*access.Gateway) {
	check := func(source setting, pattern string) {
		if !slices.ContainsFunc(gateways, func(gateway *access.Gateway) bool { return gateway.MayBePublic(pattern) }) {
			c.warn(signInDenied, source.path, "is closed to users who are not signed in",
				"They must reach it to sign in. Permit its path with the rule anyuser, before any policy that denies it.")
		}
	}
	identity := g.section("identity")
	for _, trigger := range collect([]setting{identity}, "eai", "triggers") {
		if trigger.isScalar() && !trigger.isUndecided() {
			check(trigger, triggerHost.ReplaceAllString(trigger.Text, ""))
		}
	}
	// The proxy serves its own paths and its public assets to anyone.
	page := identity.get("auth_challenge_redirect", "url")
	path, _, _ := strings.Cut(page.Text, "?")
	if strings.HasPrefix(path, "/") && !access.IsProxysOwn(path) && g.section("server").Get("public_assets").Kind == Null {
		check(page, path+"*") // The proxy may add a query string.
	}
}
