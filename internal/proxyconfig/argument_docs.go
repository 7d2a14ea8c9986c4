package proxyconfig

const ruleDoc = " Each rule is `+` (keep) or `-` (drop) and a name, in which `*` and `?` are wildcards. " +
	"The first rule that matches decides, and a name that matches none is kept."

// argumentDocs describes the arguments of proxy_identity, by "parent.name" or else by name.
var argumentDocs = map[string]string{ //nolint:gosec // Documentation, not credentials.
	"config_version": "The proxy's version as a quoted `YY.MM`, such as `\"24.12\"`, rendered as the top-level `version`. " +
		"Keys newer than it are refused. Defaults to the version in `base_yaml`. The vendor's gateway ignores a document with no version.",
	"base_yaml": "An existing proxy document of up to 4 MiB. Its `identity.oauth` and `identity.oidc` give way to the ones set here; " +
		"every other key keeps its order, comments and spelling. It is checked as `threatintel_proxy_config` checks a document. " +
		"The resource stores it in the state, with any secret that it holds.",
	"redirect_path": "The proxy's callback path, used only for `redirect_uri`. " +
		"Defaults to `/proxyoidc`; the vendor's gateway uses `/pkmsoidc`.",
	AwaitingSecrets: "Written by import: the arguments whose values stayed in the file, such as `oidc.client_secret` or `base_yaml`. " +
		"While one of them is unset, plan warns and apply refuses. Remove the list once they are supplied.",
	"strict": "Makes every warning an error. Defaults to false.",
	"accept": "The ids of warnings to silence, such as `old_tls`. Each warning shows its id in brackets.",
	"allow_unknown_keys": "Paths of the proxy's keys to pass unchecked, with all that is below them, " +
		"such as `server.new_thing` or `resource_servers[].new_thing`.",
	"oauth": "The introspection endpoints at which the proxy validates bearer tokens. Each requires `name` and `introspection_endpoint`. " +
		"At least one of `oauth`, `oidc` and `oidc_providers` is needed, unless `base_yaml` has `identity.eai` or `identity.ci_oidc`.",
	"oidc": "The OpenID provider at which users sign in. It requires `discovery_endpoint`, `client_id` and, for the code flow, " +
		"`client_secret_ref` or `client_secret`. Beside `oauth` it needs version " + versionBothMethods + " or newer.",
	"oidc_providers": "Several OpenID providers, in place of `oidc` and each with its keys. Rendered as a list under `identity.oidc`.",

	"oauth.name":             "The unique name by which a resource server chooses this endpoint.",
	"restricted":             "Whether only the resource servers that name this endpoint may use it. The proxy's default is false.",
	"introspection_endpoint": "The full URL at which tokens are introspected, or a reference.",
	"oauth.client_id": "The client as which the proxy authenticates, or a reference. " +
		"Without one, the secret is sent as a bearer token.",
	"client_id_hdr":   "The request header that carries the client id, in place of `client_id`.",
	"auth_method":     "Whether the credentials go in the form (the proxy's default) or in the `Authorization` header.",
	"token_type_hint": "The hint sent with each token. The proxy's default is `access_token`.",
	"attributes": "Which parts of the introspection response enter the credential." + ruleDoc +
		" From version " + versionProviders + ", which requires the key, `+*` is rendered when this is unset.",
	"multi_valued_scope": "Whether `scope` is split on spaces into several values. The proxy's default is true.",
	"headers":            "Further HTTP headers to send with each introspection request.",

	"headers.name": "The header to send, such as `X-Tenant`.",
	"source":       "Whether the value is literal text, a header of the client's request, or an attribute of the credential.",
	"value": "The text to send, or the name of the header or attribute to copy. Literal text is masked in `redacted_yaml`. " +
		"This or `value_ref` is required.",
	"value_ref": "In place of `value`, and not sensitive: the name of the header or attribute to copy or, " +
		"for `text`, `$NAME`, `@file` or `secret:name/key`.",

	"oidc.name":          "The unique name by which the sign-in URL chooses this provider. The proxy's default is `default`.",
	"discovery_endpoint": "The full URL of the provider's discovery document, or a reference.",
	"oidc.client_id":     "The client registered for the proxy at the provider, or a reference.",
	"pkce":               "Whether the code flow uses Proof Key for Code Exchange (RFC 7636).",
	"response_type":      "The code flow (the proxy's default), which requires a client secret, or an implicit flow.",
	"response_mode":      "How the provider hands back its response. When unset, the provider chooses.",
	"scopes":             "Scopes to ask for beside `openid`, one to an element: `profile`, `email`, `address` or `phone`.",
	allowCustomScopes:    "Accept scopes beyond the four that the proxy's schema lists. Not rendered.",
	"redirect_uri_host": "The `host` or `host:port` of the redirect URI, or a reference. " +
		"When unset, the proxy uses each request's `Host` header.",
	"allowed_query_args": "Query arguments, as `name` or `name=value`, that pass from the sign-in URL to the provider.",
	"bearer_token_attrs": "Which parts of the token response enter the credential." + ruleDoc,
	"id_token_attrs":     "Which claims of the ID token enter the credential." + ruleDoc,

	"client_secret": "The client's secret itself. The OIDC code flow requires it or `client_secret_ref`. " +
		"The resource stores it in the state; `client_secret_ref` and the ephemeral resource do not.",
	"client_secret_ref": "In place of `client_secret`, where the proxy finds it: " +
		"`$NAME` (its environment), `@file` or `secret:name/key` (a Kubernetes secret).",
	"proxy": "The forward proxy through which the provider is reached, as `http[s]://address:port`, or a reference.",
	"mapped_identity": "The format of the principal's name, with claims in braces, such as `{iss}/{sub}`. " +
		"The proxy's default is `{sub}`.",
	"ssl":         "How the proxy verifies the provider's TLS certificate.",
	"certificate": "The signer certificates to trust, each in PEM or as a reference such as `@ca.pem`.",
}
