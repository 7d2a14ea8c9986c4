package proxyconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const baseCure = `Set base_yaml = file(...) to the proxy's file, after replacing each literal secret in it with ` + referenceForms +
	": the state holds base_yaml in clear. Or give the file to threatintel_proxy_config, which checks and shows all of it."

// EvaluateIdentity checks every known part of the arguments of proxy_identity, and renders the document if it can.
// The time, and whether the state will hold the arguments, affect only warnings.
func EvaluateIdentity(config Value, now time.Time, stored bool) Outcome {
	c, root := &checker{now: now}, setting{Value: config}
	c.parsed = withoutKeys(config)
	c.useOptions(config)
	base, tree := c.readBase(root.get(baseArgument))
	c.chooseVersion(root.get("config_version"), tree)
	c.object(arguments, root)

	kept := setting{withoutKeys(tree.Value, "version"), tree.path}
	if identity := kept.Get("identity"); identity.Kind == Object {
		kept.Fields["identity"] = withoutKeys(identity, methodKeys...)
	}
	if kept.isSet() {
		c.object(documentKeys, kept)
	}
	g := c.merge([]setting{kept})
	g.oauth, g.oidc = root.get("oauth"), c.chooseProviders(root)
	c.methodArguments(g)
	c.gateway(g)
	c.review(g)
	c.droppedSettings(tree.get("identity", "oauth"), g.oauth)
	c.droppedSettings(tree.get("identity", "oidc"), g.oidc)
	c.secrets(g, arguments, setting{Value: withoutKeys(config, baseArgument)}, false)
	c.secrets(g, documentKeys, tree, stored)

	outcome := Outcome{Awaited: c.awaited}
	if !c.isRefused() && len(c.awaited) == 0 && !config.hasUnknown() {
		var err error
		if outcome.Document, err = renderIdentity(config, c.version, base); err != nil {
			c.refuse(at(baseArgument), "cannot be rewritten", err.Error())
		}
	}
	for _, problem := range c.found() {
		problem.Secret = problem.Secret || secretAt(config, problem.Path)
		outcome.Problems = append(outcome.Problems, problem)
	}
	return outcome
}

// readBase returns no document if the base is unset, unknown or refused. Its tree is unknown if one may yet come.
func (c *checker) readBase(text setting) (*baseDocument, setting) {
	pending := setting{Value{Kind: Unknown}, text.path}
	if text.Kind == Null && !c.awaits(text.path, "Without it the result lacks the rest of the imported file. "+baseCure) {
		return nil, text
	}
	if !text.isSet() {
		return nil, pending
	}
	base, err := parseBase(text.Text)
	if err != nil {
		c.refuse(text.path, "cannot be read",
			`It must be the text of one proxy document, as file("proxy.yaml") gives, but `+err.Error()+".")
		return nil, pending
	}
	if len(base.expanded.Content) == 0 {
		c.warn(emptyValue, text.path, "is empty",
			"The result will have only the version and the identity settings. If that is meant, leave base_yaml out.")
	}
	tree := c.fromYAML(text.path, base.parsedDocument)
	c.parsed.Fields[baseArgument] = tree
	return base, setting{tree, text.path}
}

func (c *checker) chooseVersion(configured, base setting) {
	version, inBase := configured, base.get("version")
	if configured.Kind == Null {
		version = inBase
	}
	switch {
	case version.Kind == Unknown:
		c.versionPending = true
	case version.Kind == Null:
		c.warn(noVersion, configured.path, "is not set, so the document has no version",
			"The vendor's gateway ignores such a document. Set config_version, or give a base_yaml that has a version.")
	case versionPattern.MatchString(version.Text):
		c.useVersion(version)
		if versionPattern.MatchString(inBase.Text) && inBase.Text != version.Text {
			c.warn(oddVersion, configured.path, "differs from the version in base_yaml", fmt.Sprintf(
				"It replaces the %s of line %d, and the proxy's other files must agree with it. Make the two the same.", inBase.Text,
				inBase.line))
		}
	case configured.Kind == Null:
		c.refuse(base.path, "has a version that is not of the form YY.MM",
			fmt.Sprintf(`Correct line %d to a version such as "23.10", or set config_version, which replaces it.`, inBase.line))
	}
}

// chooseProviders returns the argument that gives identity.oidc.
func (c *checker) chooseProviders(root setting) setting {
	one, several := root.get("oidc"), root.get("oidc_providers")
	if one.isSet() && len(several.Items) > 0 {
		c.refuse(several.path, "conflicts with oidc", "Both give identity.oidc. Move the provider from oidc into the list.")
	}
	if one.isSet() || several.isEmpty() {
		return one
	}
	return several
}

func (c *checker) methodArguments(g gateway) {
	if g.identifiesNobody() {
		c.refuse(g.oauth.path, "or oidc is required",
			"The proxy would have no way to identify anyone. Set at least one endpoint in oauth, or a provider in oidc or oidc_providers.")
	}
	if len(g.oauth.Items) > 0 && c.isOlderThan(versionOAuth) {
		c.refuse(g.oauth.path, "needs version "+versionOAuth, c.upgradeCure(versionOAuth))
	}
	if g.oidc.Kind == Object && c.isOlderThan(versionOIDC) {
		c.refuse(g.oidc.path, "needs version "+versionOIDC, c.upgradeCure(versionOIDC))
	}
}

// droppedSettings refuses a method or a provider that only the base has, and warns of the keys that an argument does not take over.
// Keeping them would deploy settings that redacted_yaml does not show.
func (c *checker) droppedSettings(inBase, argument setting) {
	const advice = "Only the arguments decide identity.oauth and identity.oidc. Set it there to keep it, or delete it from the base."
	refuse := func(path Path, fault string) {
		c.add(Problem{Path: path, ID: droppedIdentity, Fault: fault, Advice: advice})
	}
	old, replacements := inBase.items(), argument.items()
	if key := inBase.path[len(inBase.path)-1].Name; inBase.isSet() && len(old) > 0 && len(replacements) == 0 {
		refuse(at(baseArgument), "has an identity."+key+" that would be left out of the result")
		return
	}
	if !inBase.isSet() || namesOf(collect(replacements, "name")).open {
		return
	}
	for _, entry := range old {
		i := slices.IndexFunc(replacements, func(r setting) bool { return nameOrDefault(r.Value) == nameOrDefault(entry.Value) })
		if len(old) == 1 && len(replacements) == 1 {
			i = 0
		}
		if i < 0 {
			refuse(entry.path, "would be left out of the result, as no argument has its name")
		} else if lost := lostKeys(entry.Value, replacements[i].Value); len(lost) > 0 {
			c.warn(droppedIdentity, entry.path, "has keys that are left out of the result: "+strings.Join(lost, ", "), advice)
		}
	}
}

func nameOrDefault(entry Value) string {
	if name := entry.Get("name").Text; name != "" {
		return name
	}
	return defaultProviderName
}

func lostKeys(old, replacement Value) []string {
	var lost []string
	for _, name := range slices.Sorted(maps.Keys(old.Fields)) {
		value := old.Get(name)
		if !value.isEmpty() && canQuoteKey(name, value) && replacement.Get(name).Kind == Null && replacement.Get(name+"_ref").Kind == Null {
			lost = append(lost, name)
		}
	}
	return lost
}
