package proxyconfig

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/samples"
)

const closedPolicies = `policies:
  authorization:
    - {name: public, paths: [/app/static/*], rule: anyuser, action: permit}
    - {name: admins, paths: [/app/admin*], rule: any groups = "admin", action: permit}
    - {name: nobody_else, paths: [/app/admin*], rule: anyuser, action: deny}
    - {name: staff, paths: [/app/*], rule: anyauth, action: permit}
    - {name: closed, paths: ["*"], rule: anyuser, action: deny}
`

const restOfGateway = "identity: {oauth: [{name: a, introspection_endpoint: $U}]}, resource_servers: [{path: /app, servers: [{host: a}]}]"

// closedGateway has closedPolicies, with each pair of edits applied.
func closedGateway(t failer, arguments string, edits ...string) Value {
	t.Helper()
	return withArguments(t, documentsOf("p.yaml", strings.NewReplacer(edits...).Replace(closedPolicies)),
		"config_version: '26.06', config: {"+restOfGateway+"}, "+arguments)
}

func TestAFailedExpectationSaysWhy(t *testing.T) {
	const staff = "user: {groups: [staff]}, "
	for _, c := range []struct {
		expect string
		edits  []string
		want   []string
	}{
		{"path: /app/admin, " + staff + "decision: deny", nil, nil},
		{"path: /app/admin/x, method: POST, host: a, user: {groups: [a, admin]}, decision: permit", nil, nil},
		{"path: /app/x, decision: deny", nil, nil},
		{"path: /app/x, user: {}, decision: permit", nil, nil},
		{"path: UNKNOWN, decision: permit", nil, nil},
		{"path: /app/admin, " + staff + "decision: permit", nil, []string{
			"expect[0] fails: the decision on GET /app/admin is deny, not permit", `"groups" = ["staff"]`,
			`"nobody_else" (p.yaml, line 5`}},
		{"path: /app/admin, " + staff + "decision: deny", []string{"/app/admin*", "/app/admin"}, []string{
			"GET /app/admin?x=1 is permit", "with a query string added", `"staff" (p.yaml, line 6`}},
		{"path: /app/admin, user: {}, decision: deny", []string{"any groups =", "groups !="}, []string{
			"is unknown", "lacks the attribute", `"admins" (p.yaml, line 4`, `Write not (name = "x")`}},
		{"path: /app/x, decision: deny", []string{"policies:",
			"policies:\n  http_transformations: {preazn: [{name: lua, rule: '@a.lua'}]}"},
			[]string{"is unknown", `the script "lua" (p.yaml, line 2`}},
		{"path: /app/x, decision: deny", []string{"policies:", "policies:\n  http_transformations: {request: [{name: a, rule: setURL()}]}"},
			[]string{"is unknown", "script"}},
		{"path: /app/x, decision: deny", []string{"policies:", "policies:\n  http_transformations: {request: [{name: a, rule: log()}]}"},
			nil},
		{"path: /app/x, decision: deny", []string{"policies:",
			"policies:\n  http_transformations: {request: [{name: a, rule: getHeader('host')}]}"}, nil},
		{"path: /app/x, decision: deny", []string{"policies:",
			"policies:\n  http_transformations: {request: [{name: a, rule: setHeader('Host')}]}"}, []string{"is unknown"}},
		{"path: /app/x, decision: deny", []string{"anyauth, action: permit", "anyuser, action: reauth"}, nil},
		{"path: /app/x, decision: reauth", []string{"anyauth, action: permit", "anyuser, action: reauth"}, nil},
		{"path: '/app/x?a=1&token=t', user: {groups: [a, b], id_token: [t]}, decision: deny", []string{"name: staff", "name: 'Staff (EU)'"},
			[]string{"/app/x?a=1&token=(sensitive) is", `"groups" = ["a", "b"], "id_token" = [(sensitive)]`, `"Staff (EU)" (p.yaml`}},
		{"path: /app/x, user: {}, decision: permit", []string{"rule: anyauth, ", "", "policies:",
			"authorization: {rules: [{name: staff, rule: anyauth}]}\npolicies:"}, nil},
		{"path: /app/x, user: {}, decision: permit", []string{"rule: anyauth", "rule: other", "policies:",
			"authorization: {rules: [{name: other, rule: anyauth}]}\npolicies:"}, []string{"is unknown",
			"give the policy the entry's name"}},
	} {
		errors := EvaluateConfig(closedGateway(t, "expect: [{"+c.expect+"}]", c.edits...), now).Problems.Errors()
		if len(errors) != min(1, len(c.want)) {
			t.Errorf("%s: got %v", c.expect, errors)
			continue
		}
		for _, want := range c.want {
			if got := errors[0].Summary() + " " + errors[0].Advice; !strings.Contains(got, want) {
				t.Errorf("%s: no %s in %s", c.expect, want, got)
			}
		}
	}
}

func TestMalformedExpectationsAreRefusedWhileThePoliciesAreUnknown(t *testing.T) {
	for expect, want := range map[string]string{
		"path: admin, decision: deny":                     "path is not the path of a request",
		"path: '/admin/*', decision: deny":                "path is not the path of a request",
		"path: '', decision: deny":                        "path is empty",
		"path: /, decision: allow":                        "decision is not an allowed value",
		"path: /, method: 'GET, POST', decision: deny":    "method is not one HTTP method",
		"path: /, host: 'https://a', decision: deny":      "host is not host[:port]",
		"path: /, user: {groups: [null]}, decision: deny": "user has an attribute with no name or a null value",
	} {
		expectProblems(t, CheckConfig(configOf(t, "documents: UNKNOWN, expect: [{"+expect+"}]"), now), "error: expect[0]."+want)
	}
}

func TestAnUnknownObligationDelaysTheExpectations(t *testing.T) {
	expectProblems(t, CheckConfig(configOf(t, `config_version: '26.06', expect: [{path: /app/x, decision: deny}], config: {`+restOfGateway+
		`, policies: {authorization: [{name: a, paths: ['*'], rule: 'acr != "2"', action: obligate, obligation: UNKNOWN}]}}`), now))
}

func TestUncheckedKeysOfTwoPoliciesAreSeparateDoubts(t *testing.T) {
	config := closedGateway(t, "allow_unknown_keys: [policies.authorization.when], accept: [wider_permit], "+
		"expect: [{path: /app/admin, decision: deny}]",
		"name: nobody_else,", "name: a, when: night,", "rule: anyauth,", "rule: anyuser, when: day,")
	expectProblems(t, CheckConfig(config, now), "error: expect[0] fails: the decision on GET /app/admin is unknown")
}

func TestAPolicyThatMayNotDoItsJobWarns(t *testing.T) {
	const place = "warning: p.yaml, line 5: policies.authorization[2]"
	for _, c := range [][]string{
		{"name: nobody_else,", "name: a, methods: ['*'],", place + ".methods[0] has a wildcard"},
		{"name: nobody_else,", "name: a, host: '*.a',", place + ".host has a wildcard"},
		{"else, paths: [", "else, paths: [/app/static/key*, ", place + " has a path that is hidden by p.yaml, line 3"},
	} {
		expectProblems(t, CheckConfig(closedGateway(t, "accept: [wider_permit]", c[:2]...), now), c[2])
	}
}

func TestANameThatUsersCanChangeWarnsUnlessSubIsInIt(t *testing.T) {
	const warning = "warning: oidc.mapped_identity rests on a claim that users can change"
	for format, want := range map[string][]string{"{realm}/{preferred_username}": {warning}, "{name} ({sub})": nil, "{iss}/{oid}": nil} {
		expectProblems(t, evaluate(configOf(t, oidc("mapped_identity: '"+format+"'"))).Problems, want...)
	}
}

func TestTheSignInPageMustBePublic(t *testing.T) {
	for url, want := range map[string][]string{
		"/app/login?a=b":        {"warning: config.identity.auth_challenge_redirect.url is closed"},
		"/app/static/login":     nil,
		"/pkmsoidc?iss=default": nil,
		"https://a/app/login":   nil,
	} {
		identity := "config: {identity: {eai: {triggers: [/app/static/check]}, auth_challenge_redirect: {url: '" + url + "'}}}"
		expectProblems(t, CheckConfig(withArguments(t, closedGateway(t, ""), identity), now), want...)
	}
}

func TestAccessIsKnownWheneverThePoliciesAre(t *testing.T) {
	want := EvaluateConfig(closedGateway(t, "strict: true"), now).Summary
	for _, rest := range []string{"UNKNOWN", "{identity: UNKNOWN}", "{resource_servers: [{path: /app, servers: [{host: UNKNOWN}]}]}"} {
		config := withArguments(t, closedGateway(t, "config_version: UNKNOWN"), "config: "+rest)
		if got := EvaluateConfig(config, now); got.Document != nil || got.Summary == nil || !maps.Equal(got.Summary.Access, want.Access) {
			t.Errorf("%s gives %+v", rest, got)
		}
		failing := withArguments(t, config, "expect: [{path: /app/x, decision: permit}]")
		expectProblems(t, CheckConfig(failing, now), "error: expect[0] fails")
	}
	// With no final deny, it matters whether an identity provider is still to come.
	open := withArguments(t, closedGateway(t, "", `["*"]`, "[/app]"), "config: UNKNOWN")
	if got := EvaluateConfig(open, now).Summary; got != nil {
		t.Errorf("got %+v", got)
	}
}

// Terraform refuses an apply that changes a result which the plan gave as known.
func TestAccessThatIsKnownAtPlanStaysTheSame(t *testing.T) {
	config := soundConfig(t)
	want := EvaluateConfig(config, now).Summary
	eachVariant(config, Value{Kind: Unknown}, func(variant Value) {
		if got := EvaluateConfig(variant, now).Summary; got != nil && fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%+v gives %v", variant, got)
		}
	})
}

func TestAccessMasksWhatRedactedYAMLDoes(t *testing.T) {
	outcome := EvaluateConfig(closedGateway(t, "expect: [{path: /app/x, decision: deny}]",
		"[/app/static/*]", "['/app/*?k=hunter2', '/app/*?k=hunter22']", `any groups = "admin"`, `'from = "https://me:hunter2@a"'`), now)
	if shown := fmt.Sprint(outcome.Problems); strings.Contains(shown, "hunter2") || !strings.Contains(shown, "fails") {
		t.Errorf("got %s", shown)
	}
	outcome = EvaluateConfig(closedGateway(t, "",
		"[/app/static/*]", "['/app/a?k=hunter2', '/app/a?k=hunter22']", `any groups = "admin"`, `'from = "https://me:hunter2@a"'`), now)
	if shown := fmt.Sprint(outcome.Summary, outcome.Problems); strings.Contains(shown, "hunter2") || len(outcome.Summary.Access) != 5 {
		t.Errorf("got %s", shown)
	}
}

func TestStrictAndAccept(t *testing.T) {
	const wider = "p.yaml, line 4: policies.authorization[1] is followed by a wider permit, which lets more users in [wider_permit]"
	for arguments, want := range map[string][]string{
		"":                                     {"warning: " + wider},
		"strict: true, accept: [old_tls]":      {"error: " + wider},
		"strict: true, accept: [wider_permit]": nil,
		"strict: true, accept: [UNKNOWN]":      nil,
	} {
		config := closedGateway(t, arguments, "    - {name: nobody_else", "    # {")
		expectProblems(t, CheckConfig(config, now), want...)
		expectProblems(t, EvaluateConfig(config, now).Problems, want...)
	}
}

func TestAGatewayWithNoIdentityAndNoPolicyIsOpen(t *testing.T) {
	outcome := EvaluateConfig(documentsOf("g", "version: 24.12\nresource_servers: [{path: /app, servers: [{host: a}]}]"), now)
	expectProblems(t, outcome.Problems, "warning: g, line 2: resource_servers[0] is open to everyone")
	if got := fmt.Sprint(*outcome.Summary); got != "{map[*:everyone, signed in or not] [*]}" {
		t.Errorf("got %s", got)
	}
}

func TestTheVendorsPoliciesDecideAsTheirNamesSay(t *testing.T) {
	const folder = "proxy-folders/demo-app-policies/demo-"
	outcome := EvaluateConfig(withArguments(t,
		documentsOf("a", string(samples.Read(t, folder+"basics.yaml")), "b", string(samples.Read(t, folder+"policies.yaml"))), `expect: [
		{path: /demo/page/admin, user: {groupIds: [admin]}, decision: permit}, {path: /demo/page/admin, user: {}, decision: deny},
		{path: /demo/page/admin/readinfo, user: {}, decision: permit},
		{path: /demo/page/admin/readinfo, method: PUT, user: {}, decision: deny},
		{path: /demo/page/sensitive, user: {}, decision: reauth}, {path: /demo/page/mfarequired, user: {acr: [a]}, decision: obligate},
		{path: /demo/page/mfarequired, decision: deny}, {path: /demo/profile, decision: deny}, {path: /demo, decision: permit}]`), now)
	expectProblems(t, outcome.Problems)
	want := []string{"/", "/demo", "/demo/stylesheets/*", "/demo/userlogin", "/demo/userlogin/pwdcheck", "/favicon.ico"}
	if outcome.Summary == nil || !slices.Equal(outcome.Summary.PublicPaths, want) {
		t.Errorf("got %+v", outcome.Summary)
	}
}

func TestTheGuideExplainsEveryWarning(t *testing.T) {
	guide, err := os.ReadFile("../../templates/guides/proxy-access.md.tmpl")
	for _, id := range warningIDs {
		if err != nil || !strings.Contains(string(guide), "| `"+id+"` |") {
			t.Errorf("%s is not in the guide: %v", id, err)
		}
	}
}

func BenchmarkGatewayOf500Policies(b *testing.B) {
	for name, pattern := range map[string]string{"prefixes": "/app/%d/*", "endings": "/app/%d/*.js", "all overlap": "*/%d/*"} {
		var policies, expect strings.Builder
		for i := range 500 {
			fmt.Fprintf(&policies, "    - {name: p, paths: ['"+pattern+"'], rule: any groups = \"%[1]d\", action: permit}\n", i)
			fmt.Fprintf(&expect, "{path: /app/%d/a, user: {groups: [a]}, decision: deny},", i)
		}
		config := closedGateway(b, "expect: ["+expect.String()+"]", "    - {name: staff", policies.String()+"# {")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				EvaluateConfig(config, now)
			}
		})
	}
}
