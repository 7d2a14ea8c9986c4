package proxyconfig

import (
	"slices"
	"strings"
)

// Type is the shape of a Field's value.
type Type int

// The shapes that arguments have.
const (
	TextType Type = iota
	BoolType
	TextListType
	ObjectType
	ObjectListType
)

// Field declares one argument. The schemas, checks, renderer and importer all read these declarations.
type Field struct {
	Name      string
	Type      Type
	Sensitive bool
	// Fields are those of the object, or of each object of the list, in the order they are rendered.
	Fields []Field

	doc      string
	required bool
	choices  []string
	// since is the first proxy version that has the key.
	since string
	// insteadOf names the sensitive field for which this one is the visible alternative.
	insteadOf string
	// local marks an argument that is not a key of the document.
	local bool
	// isURL marks text in which credentials are masked.
	isURL bool
	// checkText is given the text, or each text of a list, when it is known and not empty.
	checkText func(*checker, Path, string)
	// checkWhole is given the list or the object, or each object of a list of objects.
	checkWhole func(*checker, Path, Value)
}

// Description is the field's documentation, in Markdown.
func (f Field) Description() string {
	text := f.doc
	if f.required {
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

// The proxy versions at which the document changed.
const (
	versionBothMethods = "21.02"
	versionHeaders     = "21.04"
	versionProviders   = "24.03"
)

// AwaitingSecrets is the argument that import fills in.
const AwaitingSecrets = "awaiting_secrets"

const (
	defaultRedirectPath = "/proxyoidc"
	defaultProviderName = "default"
	ruleDoc             = " Each rule is `+` (keep) or `-` (drop) and a name, in which `*` and `?` are wildcards. " +
		"The first rule that matches decides, and a name that matches none is kept."
)

var standardScopes = []string{"profile", "email", "address", "phone"}

// Arguments declares every argument of a configuration.
func Arguments() []Field { return slices.Clone(arguments) }

var arguments = []Field{
	{Name: "config_version", checkText: (*checker).configVersion,
		doc: "The proxy's version as a quoted `YY.MM`, such as `\"24.12\"`, rendered as the top-level `version`. " +
			"Keys newer than it are refused. Defaults to the version in `base_yaml`. The vendor's gateway ignores a document with no version."},
	{Name: "base_yaml", Sensitive: true,
		doc: "An existing proxy document of up to 4 MiB. Its `identity.oauth` and `identity.oidc` give way to the ones set here; " +
			"every other key keeps its order, comments and spelling."},
	{Name: "redirect_path", checkText: (*checker).redirectPath,
		doc: "The proxy's callback path, used only for `redirect_uri`. Defaults to `/proxyoidc`; the vendor's gateway uses `/pkmsoidc`."},
	{Name: AwaitingSecrets, Type: TextListType,
		doc: "Written by import: the arguments, such as `oidc.client_secret`, whose literal secrets stayed in the file. " +
			"While one of them is unset, plan warns and apply refuses. Remove the list once they are supplied."},
	{Name: "oauth", Type: ObjectListType, Fields: oauthFields, checkWhole: (*checker).endpoint,
		doc: "The introspection endpoints at which the proxy validates bearer tokens. Each requires `name` and `introspection_endpoint`. " +
			"At least one of `oauth`, `oidc` and `oidc_providers` is needed."},
	{Name: "oidc", Type: ObjectType, Fields: oidcFields, checkWhole: (*checker).provider,
		doc: "The OpenID provider at which users sign in. It requires `discovery_endpoint`, `client_id` and, for the code flow, " +
			"`client_secret_ref` or `client_secret`. Beside `oauth` it needs version " + versionBothMethods + " or newer."},
	{Name: "oidc_providers", Type: ObjectListType, Fields: oidcFields, checkWhole: (*checker).provider, since: versionProviders,
		doc: "Several OpenID providers, in place of `oidc` and each with its keys. Rendered as a list under `identity.oidc`."},
}

var oauthFields = []Field{
	{Name: "name", required: true, checkText: (*checker).label,
		doc: "The unique name by which a resource server chooses this endpoint."},
	{Name: "restricted", Type: BoolType,
		doc: "Whether only the resource servers that name this endpoint may use it. The proxy's default is false."},
	{Name: "introspection_endpoint", required: true, isURL: true, checkText: (*checker).endpointURL,
		doc: "The full URL at which tokens are introspected, or a reference."},
	{Name: "client_id", checkText: (*checker).clientID,
		doc: "The client as which the proxy authenticates, or a reference. Without one, the secret is sent as a bearer token."},
	{Name: "client_id_hdr", checkText: (*checker).headerName,
		doc: "The request header that carries the client id, in place of `client_id`."},
	clientSecretField,
	clientSecretRefField,
	{Name: "auth_method", choices: []string{"client_secret_post", "client_secret_basic"},
		doc: "Whether the credentials go in the form (the proxy's default) or in the `Authorization` header."},
	{Name: "token_type_hint", checkText: (*checker).label,
		doc: "The hint sent with each token. The proxy's default is `access_token`."},
	proxyField,
	sslField,
	mappedIdentityField,
	{Name: "attributes", Type: TextListType, checkText: (*checker).rule, checkWhole: (*checker).ruleList,
		doc: "Which parts of the introspection response enter the credential." + ruleDoc +
			" From version " + versionProviders + ", which requires the key, `+*` is rendered when this is unset."},
	{Name: "multi_valued_scope", Type: BoolType,
		doc: "Whether `scope` is split on spaces into several values. The proxy's default is true."},
	{Name: "headers", Type: ObjectListType, Fields: headerFields, checkWhole: (*checker).header, since: versionHeaders,
		doc: "Further HTTP headers to send with each introspection request."},
}

var headerFields = []Field{
	{Name: "name", required: true, checkText: (*checker).headerName, doc: "The header to send, such as `X-Tenant`."},
	{Name: "source", required: true, choices: []string{"text", "header", "credential"},
		doc: "Whether the value is literal text, a header of the client's request, or an attribute of the credential."},
	{Name: "value", Sensitive: true, checkText: (*checker).headerValue,
		doc: "The text to send, or the name of the header or attribute to copy. Literal text is masked in `redacted_yaml`. This or `value_ref` is required."},
	{Name: "value_ref", insteadOf: "value", checkText: (*checker).headerValue,
		doc: "In place of `value`, and not sensitive: the name of the header or attribute to copy or, for `text`, `$NAME`, `@file` or `secret:name/key`."},
}

var oidcFields = []Field{
	{Name: "name", since: versionProviders, checkText: (*checker).label,
		doc: "The unique name by which the sign-in URL chooses this provider. The proxy's default is `default`."},
	{Name: "discovery_endpoint", required: true, isURL: true, checkText: (*checker).discoveryURL,
		doc: "The full URL of the provider's discovery document, or a reference."},
	{Name: "client_id", required: true, checkText: (*checker).clientID,
		doc: "The client registered for the proxy at the provider, or a reference."},
	clientSecretField,
	clientSecretRefField,
	{Name: "pkce", Type: BoolType, since: versionProviders,
		doc: "Whether the code flow uses Proof Key for Code Exchange (RFC 7636)."},
	{Name: "response_type", choices: []string{"code", "id_token", "id_token token"},
		doc: "The code flow (the proxy's default), which requires a client secret, or an implicit flow."},
	{Name: "response_mode", choices: []string{"query", "fragment", "form_post"},
		doc: "How the provider hands back its response. When unset, the provider chooses."},
	{Name: "scopes", Type: TextListType,
		doc: "Scopes to ask for beside `openid`, one to an element: `profile`, `email`, `address` or `phone`."},
	{Name: "allow_custom_scopes", Type: BoolType, local: true,
		doc: "Accept scopes beyond the four that the proxy's schema lists. Not rendered."},
	{Name: "redirect_uri_host", checkText: (*checker).redirectHost,
		doc: "The `host` or `host:port` of the redirect URI, or a reference. When unset, the proxy uses each request's `Host` header."},
	{Name: "allowed_query_args", Type: TextListType, checkText: (*checker).queryArgument,
		doc: "Query arguments, as `name` or `name=value`, that pass from the sign-in URL to the provider."},
	proxyField,
	sslField,
	mappedIdentityField,
	{Name: "bearer_token_attrs", Type: TextListType, checkText: (*checker).rule, checkWhole: (*checker).ruleList,
		doc: "Which parts of the token response enter the credential." + ruleDoc},
	{Name: "id_token_attrs", Type: TextListType, checkText: (*checker).rule, checkWhole: (*checker).ruleList,
		doc: "Which claims of the ID token enter the credential." + ruleDoc},
}

var (
	clientSecretField = Field{Name: "client_secret", Sensitive: true, checkText: (*checker).clientSecret,
		doc: "The client's secret itself. The OIDC code flow requires it or `client_secret_ref`. " +
			"The resource stores it in the state; `client_secret_ref` and the ephemeral resource do not."}
	clientSecretRefField = Field{Name: "client_secret_ref", insteadOf: "client_secret", checkText: (*checker).secretReference,
		doc: "In place of `client_secret`, where the proxy finds it: `$NAME` (its environment), `@file` or `secret:name/key` (a Kubernetes secret)."}
	proxyField = Field{Name: "proxy", isURL: true, checkText: (*checker).proxyURL,
		doc: "The forward proxy through which the provider is reached, as `http[s]://address:port`, or a reference."}
	mappedIdentityField = Field{Name: "mapped_identity", checkText: (*checker).mappedIdentity,
		doc: "The format of the principal's name, with claims in braces, such as `{iss}/{sub}`. The proxy's default is `{sub}`."}
	sslField = Field{Name: "ssl", Type: ObjectType, doc: "How the proxy verifies the provider's TLS certificate.", Fields: []Field{
		{Name: "certificate", Type: TextListType, required: true, checkText: (*checker).certificate,
			doc: "The signer certificates to trust, each in PEM or as a reference such as `@ca.pem`."},
	}}
)

// canonical returns the choice that text spells in any letter case, or else text.
func canonical(choices []string, text string) string {
	if lower := strings.ToLower(text); slices.Contains(choices, lower) {
		return lower
	}
	return text
}
