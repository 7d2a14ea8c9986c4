package proxyconfig

import (
	"encoding/base64"
	"strings"
	"testing"
)

type checkCase struct{ config, want string }

func runChecks(t *testing.T, prefix string, cases []checkCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.want, func(t *testing.T) {
			outcome := evaluate(configOf(t, c.config))
			expectProblems(t, outcome.Problems, prefix+c.want)
			if refused := prefix == "error: "; refused != (outcome.Document == nil) {
				t.Errorf("%s: the document is %v", c.config, outcome.Document)
			}
		})
	}
}

func introspect(url string) string {
	return "oauth: [{name: api, introspection_endpoint: " + quoted(url) + "}]"
}

func discover(url string) string {
	return "oidc: {client_id: c, client_secret_ref: $S, discovery_endpoint: " + quoted(url) + "}"
}

func trust(text string) string { return oauth("ssl: {certificate: [" + quoted(text) + "]}") }

func TestRefusals(t *testing.T) {
	valid := certificatePEM(t, now.AddDate(1, 0, 0))
	cases := []checkCase{
		{"", "oauth or oidc is required"},
		{"oauth: [], oidc_providers: []", "oauth or oidc is required"},
		{"oauth: [null]", "oauth[0] is null"},
		{"oauth: [{name: a}]", "oauth[0].introspection_endpoint is required"},
		{"oauth: [{name: '', introspection_endpoint: $U}]", "oauth[0].name is empty"},
		{"oauth: [{name: a, introspection_endpoint: $U}, {name: a, introspection_endpoint: $U}]",
			"oauth[1].name repeats the name of oauth[0]"},
		{"oidc: {discovery_endpoint: $U, client_secret: s}", "oidc.client_id is required"},
		{"oidc: {discovery_endpoint: $U, client_id: c}", "oidc.client_secret is required"},
		{"oidc_providers: [{discovery_endpoint: $U, client_id: c, response_type: code}]", "oidc_providers[0].client_secret is required"},
		{"oidc_providers: [{discovery_endpoint: $U, client_id: c, client_secret: s}, {name: default, discovery_endpoint: $U, " +
			"client_id: c, client_secret: s}]", "oidc_providers[1].name repeats"},
		{oidc("") + ", oidc_providers: [UNKNOWN]", "oidc_providers conflicts with oidc"},
		{oauth("auth_method: post"), "oauth[0].auth_method is not an allowed value"},
		{oidc("response_type: token"), "oidc.response_type is not an allowed value"},
		{oidc("response_mode: $MODE"), "oidc.response_mode is not an allowed value"},
		{oauth("client_id: a, client_id_hdr: X-Id"), "oauth[0].client_id_hdr conflicts with client_id"},
		{oauth("client_id_hdr: 'X-Id: a'"), "oauth[0].client_id_hdr is not an HTTP header name"},
		{oauth(`client_id: "a\tb"`), "oauth[0].client_id holds a control character"},
		{oauth(`client_secret: "hunter2\n"`), "oauth[0].client_secret holds a control character"},
		{oidc("client_secret: hunter2"), "oidc.client_secret_ref conflicts with client_secret"},
		{oauth("proxy: 'socks5://me:hunter2@proxy.example.com:1080'"), "oauth[0].proxy is not an http or https URL"},
		{oidc("proxy: 'proxy.example.com:3128'"), "oidc.proxy is not an http or https URL"},
		{oauth("ssl: {}"), "oauth[0].ssl.certificate is required"},
		{trust("ca.pem"), "oauth[0].ssl.certificate[0] is neither"},
		{trust(valid + valid[:100]), "oauth[0].ssl.certificate[0] is neither"},
		{trust(strings.Replace(valid, "MI", "AA", 1)), "oauth[0].ssl.certificate[0] is neither"},
		{trust(valid + privateKeyPEM()), "oauth[0].ssl.certificate[0] holds a private key"},
		{trust("B64:" + base64.StdEncoding.EncodeToString([]byte(privateKeyPEM()))), "oauth[0].ssl.certificate[0] holds a private key"},
		{oidc("scopes: [email, 'profile email']"), "oidc.scopes[1] joins several scopes"},
		{oidc("scopes: ['a,b'], allow_custom_scopes: true"), "oidc.scopes[0] joins several scopes"},
		{oidc("scopes: [groups]"), "oidc.scopes[0] is not a standard scope"},
		{oidc("scopes: [openid]"), "oidc.scopes[0] is always sent"},
		{oidc("scopes: [null]"), "oidc.scopes[0] is null"},
		{oauth("headers: [{name: X, source: env, value: hunter2}]"), "oauth[0].headers[0].source is not an allowed value"},
		{oauth("headers: [{name: X, source: text}]"), "oauth[0].headers[0].value is required"},
		{oauth(`headers: [{name: X, source: text, value: "hunter2\r\nY: z"}]`), "oauth[0].headers[0].value holds a control character"},
		{oauth("headers: [{name: X, source: text, value_ref: hunter2}]"), "oauth[0].headers[0].value_ref is not a reference"},
		{oauth("headers: [{name: X, source: header, value: a, value_ref: b}]"), "oauth[0].headers[0].value_ref conflicts with value"},
		{oauth("") + ", config_version: '20.07'", "oauth needs version 20.09"},
		{oauth("") + ", base_yaml: 'identity: {oauth: [{name: api}, {name: other}]}'",
			"base_yaml, line 1: identity.oauth[1] would be left"},
		{oidc("") + ", base_yaml: 'polices: {}'", "base_yaml, line 1: polices is not a key"},
		{oidc("") + ", base_yaml: 'server: {worker_threads: hunter2}'", "base_yaml, line 1: server.worker_threads has the wrong type"},
		{oidc("") + ", base_yaml: 'resource_servers: [{path: /a}]'", "base_yaml, line 1: resource_servers[0].servers is required"},
		{"config_version: '24.03', accept: [implicit_flow], oidc: {discovery_endpoint: $U, client_id: c, response_type: id_token}",
			"oidc.client_secret is required for every flow"},
		{oauth("ssl: {certificate: []}"), "oauth[0].ssl.certificate is empty"},
		{oidc("") + ", base_yaml: 'identity: {oauth: [{name: a}]}'", "base_yaml has an identity.oauth that would be left out"},
		{oidc("response_type: id_token") + ", strict: true, config_version: '23.10'",
			"oidc.response_type chooses the implicit flow [implicit_flow]"},
		{oidc("") + ", accept: [implicit]", "accept[0] is not the id of a warning"},
		{oidc("") + ", redirect_path: pkmsoidc", "redirect_path is not a URL path"},

		{"config_version: '20.12', " + oauth("") + ", " + oidc(""), "oauth needs version 21.02"},
		{"config_version: '21.02', " + oauth("headers: [{name: X, source: header, value: host}]"), "oauth[0].headers needs version 21.04"},
		{"config_version: '23.10', " + oidc("pkce: false"), "oidc.pkce needs version 24.03"},
		{"config_version: '23.10', " + oidc("name: default"), "oidc.name needs version 24.03"},
		{"config_version: '23.10', oidc_providers: [UNKNOWN]", "oidc_providers needs version 24.03"},
		{"base_yaml: 'version: 23.10', " + oidc("pkce: true"), "oidc.pkce needs version 24.03"},
	}
	add := func(want string, config func(string) string, texts ...string) {
		for _, text := range texts {
			cases = append(cases, checkCase{config(text), want})
		}
	}
	add("oauth[0].introspection_endpoint is not a fully qualified URL", introspect, "/introspect", "id.example.com/i", "https://",
		"https:///i",
		"https:id.example.com", "ftp://id.example.com", " https://id.example.com", "https://id.example.com:99999/",
		"https://id..example.com", "${URL}", "$HOST/i", "@", "secret:name")
	add("oauth[0].attributes[0] is not a rule", func(s string) string { return oauth("attributes: [" + quoted(s) + "]") }, "sub", "+",
		"- exp", "*", "+a\n")
	add("oidc.mapped_identity is malformed", func(s string) string { return oidc("mapped_identity: " + quoted(s)) }, "{sub", "sub}",
		"{}", "{{sub}}", "{ sub }")
	add("oidc.redirect_uri_host is not host[:port]", func(s string) string { return oidc("redirect_uri_host: " + quoted(s)) },
		"https://app.example.com", "app.example.com/", "app.example.com:", "app.example.com:0", "app.example.com:x",
		"me@app.example.com", "a b", "2001:db8::1", "*.example.com")
	add("oauth[0].client_secret_ref is not a reference", func(s string) string { return oauth("client_secret_ref: " + quoted(s)) },
		"hunter2", "B64:hunter2", "$", "$A B", "secret:name", "@a\n")
	add("config_version is not of the form YY.MM", func(s string) string { return oidc("pkce: true") + ", config_version: " + s },
		"23.1", "2023.10", "23.13", "latest")
	runChecks(t, "error: ", cases)
}

func TestWarnings(t *testing.T) {
	runChecks(t, "warning: ", []checkCase{
		{oauth("attributes: [+scope, +exp]"), "oauth[0].attributes has only + rules"},
		{oidc("id_token_attrs: ['-*', +email]"), "oidc.id_token_attrs[1] is shadowed by oidc.id_token_attrs[0]"},
		{oidc("bearer_token_attrs: [-a, '-x*', '+x?y*']"), "oidc.bearer_token_attrs[2] is shadowed by oidc.bearer_token_attrs[1]"},
		{oidc("response_type: id_token token, response_mode: query"), "oidc.response_mode puts the implicit flow's tokens"},
		{introspect("http://id.example.com/i"), "oauth[0].introspection_endpoint uses plain http"},
		{discover("http://id.example.com/metadata/a"), "oidc.discovery_endpoint uses plain http"},
		{discover("https://id.example.com/"), "oidc.discovery_endpoint looks like a bare issuer"},
		{discover("https://id.example.com/realms/staff"), "oidc.discovery_endpoint looks like a bare issuer"},
		{trust(certificatePEM(t, now.AddDate(0, 0, -1))), "oauth[0].ssl.certificate[0] holds a certificate that expired on 2029-12-31"},
		{oauth("mapped_identity: sub"), "oauth[0].mapped_identity names no claim"},
		{oauth("client_secret: $hunter2"), "oauth[0].client_secret looks like a reference"},
		{oauth("client_secret: 'B64:hunter2'"), "oauth[0].client_secret looks like a reference"},
		{oauth("headers: [{name: X, source: text, value: '@hunter2'}]"), "oauth[0].headers[0].value looks like a reference"},
		{oauth("client_id: '${ID}'"), "oauth[0].client_id starts like a reference"},
		{oauth("proxy: 'http://me:hunter2@proxy.example.com:3128'"), "oauth[0].proxy holds credentials"},
		{discover("https://id.example.com/.well-known/openid_configuration"), "oidc.discovery_endpoint spells openid_configuration"},
		{introspect("https://id.example.com/oauth2/token"), "oauth[0].introspection_endpoint looks like another endpoint"},
		{oauth("client_id: 'portal '"), "oauth[0].client_id starts or ends with a space"},
		{oidc("mapped_identity: '${sub}'"), "oidc.mapped_identity has a $ before a claim"},
		{oauth("client_id: 'OBF:hunter2'"), "oauth[0].client_id is an OBF value, but secrets.obf_key is not set"},
		{oauth("") + ", config_version: '22.01'", "config_version was never released"},
		{oauth("") + ", config_version: '23.10', base_yaml: 'version: 21.12'", "config_version differs from the version in base_yaml"},
		{oidc("") + ", base_yaml: 'identity: {ci_oidc: {hostname: a, client_id: b, client_secret: $C}}'", "oidc stands beside ci_oidc"},
		{oidc("") + ", base_yaml: 'policies: {authorization: [{name: a, paths: /a*, rule: anyauth, action: permit}]}'",
			"base_yaml, line 1: policies.authorization[0] is the last policy"},
		{"oidc_providers: [{name: a, discovery_endpoint: $U, client_id: c, client_secret: s}]",
			`oidc_providers has no provider named "default"`},
		{oidc("") + ", base_yaml: 'identity: {oidc: {client_id: c, client_secret: $S, pkce: true, id_token_attrs: [-a]}}'",
			"base_yaml, line 1: identity.oidc has keys that are left out of the result: id_token_attrs, pkce"},
		{oidc("allowed_query_args: ['a&b']"), "oidc.allowed_query_args[0] does not look like one"},
	})
}

func TestMissingVersionWarns(t *testing.T) {
	expectProblems(t, EvaluateIdentity(configOf(t, oauth("")), now, true).Problems, "warning: config_version is not set")
}

func TestLiteralSecretInTheBaseWarnsOnlyWhereItIsStored(t *testing.T) {
	config := withBase(t, "version: 23.10\nidentity:\n  oidc:\n    client_secret: hunter2\n", oidc(""))
	expectProblems(t, EvaluateIdentity(config, now, true).Problems, "warning: base_yaml, line 4: identity.oidc.client_secret is a literal")
	expectProblems(t, EvaluateIdentity(config, now, false).Problems)
}

func TestGoodConfigurationsGiveNoProblem(t *testing.T) {
	valid := certificatePEM(t, now.AddDate(1, 0, 0))
	configs := []string{
		trust(valid + "# second\n" + valid), trust(strings.ReplaceAll(valid, "\n", "\r\n")),
		introspect("https://[2001:db8::1]:8443/i?a=b"), introspect("https://keycloak/i"),
		discover("https://id.example.com/.well-known/openid-configuration"),
		discover("https://id.example.com/sps/oauth/oauth20/metadata/staff"), discover("https://id.example.com/oidc/discovery"),
		oauth("attributes: ['+*'], restricted: true, proxy: 'http://proxy.example.com:3128', auth_method: CLIENT_SECRET_BASIC"),
		oauth("headers: [{name: A, source: header, value: host, value_ref: host}, {name: B, source: text, value: $B, value_ref: $B}]"),
		oauth("attributes: ['+a?', '-a*', '+b', '-*']"), oauth("attributes: []"),
		oidc("scopes: [groups, 'api://x/.default'], allow_custom_scopes: true"),
		oidc("redirect_uri_host: '[2001:db8::1]:8443', allowed_query_args: [prompt, 'acr=a b'], response_mode: query"),
		"strict: true, config_version: '23.10', accept: [implicit_flow], " +
			"oidc: {discovery_endpoint: $U, client_id: c, response_type: id_token}",
		oidc("") + ", base_yaml: 'polices: {}', allow_unknown_keys: [polices]",
		"config_version: '21.02', " + oauth("") + ", " + oidc(""),
		"config_version: '26.03', " + oauth(""),
		"base_yaml: '{identity: {eai: {triggers: [/login]}}, " +
			"policies: {authorization: [{name: a, paths: /*, rule: anyuser, action: permit}]}}'",
		"base_yaml: 'server: {http2: true}', " + oauth("restricted: true"),
		introspect("https://id.example.com/token/introspect"),
		"config_version: '20.09', oauth: [], oidc_providers: [], " + oidc(""),
		"config_version: '24.03', base_yaml: 'version: 21.1', " + oidc("pkce: true, name: default"),
	}
	for _, ref := range []string{"$NAME", "'@dir/a file'", "'secret:name/key'", "'B64:YQ=='", "'OBF:abc'", "'ENC:abc'"} {
		configs = append(configs, strings.ReplaceAll(`base_yaml: 'secrets: {obf_key: $OBF, enc_key: $ENC}',
			oauth: [{name: a, introspection_endpoint: REF, client_id: REF, proxy: REF, ssl: {certificate: [REF]}}],
			oidc: {discovery_endpoint: REF, client_id: REF, client_secret: s, redirect_uri_host: REF, mapped_identity: REF,
				id_token_attrs: [+a, REF]}`, "REF", ref))
	}
	for _, config := range configs {
		if outcome := evaluate(configOf(t, config)); len(outcome.Problems) > 0 || outcome.Document == nil {
			t.Errorf("%s: %v", config, outcome.Problems)
		}
	}
}

func TestUnknownValuesAreNeitherRenderedNorFaulted(t *testing.T) {
	for _, config := range []string{
		"oauth: UNKNOWN", "oidc: UNKNOWN", "oauth: [UNKNOWN, UNKNOWN]", "oidc_providers: [UNKNOWN, UNKNOWN]",
		oauth("client_id: UNKNOWN, client_id_hdr: X-Id, attributes: [+a, UNKNOWN], ssl: UNKNOWN"),
		oauth("headers: [UNKNOWN, {name: X, source: UNKNOWN, value: UNKNOWN}], ssl: {certificate: [UNKNOWN]}"),
		oidc("scopes: [groups, UNKNOWN], allow_custom_scopes: UNKNOWN, client_secret: UNKNOWN"),
		"oidc: {discovery_endpoint: $U, client_id: c, response_type: UNKNOWN}",
		"config_version: UNKNOWN, base_yaml: 'version: 21.02', " + oidc("pkce: true"),
		"config_version: '21.02', " + oidc("pkce: UNKNOWN"),
		"base_yaml: 'resource_servers: [{path: /a, servers: [{host: a}], identity: {oauth: a}}]', " +
			"oauth: [{name: UNKNOWN, restricted: true, introspection_endpoint: $U}]",
		"base_yaml: UNKNOWN",
	} {
		if outcome := evaluate(configOf(t, config)); len(outcome.Problems) > 0 || outcome.Document != nil {
			t.Errorf("%s: %+v", config, outcome)
		}
	}
	outcome := evaluate(configOf(t, "oidc: UNKNOWN, oauth: [UNKNOWN, {name: UNKNOWN, attributes: [UNKNOWN, bad]}]"))
	expectProblems(t, outcome.Problems, "error: oauth[1].introspection_endpoint is required", "error: oauth[1].attributes[1] is not a rule")
}

func TestProblemsNearASecretAreMarked(t *testing.T) {
	for config, want := range map[string]bool{
		oauth("client_secret: $hunter2"):                    true,
		oauth("client_secret_ref: hunter2"):                 true,
		oauth("proxy: 'me:hunter2@proxy.example.com'"):      true,
		oauth("") + ", base_yaml: hunter2":                  true,
		trust(privateKeyPEM()):                              true,
		"oauth: [{name: a, client_secret: hunter2}]":        true,
		"oauth: [{name: a, client_secret_ref: $S}]":         false,
		oauth("client_secret: hunter2, auth_method: other"): false,

		oauth("headers: [{source: text, value: hunter2}]"):            true,
		oauth("headers: [{name: X, source: txt, value: hunter2}]"):    false,
		oauth("headers: [{source: UNKNOWN, value: hunter2}]"):         true,
		oauth("headers: [{source: text, value: $TENANT}]"):            false,
		oauth("headers: [{source: header, value: host}]"):             false,
		oauth("headers: [{source: credential, value_ref: AZN_ADDR}]"): false,
	} {
		if problems := evaluate(configOf(t, config)).Problems; len(problems) != 1 || problems[0].Secret != want {
			t.Errorf("%s: %+v", config, problems)
		}
	}
}
