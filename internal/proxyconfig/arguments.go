package proxyconfig

import (
	"slices"
	"strings"
)

// argument holds what only an argument of proxy_identity has.
type argument struct {
	// Sensitive says that Terraform is to hide the argument.
	Sensitive bool

	doc string
	// insteadOf names the sensitive argument for which this one is the visible alternative.
	insteadOf string
	// notRendered marks an argument that is not a key of the document.
	notRendered bool
}

// Description is the argument's documentation, in Markdown.
func (f Field) Description() string {
	text := f.doc
	if f.presence == required {
		text = "**Required.** " + text
	}
	if f.choices != nil {
		text += " One of `" + strings.Join(f.choices, "`, `") + "`."
	}
	if f.since != "" {
		text += " Needs version " + f.since + " or newer."
	}
	return text
}

// AwaitingSecrets is the argument that import fills in.
const AwaitingSecrets = "awaiting_secrets"

const (
	defaultRedirectPath = "/proxyoidc"
	defaultProviderName = "default"
	allowCustomScopes   = "allow_custom_scopes"
)

// Arguments declares every argument of proxy_identity.
func Arguments() []Field { return slices.Clone(arguments.Fields) }

var (
	oauthArgument = asArgument(oauthKeys, "")
	oidcArgument  = asArgument(oidcKeys, "")

	providersArgument = sectionList("oidc_providers", oidcArgument.Fields...).
				checkAll((*checker).provider).from(versionProviders).described("")

	arguments = section("",
		str("config_version").check((*checker).configVersion).described(""),
		asArgument(str("base_yaml").holds(freeForm), ""),
		str("redirect_path").check((*checker).redirectPath).described(""),
		strList(AwaitingSecrets).described(""),
		oauthArgument,
		oidcArgument,
		providersArgument,
	).with(options...)
)

// extraArguments follow the key that they are listed under.
var extraArguments = map[string]Field{
	"client_secret": {Name: "client_secret_ref", checkText: (*checker).secretReference, argument: argument{insteadOf: "client_secret"}},
	"value":         {Name: "value_ref", checkText: (*checker).headerValue, argument: argument{insteadOf: "value"}},
	"scopes":        {Name: allowCustomScopes, Type: BoolType, argument: argument{notRendered: true}},
}

// asArgument turns a key of the table, with all below it, into an argument.
func asArgument(key Field, parent string) Field {
	f := key.described(parent)
	f.Sensitive = key.secrecy == password || key.secrecy == literalText || key.secrecy == freeForm
	if key.secrecy == password {
		f.secrecy = literalPassword
	}
	f.Fields = nil
	for _, child := range key.Fields {
		f.Fields = append(f.Fields, asArgument(child, key.Name))
		if extra, has := extraArguments[child.Name]; has {
			f.Fields = append(f.Fields, extra.described(key.Name))
		}
	}
	return f
}

func (f Field) described(parent string) Field {
	if f.doc = argumentDocs[parent+"."+f.Name]; f.doc == "" {
		f.doc = argumentDocs[f.Name]
	}
	return f
}

// canonical returns the choice that text spells in any letter case, or else text.
func canonical(choices []string, text string) string {
	if lower := strings.ToLower(text); slices.Contains(choices, lower) {
		return lower
	}
	return text
}
