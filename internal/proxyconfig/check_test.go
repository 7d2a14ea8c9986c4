package proxyconfig

import (
	"fmt"
	"strings"
	"testing"
)

// gatewayEdit replaces old in soundGateway, or adds to its end if old is empty.
type gatewayEdit struct{ old, new, want string }

func runEdits(t *testing.T, severity string, edits []gatewayEdit) {
	t.Helper()
	for _, e := range edits {
		t.Run(e.want, func(t *testing.T) {
			text := soundGateway + e.new
			if e.old != "" {
				text = strings.Replace(soundGateway, e.old, e.new, 1)
			}
			outcome := EvaluateConfig(documentsOf("g.yaml", text), now)
			expectProblems(t, outcome.Problems, severity+": g.yaml, line "+e.want)
			if d := outcome.Document; d != nil && strings.Contains(fmt.Sprint(d.RedactedYAML, d.References), "hunter2") {
				t.Errorf("a secret shows in\n%s", d.RedactedYAML)
			}
			if (outcome.Document == nil) != (severity == "error") {
				t.Errorf("the document is %v", outcome.Document)
			}
		})
	}
}

func TestMistakesAreErrorsAtTheirLine(t *testing.T) {
	const server, inServer = "8: resource_servers[0]", "14: resource_servers[0]."
	toServer := func(text, want string) gatewayEdit {
		return gatewayEdit{"oauth: api\n", "oauth: api\n    " + text + "\n", inServer + want}
	}
	runEdits(t, "error", []gatewayEdit{
		{"policies:", "polices:", "18: polices is not a key"},
		{"client_secret: hunter2", "restrict: true", "6: identity.oauth[0].restrict is not a key"},
		{"", "server: {password:hunter2}", "27: server has a key that the proxy does not know"},
		{"", "server: {http2: !!bool hunter2}", "27: server.http2 has the wrong type"},
		{"client_secret: hunter2", "client_secret:a1: b", "6: identity.oauth[0] has a key that the proxy does not know"},
		{"", "hunter2:", "27 has a key that the proxy does not know"},
		{"action: deny", "action: allow", "26: policies.authorization[1].action is not an allowed value"},
		{"action: deny", "action: Deny", "26: policies.authorization[1].action is not an allowed value"},
		{"      action: deny\n", "", "23: policies.authorization[1].action is required"},
		{"action: deny", "action: obligate", "23: policies.authorization[1].obligation is required when"},
		{"action: deny", "action: deny\n      action: permit", `27 repeats the key "action" of line 26`},
		{"8080", "hunter2", "11: resource_servers[0].servers[0].port has the wrong type"},
		{"8080", "80.5", "11: resource_servers[0].servers[0].port has the wrong type"},
		{"8080", "${PORT}", "11: resource_servers[0].servers[0].port has the wrong type"},
		{"8080", "65536", "11: resource_servers[0].servers[0].port is out of range"},
		{"8080", "99999999999999999999", "11: resource_servers[0].servers[0].port is out of range"},
		{"host: app", "host: https://me:hunter2@app", "10: resource_servers[0].servers[0].host is a URL"},
		{"host: app", "host: ''", "10: resource_servers[0].servers[0].host is empty"},
		{"client_secret: hunter2", "client_secret: {hunter2: a}", "6: identity.oauth[0].client_secret has the wrong type"},
		{"client_secret: hunter2", "client_secret: !hunter2", "6 has a YAML tag"},
		{"[/app/admin/*]", "\n        - /app/admin\n          - /app/admin/*", "23 is read as part of the value above it"},
		{"name: api\n", "name: api\n        client_secret:hunter2\n", "5 is read as part of the value above it"},
		{"name: api\n", "name: api\n        client_secret hunter2 # Rotated.\n", "5 is read as part of the value above it"},
		{"oauth: api\n", "oauth: api\n  - {virtual_host: 'a:443', aliases: 'a:443', servers: [{host: b}]}\n" +
			"  - {virtual_host: 'b:443', aliases: ['A:443'], servers: [{host: b}]}\n",
			"15: resource_servers[2].aliases[0] repeats the value of g.yaml, line 14"},
		{"$URL", "me:hunter2@id.example.com", "5: identity.oauth[0].introspection_endpoint is not a fully qualified URL"},
		{"    servers:\n      - host: app\n        port: 8080\n", "", server + ".servers is required"},
		{"    servers:\n      - host: app\n        port: 8080\n", "    servers: []\n", "9: resource_servers[0].servers is empty"},
		{"path: /app", "stateful: true", server + " has no path or virtual_host"},
		{"path: /app", "path: app", server + ".path is not a URL path"},
		{"oauth: api", "oauth: apy", `13: resource_servers[0].identity.oauth names the undefined endpoint "apy"`},
		{"oauth: api\n", "oauth: api\n  - {path: /app/, servers: [{host: b}]}\n",
			"14: resource_servers[1].path repeats the path of g.yaml, line 8"},
		toServer("virtual_host: a:443", "virtual_host conflicts with g.yaml, line 8"),
		toServer("stateful: maybe", "stateful has the wrong type"),
		toServer("stateful: 'yes'", "stateful has the wrong type"),
		toServer("http2: true", "http2 has the wrong type"),
		toServer("http2: {sni: a}", "http2.sni exists only up to version 21.04"),
		toServer("forms_login: [{}]", "forms_login exists as a list only up to version 20.12"),
		toServer("identity_headers: {basic_auth: {mode: supply}}", "identity_headers.basic_auth.password is required when"),
		toServer("identity_headers: {basic_auth: {mode: service, service: v, resource_name: r}}",
			`identity_headers.basic_auth.service names the undefined credential service "v"`),
		toServer("identity_headers: {jwt: {certificate: '@a.pem', claims: [{text: hunter2}]}}",
			"identity_headers.jwt.claims[0].name is required"),
		{`= "admin"`, `== "hunter2"`, "17: authorization.rules[0].rule is not an authorization rule: character 13"},
		{"rule: anyauth", `rule: (a = "b"`, "25: policies.authorization[1].rule is not an authorization rule"},
		{"rule: anyauth", "rule: anyone", `25: policies.authorization[1].rule names the undefined rule "anyone"`},
		{"      rule: anyauth\n", "", `23: policies.authorization[1].name names the undefined rule "rest"`},
		{"policies:", "    - {name: admins, rule: anyauth}\npolicies:",
			"18: authorization.rules[1].name repeats the name of g.yaml, line 16"},
		{"24.12", "24.1", "1: version is not of the form YY.MM"},
		{"", "logging: {language: de}", "27: logging.language needs version 25.03"},
		{"", "server: {protocols: [http, http_proxy]}", "27: server.protocols[1] conflicts"},
		{"", "server: {client_ip_rules: [10.0.0.1]}", "27: server.client_ip_rules[0] is not a rule"},
		{"", "server: {response_headers: [{header: A, macro: USERNAME, text: hunter2}]}", "27: server.response_headers[0].text conflicts"},
		{"", "server: {rate_limiting: {redis: {collection_name: a}}}",
			"27: server.rate_limiting.redis.collection_name names the undefined"},
		{"", "services: {redis: {default_collection: a}}", "27: services.redis.default_collection names the undefined"},
		{"", "advanced: {configuration: [{stanza: a, entry: b, operation: set}]}", "27: advanced.configuration[0].value is required"},
		{"identity:\n", "identity:\n  oidc: {discovery_endpoint: $U, client_id: c, response_type: code}\n",
			"3: identity.oidc.client_secret is required"},
		{"24.12", "27.03\nnew_thing: hunter2", "2: new_thing is not a key"},
		{"/app/admin/*", "app/admin/*", "21: policies.authorization[0].paths[0] can match no request"},
		{"[/app/admin/*]", "\n        /app/admin\n        /app/admin/*", "21: policies.authorization[0].paths holds several paths"},
		{"action: deny", "action: deny\n      host: https://a.example.com", "27: policies.authorization[1].host can match no request"},
		{"action: deny", "action: deny\n      methods: GET, POST", "27: policies.authorization[1].methods can match no request"},
		{"action: deny", "action: deny\n      include_subpaths: true",
			"27: policies.authorization[1].include_subpaths needs version 25.12"},
		{"", "services: {redis: {collections: [{name: a, health_check_interval: 0, servers: [{name: a, host: a}]}]}}",
			"27: services.redis.collections[0].health_check_interval needs version 26.06"},
		{"24.12", "26.03\nserver: {http2_tuning: {}}", "2: server.http2_tuning needs version 26.06"},
		{"identity:\n", "identity:\n  oidc: {discovery_endpoint: $U, client_id: c, client_secret: $S, scopes: profle}\n",
			"3: identity.oidc.scopes is not a standard scope"},
	})
}

func TestDoubtsAreWarningsAtTheirLine(t *testing.T) {
	const hidden = "27: policies.authorization[2] is hidden by g.yaml, line "
	rateLimit := func(rule, want string) gatewayEdit {
		return gatewayEdit{"", `  rate_limiting: [{name: a, paths: /a, rule: "` + rule + `"}]`,
			"27: policies.rate_limiting[0].rule " + want}
	}
	runEdits(t, "warning", []gatewayEdit{
		{"", `    - {name: late, paths: [/app/a, /app/b/*], methods: GET, rule: 'a = "b"', action: permit}`, hidden + "23"},
		{"", `    - {name: late, paths: /app/admin/x, rule: '(any  groups="admin")', action: deny}`, hidden + "20"},
		{"", `    - {name: late, paths: /app/admin/x, rule: 'any groups = "admin" and a = "b"', action: deny}`, hidden + "20"},
		{"/app/admin/*]\n      action: permit", "/*]\n      rule: anyuser\n      action: permit",
			"24: policies.authorization[1] is hidden"},
		{"action: permit", "action: permit\n      methods: [DELTE, PROPFIND]",
			"23: policies.authorization[0].methods[0] does not look like"},
		{"/app/admin/*", "/app/admin/.*", "21: policies.authorization[0].paths[0] looks like a regular expression [regex_path]"},
		{"/app/admin/*", "/admin/*", "21: policies.authorization[0].paths[0] is under no resource server [no_resource_server]"},
		{`["*"]`, "[/app/*]", "23: policies.authorization[1] is the last policy, and does not deny the rest [no_final_deny]"},
		{"action: deny", "action: permit",
			"20: policies.authorization[0] is followed by a wider permit, which lets more users in [wider_permit]"},
		{"/app/admin/*", "'*.css'", "20: policies.authorization[0] lets other paths through by their query string [query_bypass]"},
		{`any groups = "admin"`, `a = "1" and a = "2"`, "20: policies.authorization[0] has a rule that is never true [constant_rule]"},
		{`any groups = "admin"`, `a != "1" or a != "2"`, "20: policies.authorization[0] has a rule that is always true [constant_rule]"},
		{"client_secret: hunter2", "attributes: [+group, '-*']",
			`20: policies.authorization[0] compares the claim "groups", which is filtered`},
		{"client_secret: hunter2", "mapped_identity: '{iss}/{name}'",
			"6: identity.oauth[0].mapped_identity rests on a claim that users can"},
		{"action: permit", "action: obligate\n      obligation: {oidc: {acr_values: b}}\n      rule: acr != \"a\"",
			"20: policies.authorization[0] has an obligation that cannot be met [endless_obligation]"},
		{"action: permit", "action: obligate\n      obligation: {redirect_url: /app/admin/terms}",
			"20: policies.authorization[0] has an obligation that cannot be met"},
		{"identity:\n", "identity:\n  eai: {triggers: [/app/login]}\n",
			"3: identity.eai.triggers[0] is closed to users who are not signed in"},
		{"", "  cors: [{name: a, method: GET, policy: {allow_origins: ['*'], allow_credentials: true}}]",
			"27: policies.cors[0].policy.allow_origins allows every origin"},
		{"", "server: {ssl: {front_end: {tlsv10: true, tlsv11: false}}}", "27: server.ssl.front_end.tlsv10 turns on a broken version"},
		{"", "logging: {tracing: [{component: pdweb.snoop, file_name: a, level: 9}]}", "27: logging.tracing[0].component traces whole"},
		{"name: rest", "name: rest,", "23 ends in a comma"},
		{"client_secret: hunter2", "client_secret: ${hunter2}", "6: identity.oauth[0].client_secret starts like a reference"},
		{"client_secret: hunter2", "client_secret: secret:hunter2", "6: identity.oauth[0].client_secret starts like a reference"},
		{"client_secret: hunter2", "headers: [{name: A, source: header, value: Bearer hunter2}]",
			"6: identity.oauth[0].headers[0].value does not look like a name"},
		{"", "server: {local_pages: {content: pages.zip, type: zip}}", "27: server.local_pages.content is not a reference"},
		rateLimit(`capacty: 5\ninterval: 10`, `seems to misspell "capacity"`),
		rateLimit(`capacity: 5\ninterval: 10s`, "gives no whole number for interval"),
		rateLimit(`capacity = 5\ncookie: hunter2`, "is not a rate limiting rule"),
		{"24.12", "24.11", "1: version was never released"},
		{"client_secret: hunter2", "client_secret: $hunter2", "6: identity.oauth[0].client_secret may be a reference or a secret"},
		{"client_secret: hunter2", "client_secret: ENC:hunter2", "6: identity.oauth[0].client_secret is an ENC value"},
		{"client_secret: hunter2", "client_secret: &hunter2", "6: identity.oauth[0].client_secret has no value"},
		{"      - host: app", "        host: app", "9: resource_servers[0].servers is one mapping"},
		{"", "server: {session: {cookie_name: '${NAME}'}}", "27: server.session.cookie_name starts like a reference"},
		{"", "server: {session: {redis: {enabled: yes}}}", "27: server.session.redis.enabled needs services.redis"},
		{"", "server: {ssl: {ciphers: TLS_AES_128_GCM}}", "27: server.ssl.ciphers is not a documented value"},
		{"", "server: {client_ip_rules: [+10.*]}", "27: server.client_ip_rules has only + rules"},
		{"identity:\n", "identity:\n  oidc: {discovery_endpoint: $U, client_id: c, client_secret: $S, scopes: [groups, api.read]}\n",
			"3: identity.oidc.scopes[0] is not a standard scope"},
	})
}

func TestPoliciesThatCanStillDecideDrawNoWarning(t *testing.T) {
	for _, policies := range []string{
		`{paths: /a/*, rule: anyauth}, {paths: /a/b, rule: anyuser}`,
		`{paths: /a/*, rule: anyauth}, {paths: /a/b, rule: 'not exists x'}`,
		`{paths: /a/*, rule: 'x = "1"'}, {paths: /a/b, rule: 'x = "2"'}`,
		`{paths: /a/*, rule: anyuser}, {paths: [/a/b, /c], rule: anyuser}`,
		`{paths: '/a/?', rule: anyuser}, {paths: /a/*, rule: anyuser}`,
		`{paths: /a, rule: anyuser, methods: GET}, {paths: /a, rule: anyuser}`,
		`{paths: /a, rule: anyuser, host: a}, {paths: /a, rule: anyuser, host: b}`,
		`{paths: /a, rule: $RULE}, {paths: /a, rule: anyuser}`,
		`{paths: /app/*.js, rule: anyuser}, {paths: /app/jquery.min.js, rule: anyuser}`,
	} {
		text := "version: 24.12\npolicies: {authorization: [" +
			strings.ReplaceAll(policies+", {paths: '*', rule: anyuser}", "{", "{name: n, action: deny, ") + "]}"
		expectProblems(t, EvaluateConfig(documentsOf("g", text), now).Problems)
	}
}

func TestMessagesSayWhatWasMeant(t *testing.T) {
	for text, want := range map[string]string{
		"polices: {}":                                      `Did you mean "policies"?`,
		"Resource-Servers: []":                             `Did you mean "resource_servers"?`,
		"identity: {oauth: [{restrict: true}]}":            `Did you mean "restricted"?`,
		"rate_limiting: []":                                "belongs at server.rate_limiting or policies.rate_limiting",
		"resource_servers: [{port: 80}]":                   "belongs at resource_servers.servers.port",
		"server: {ssl: {certificate: a}}":                  "belongs at server.ssl.front_end.certificate",
		"server: {session: {redis: {key_prefix: a}}}":      "services.redis.key_prefix",
		"secrets: {colour: red}":                           "The keys here are obf_key, enc_key",
		"server:\n  a: 1\n  b:\n    c: 1\n   d: 1\n":       "line 6 cannot be read",
		"server:\n  a: 1\n\tb: 1\n":                        "line 4 has a tab",
		"server:\n  a:\n    b: 1\nc: 1\n\n# d\n    e: 1\n": "indent evenly from line 5 on",
		"server:\n  a: 'open\n  b: 1\n  c: 1\n":            "line 3 cannot be read",
		"server:\n  a: 1\n  b: *.example.com\n":            "line 4 cannot be read",
	} {
		if problems := EvaluateConfig(documentsOf("g", "version: 24.12\n"+text), now).Problems; !strings.Contains(fmt.Sprint(problems),
			want) {
			t.Errorf("%s: want %s in %v", text, want, problems)
		}
	}
}

func TestALongValueMayGoOnInTheNextLine(t *testing.T) {
	for _, text := range []string{
		"authorization:\n  rules:\n  - name: a\n    rule: a = \"b\" and\n      client_id matches \"c\"\n",
		"logging:\n  request_log:\n    format: from %h\n      at %t\n",
		"logging:\n  request_log:\n    format: 'from %h\n      - %t'\n",
	} {
		expectProblems(t, EvaluateConfig(documentsOf("g", "version: 24.12\n"+text), now).Problems)
	}
}
