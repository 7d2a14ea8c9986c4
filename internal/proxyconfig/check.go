package proxyconfig

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// checker collects the problems of one configuration. It says nothing that an unknown value could make untrue.
type checker struct {
	Problems
	config Value
	now    time.Time
	// version is the well-formed version in force, or empty.
	version string
	// awaited are the secrets that import left behind and that are still unset.
	awaited []Path
}

func (c *checker) object(path Path, fields []Field, object Value) {
	for _, f := range fields {
		value := object.Get(f.Name)
		switch {
		case value.Kind == Null && f.required:
			c.refuse(path.key(f.Name), "is required", f.doc)
		case value.isSet():
			c.field(path.key(f.Name), f, value)
			// A generated configuration shows the sensitive twin as null, which invites giving the same text again.
			if twin := object.Get(f.insteadOf); twin.isSet() && twin.Text != value.Text {
				c.refuse(path.key(f.Name), "conflicts with "+f.insteadOf, "Both give the same key of the document. Keep one.")
			}
		}
	}
}

func (c *checker) field(path Path, f Field, value Value) {
	// An empty list at the top is not rendered, so any version takes it.
	if f.since != "" && (len(path) > 1 || !value.isEmpty()) {
		c.needVersion(path, f.since, "")
	}
	switch value.Kind {
	case Text:
		c.text(path, f, value.Text)
	case Object:
		c.object(path, f.Fields, value)
	case List:
		c.items(path, f, value.Items)
	default:
	}
	if f.checkWhole != nil && (value.Kind == Object || f.Type == TextListType && value.Kind == List) {
		f.checkWhole(c, path, value)
	}
}

func (c *checker) items(path Path, f Field, items []Value) {
	f.since = ""
	for i, item := range items {
		if item.Kind == Null {
			c.refuse(path.index(i), "is null", "Remove it from the list.")
		}
		c.field(path.index(i), f, item)
	}
}

func (c *checker) text(path Path, f Field, text string) {
	switch {
	case text == "" && f.Name != "base_yaml":
		c.refuse(path, "is empty", "Give it a value or, where it is optional, leave it out.")
	case f.choices != nil && !slices.Contains(f.choices, canonical(f.choices, text)):
		c.refuse(path, "is not an allowed value", `Use one of "`+strings.Join(f.choices, `", "`)+`".`)
	case f.checkText != nil:
		f.checkText(c, path, text)
	}
}

func (c *checker) needVersion(path Path, version, when string) {
	if c.version != "" && c.version < version {
		c.refuse(path, "needs version "+version+when, fmt.Sprintf(
			"The document is for version %s of the proxy. Remove this, or upgrade the proxy and set config_version to %q or newer.", c.version, version))
	}
}

// methods checks how oauth, oidc and oidc_providers go together.
func (c *checker) methods() {
	oauth, oidc, providers := c.config.Get("oauth"), c.config.Get("oidc"), c.config.Get("oidc_providers")
	if oauth.isEmpty() && oidc.isEmpty() && providers.isEmpty() {
		c.refuse(at("oauth"), "or oidc is required",
			"The proxy would have no way to identify anyone. Set at least one endpoint in oauth, or a provider in oidc or oidc_providers.")
	}
	if oidc.isSet() && len(providers.Items) > 0 {
		c.refuse(at("oidc_providers"), "conflicts with oidc", "Both give identity.oidc. Move the provider from oidc into the list.")
	}
	if len(oauth.Items) > 0 && (oidc.isSet() || len(providers.Items) > 0) {
		c.needVersion(at("oauth"), versionBothMethods, " to be used beside oidc")
	}
	c.uniqueNames("oauth", Value{}, "Resource servers choose an endpoint by name, so give each its own.")
	c.uniqueNames("oidc_providers", TextValue(defaultProviderName), `Give each provider its own name. One with no name is called "default".`)
}

func (c *checker) uniqueNames(list string, unnamed Value, cure string) {
	first := map[string]int{}
	for i, item := range c.config.Get(list).Items {
		name := item.Get("name")
		if name.Kind == Null && item.isSet() {
			name = unnamed
		}
		if earlier, seen := first[name.Text]; seen {
			c.refuse(at(list).index(i).key("name"), "repeats the name of "+at(list).index(earlier).String(), cure)
		} else if name.Text != "" {
			first[name.Text] = i
		}
	}
}

func (c *checker) endpoint(path Path, endpoint Value) {
	if endpoint.Get("client_id").isSet() && endpoint.Get("client_id_hdr").isSet() {
		c.refuse(path.key("client_id_hdr"), "conflicts with client_id", "The proxy ignores the header when it has a client id. Keep one.")
	}
	c.lacksSecret(path, endpoint, "client_secret")
}

func (c *checker) provider(path Path, provider Value) {
	flow := provider.Get("response_type")
	isCodeFlow := flow.Kind == Null || strings.EqualFold(flow.Text, "code")
	if c.lacksSecret(path, provider, "client_secret") && isCodeFlow {
		c.refuse(path.key("client_secret"), "is required for the code flow",
			"Set client_secret_ref to "+referenceForms+", or client_secret to the secret itself.")
	}
	if strings.HasPrefix(strings.ToLower(flow.Text), "id_token") && strings.EqualFold(provider.Get("response_mode").Text, "query") {
		c.warn(path.key("response_mode"), "puts the implicit flow's tokens in a query string",
			`They would reach logs and browser history, and many providers refuse the request. Use "form_post", or response_type = "code".`)
	}
	for i, scope := range provider.Get("scopes").Items {
		if scope.Text != "" {
			c.scope(path.key("scopes").index(i), scope.Text, provider.Get("allow_custom_scopes"))
		}
	}
}

func (c *checker) header(path Path, header Value) {
	if c.lacksSecret(path, header, "value") {
		c.refuse(path.key("value"), "is required", "Set value or value_ref.")
	}
	if !strings.EqualFold(header.Get("source").Text, "text") {
		return
	}
	if reference := header.Get("value_ref").Text; reference != "" {
		c.secretReference(path.key("value_ref"), reference)
	}
	if isLiteralText(header) {
		c.literalSecret(path.key("value"), header.Get("value").Text)
	}
}

// lacksSecret reports whether a sensitive field and its _ref alternative are both unset.
// One that import left behind is only awaited, so that a generated configuration can be planned.
func (c *checker) lacksSecret(path Path, object Value, name string) bool {
	if object.Get(name).Kind != Null || object.Get(name+"_ref").Kind != Null {
		return false
	}
	path = path.key(name)
	awaiting := c.config.Get(AwaitingSecrets)
	if slices.ContainsFunc(awaiting.Items, func(v Value) bool { return v.Text == path.String() }) {
		c.awaited = append(c.awaited, path)
		c.warn(path, "must be supplied again", supplyAgain(name)+" Apply is refused until then.")
		return false
	}
	return !awaiting.hasUnknown()
}

func supplyAgain(name string) string {
	return fmt.Sprintf("Import leaves literal secrets in the file. Set %s_ref to %s, or %[1]s to the value itself.", name, referenceForms)
}

func (c *checker) rule(path Path, text string) {
	if _, err := ParseRule(text); err != nil && !isReference(text) {
		c.refuse(path, "is not a rule: "+err.Error(), `Write a sign and then a name or pattern, such as "+email" to keep or "-*" to drop.`)
	}
}

func (c *checker) ruleList(path Path, list Value) {
	rules := make([]Rule, len(list.Items))
	onlyKeeps := len(rules) > 0
	for i, item := range list.Items {
		rule, err := ParseRule(item.Text)
		onlyKeeps = onlyKeeps && rule.keep
		if err != nil {
			continue
		}
		rules[i] = rule
		if earlier := slices.IndexFunc(rules[:i], func(r Rule) bool { return r.shadows(rule) }); earlier >= 0 {
			c.warn(path.index(i), "is shadowed by "+path.index(earlier).String(),
				"The first rule that matches decides, so this one never does. Move it before that rule, or remove it.")
		}
	}
	// A lone +* is the way to say that everything is wanted.
	if onlyKeeps && (len(rules) > 1 || list.Items[0].Text != "+*") {
		c.warn(path, "has only + rules, so it filters nothing",
			`A name that matches no rule is kept too. Add "-*" as the last rule to keep only these, or write ["+*"] to keep everything.`)
	}
}
