package access

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

const denyTheRest = "deny * anyuser"

// gatewayOf takes policies as "action paths rule". Among the paths, which commas join, @x is a host, :x a method and + sets Subpaths.
func gatewayOf(settings Settings, lines ...string) *Gateway {
	var policies []Policy
	for _, line := range lines {
		words := strings.SplitN(line, " ", 3)
		p := Policy{Action: Action(words[0]), Rule: plain(words[2])[0], Script: words[0] == "script"}
		p.Rule.Opaque = words[2][0] == '$'
		for part := range strings.SplitSeq(words[1], ",") {
			switch part[0] {
			case '@':
				p.Host = plain(part[1:])[0]
			case ':':
				p.Methods = append(p.Methods, plain(part[1:])...)
			case '+':
				p.Subpaths = On
			default:
				p.Paths = append(p.Paths, plain(part)...)
			}
		}
		policies = append(policies, p)
	}
	settings.HasIdentity = true
	return New(settings, policies)
}

func expectVerdict(t *testing.T, name string, got Verdict, want Action, open *Point) {
	t.Helper()
	if got.Action != want || got.Open != open {
		t.Errorf("%s: got %s and %+v, want %s and %+v", name, got.Action, got.Open, want, open)
	}
}

func TestWhichRequestsAPolicyTakes(t *testing.T) {
	for _, c := range []struct {
		scope, request string
		settings       Settings
		want           Action
		open           *Point
	}{
		{scope: "/a/*", request: "GET /a/b/c?d", want: Permit},
		{scope: "/a/*", request: "GET /a/", want: Permit},
		{scope: "/a/*", request: "GET /a", want: Deny},
		{scope: "/a", request: "GET /a?x=1", want: Deny},
		{scope: "/a", request: "GET /a?x=1", settings: Settings{IgnoresQuery: On}, want: Permit},
		{scope: "/a", request: "GET /a?x=1", settings: Settings{IgnoresQuery: OnOrOff}, open: opaque},
		{scope: "*.css", request: "GET /a?x=.css", want: Permit},
		{scope: "/foo/*a", request: "GET /foo/ba", settings: Settings{MayBacktrack: true}, want: Permit},
		{scope: "/foo/*a", request: "GET /foo/baa", want: Deny},
		{scope: "/foo/*a", request: "GET /foo/baa", settings: Settings{MayBacktrack: true}, open: backtracking},
		{scope: "/a*?b", request: "GET /axxb", open: wildcardPair},
		{scope: "/caf?", request: "GET /café", want: Permit},
		{scope: "/a", request: "GET /A", want: Deny},
		{scope: "/a", request: "GET /A", settings: Settings{MayIgnoreCase: true}, open: pathCase},
		{scope: "/a", request: "GET /a/", open: trailingSlash},
		{scope: "/a/*", request: "GET /%61/b", open: percentEscapes},
		{scope: "/a/*", request: "GET /a/%62", want: Permit},
		{scope: "/a/*", request: "GET /a/../b", open: dotSegments},
		{scope: "/a/*", request: "GET /a/%2e%2e/b", open: percentEscapes},
		{scope: "/a/*", request: "GET //a/b", open: extraSlashes},
		{scope: "/a/*", request: "GET /a;x/b", open: pathParameters},
		{scope: `/a\?b`, request: "GET /a?b", open: pathEscape},
		{scope: "/a", request: "GET /pkmsoidc", open: ownPath},
		{scope: "/a,+", request: "GET /a/b?c", want: Permit},
		{scope: "/a,+", request: "GET /ab", open: subpathBoundary},
		{scope: "/a,+", request: "GET /a?b", open: subpathBoundary},
		{scope: "/a,:GET", request: "POST /a", want: Deny},
		{scope: "/a,:GET", request: "HEAD /a", open: methodSpelling},
		{scope: "/a,:get", request: "GET /a", open: methodSpelling},
		{scope: "/a,:*", request: "GET /a", open: methodSpelling},
		{scope: "/a,@h", request: "GET /a h", want: Permit},
		{scope: "/a,@h", request: "GET /a i", want: Deny},
		{scope: "/a,@h", request: "GET /a", open: anyHost},
		{scope: "/a,@h", request: "GET /a H", open: hostSpelling},
		{scope: "/a,@h", request: "GET /a h:443", open: hostSpelling},
		{scope: "/a,@*.h", request: "GET /a i.h", open: hostSpelling},
	} {
		words := append(strings.Fields(c.request), "")
		if c.open != nil {
			c.want = Unknown
		}
		g := gatewayOf(c.settings, "permit "+c.scope+" anyuser", denyTheRest)
		got := g.Decide(Request{Method: words[0], Target: words[1], Host: words[2]})
		if c.request == "GET /a/%2e%2e/b" && got.Open == dotSegments {
			c.open = dotSegments // Both points are needed for the other outcome, and either may be named.
		}
		expectVerdict(t, c.scope+" against "+c.request, got, c.want, c.open)
	}
}

func TestWhenARuleHolds(t *testing.T) {
	signedIn := map[string][]string{"g": {"x", "y"}, "n": {"10"}, "mail": {"a@example.com"}, "dn": {`a\b`}}
	for _, c := range []struct {
		user         map[string][]string
		holds, fails []string
		open         map[string]*Point
	}{{
		user: signedIn,
		holds: []string{"anyauth", "()", `any g = "x"`, `g != "z"`, `not z = "x"`, "exists g", `n >= "10"`, `n > "05"`,
			`mail matches "^.*@example\.com$"`, `(z != "x") or (n = "10")`, `n = "10" or n = "1" and exists g`},
		fails: []string{`any g = "z"`, `all g = "x"`, `z = "x"`, `any z = "x"`, `z matches "x"`, `mail matches "org"`,
			`exists z and z != "x"`},
		open: map[string]*Point{
			`g = "x"`: manyValues, `z != "x"`: missingAttribute, `all z = "x"`: missingAttribute, `z < "1"`: missingAttribute,
			`z = ""`: missingAttribute, `any g = "X"`: letterCase, `any G = "x"`: letterCase, `n > "9"`: valueOrder,
			`n = "010"`:  valueOrder,
			`mail > "a"`: valueOrder, `mail matches "example"`: dialect, `mail matches "(?!b).*"`: dialect, `dn = "a\\b"`: valueEscape,
			`n = "10" or n = "1" and n = "2"`: precedence, "not anyauth": nestedPredefined, "$RULE": opaque,
			"exists AZN_CRED_PRINCIPAL_NAME": builtInAttribute,
		},
	}, {
		holds: []string{"anyuser"},
		fails: []string{"anyauth", `any g = "x"`, `AZN_CRED_PRINCIPAL_NAME = "alice"`, `AUTHENTICATION_LEVEL = "2"`,
			`exists sub and not g = "x"`},
		open: map[string]*Point{
			"()": anonymousRule, `not any g = "x"`: anonymousRule, `AZN_CRED_NETWORK_ADDRESS_STR = "192.0.2.1"`: anonymousRule,
		},
	}} {
		decide := func(rule string) Verdict {
			return gatewayOf(Settings{}, "permit * "+rule, denyTheRest).Decide(Request{Method: "GET", Target: "/", User: c.user})
		}
		for _, rule := range c.holds {
			expectVerdict(t, rule, decide(rule), Permit, nil)
		}
		for _, rule := range c.fails {
			expectVerdict(t, rule, decide(rule), Deny, nil)
		}
		for rule, point := range c.open {
			expectVerdict(t, rule, decide(rule), Unknown, point)
		}
	}
}

func TestHowPoliciesCombine(t *testing.T) {
	anonymous, staff := Request{Method: "GET", Target: "/a"}, Request{Method: "GET", Target: "/a", User: map[string][]string{}}
	expectVerdict(t, "no policy", gatewayOf(Settings{}).Decide(staff), Permit, nil)
	expectVerdict(t, "no policy, not signed in", gatewayOf(Settings{}).Decide(anonymous), Deny, nil)
	expectVerdict(t, "no identity", New(Settings{}, nil).Decide(anonymous), Permit, nil)
	expectVerdict(t, "none decides", gatewayOf(Settings{}, "deny /b anyuser").Decide(staff), Unknown, noDecision)
	expectVerdict(t, "deny of ()", gatewayOf(Settings{}, "deny * ()").Decide(anonymous), Deny, nil)
	expectVerdict(t, "reauth", gatewayOf(Settings{}, "reauth /a ()", denyTheRest).Decide(staff), Reauth, nil)
	expectVerdict(t, "sent to sign in or denied", gatewayOf(Settings{}, "reauth /a ()", denyTheRest).Decide(anonymous), Deny, nil)
	expectVerdict(t, "script", gatewayOf(Settings{}, "script /a* -", denyTheRest).Decide(staff), Unknown, script)
	expectVerdict(t, "script and a query",
		gatewayOf(Settings{}, "script /a -", denyTheRest).Decide(Request{Method: "GET", Target: "/a?b"}), Unknown, script)
	expectVerdict(t, "script elsewhere", gatewayOf(Settings{}, "script /b* -", denyTheRest).Decide(staff), Deny, nil)

	var others []string
	for i := range 40 {
		others = append(others, fmt.Sprintf(`permit *,@host%d any g = "x"`, i))
	}
	expectVerdict(t, "doubts that cannot matter", gatewayOf(Settings{}, append(others, denyTheRest)...).Decide(staff), Deny, nil)

	var many []string
	for i := range 40 {
		many = append(many, fmt.Sprintf(`deny * a%d != "x" and b%[1]d < "1" and AZN_%[1]d = "x" and AZN_B%[1]d = "x"`, i))
	}
	expectVerdict(t, "too many readings", gatewayOf(Settings{}, many...).Decide(anonymous), Unknown, tooMany)
}

func TestADenialIsTriedWithQueryStrings(t *testing.T) {
	for want, policies := range map[string][]string{
		"/admin":           {"permit /static/*.css anyuser", "deny /admin* anyuser", "permit * anyuser"},
		"/admin?x=1":       {"deny /admin anyuser", "permit * anyuser"},
		"/admin?x=.css":    {"permit *.css anyuser", denyTheRest},
		"/admin?debug=yes": {"permit /admin?debug=yes anyuser", denyTheRest},
		"/admin?...":       {"deny /admin,*x=* anyuser", "permit * anyuser"},
	} {
		target, verdict := gatewayOf(Settings{}, policies...).CheckDenial(Request{Method: "GET", Target: "/admin"})
		if target != want || (verdict.Action == Deny) != (want == "/admin") {
			t.Errorf("%q: got %s for %s, want %s", policies, verdict.Action, target, want)
		}
	}
}

func TestSummary(t *testing.T) {
	got := gatewayOf(Settings{},
		"permit /app/static/* anyuser", "deny /app/*,:DELETE anyuser", `permit /app/admin/* any g = "admin"`, "deny /app/admin/* anyuser",
		`deny /app/pay exists locked`, `obligate /app/pay acr != "2"`, "reauth /app/key anyauth", `permit /open not g = "x"`,
		"permit /app/* anyauth", "permit /old,@h,+ anyauth", "deny /app/*,/open anyuser",
	).Summarize()
	const deletes = ". Where /app/* (DELETE) applies: nobody"
	want := map[string]string{
		"/app/static/*":   "everyone, signed in or not",
		"/app/* (DELETE)": "nobody. Where /app/static/* applies: everyone, signed in or not",
		"/app/admin/*":    `users with any g = "admin"; nobody else` + deletes,
		"/app/pay": `no access for users with exists locked; an obligation for users with acr != "2"; ` +
			"any other signed-in user" + deletes,
		"/app/key":        "a new sign-in for any signed-in user" + deletes,
		"/app/*":          "any signed-in user, except as narrower entries say",
		"/open":           `perhaps anyone who is not signed in; users with not g = "x"; nobody else`,
		"/old (host h)":   "any signed-in user",
		"/old/* (host h)": "any signed-in user",
		"*":               "probably any signed-in user, as no policy decides, except as narrower entries say",
	}
	if !maps.Equal(got.Access, want) || !slices.Equal(got.PublicPaths, []string{"/app/static/*", "/open"}) {
		t.Errorf("got %#v", got)
	}
	scripted := gatewayOf(Settings{}, "script /a* -", denyTheRest).Summarize()
	if !strings.HasPrefix(scripted.Access["/a*"], "unknown") || !slices.Equal(scripted.PublicPaths, []string{"/a*"}) {
		t.Errorf("with a script: %#v", scripted)
	}
}

func TestPublicPathsHaveWhatAnEarlierPermitOpens(t *testing.T) {
	var crossing []string
	for i := range maxOverlaps {
		crossing = append(crossing, fmt.Sprintf("permit *.%d anyauth", i))
	}
	for _, c := range []struct {
		earlier []string
		want    string
	}{
		{[]string{"permit /app/*,:GET anyuser"}, "/app/* /app/admin/*"},
		{[]string{"permit *,@www anyuser"}, "* /app/admin/*"},
		{[]string{"permit *.css anyuser"}, "*.css /app/admin/*"},
		{append(crossing, "permit /app/*,:GET anyuser"), "*.0 *.1 *.2 *.3 *.4 *.5 *.6 *.7 /app/* /app/admin/*"},
		{[]string{"permit /app/*,:PUT anyauth", "permit /app/admin/logo anyuser"}, "/app/admin/logo"},
		{[]string{"permit /app/admin anyuser"}, "/app/admin"},
	} {
		got := gatewayOf(Settings{}, append(c.earlier, `permit /app/admin/* any g = "admin"`, denyTheRest)...).Summarize()
		if strings.Join(got.PublicPaths, " ") != c.want || strings.Contains(got.Access["/app/admin/*"], "Where /app/admin applies") {
			t.Errorf("%q: got %q", c.earlier, got)
		}
	}
}

func TestPoliciesOfDifferentHostsAreNotCompared(t *testing.T) {
	var policies []string
	for i := range 1000 {
		policies = append(policies, fmt.Sprintf(`permit /app,/app/*,@host%d any g = "%[1]d"`, i))
	}
	if got := gatewayOf(Settings{}, append(policies, denyTheRest)...).Findings(); got != nil {
		t.Errorf("got %+v", got)
	}
}

func TestFindings(t *testing.T) {
	const admins = `permit /admin* any g = "admin"`
	for _, c := range []struct {
		policies []string
		want     []Finding
	}{
		{policies: []string{admins, "deny /admin* anyuser", "permit /a* anyauth"}},
		{policies: []string{admins, `permit /admin* any g = "audit"`}},
		{policies: []string{admins, "permit /admin*,:GET anyauth"}},
		{policies: []string{`permit /a* acr = "2"`, `obligate /a* acr != "2"`, "deny /a* anyuser"}},
		{policies: []string{"reauth /a* anyauth", "permit /a* anyauth"}},
		{policies: []string{`permit /a* n > "1" and n < "2"`, `permit /b* any g = "x" and any g = "y"`, "permit /c* exists g"}},
		{policies: []string{`permit /a* any g != "x"`, `permit /b* all g = "x"`, `permit /c* any g = "x" and any g != "x"`}},
		{policies: []string{"deny /a* anyuser", "permit /ab,/b anyauth"}},
		{[]string{"permit /a* anyuser", "deny /b*,/ab* anyuser"}, []Finding{{PathOpened, 1, 0, "/ab*"}}},
		{[]string{`permit /a* any g != "x" or any g != "y"`}, []Finding{{Kind: AlwaysTrue, Other: NoPolicy}}},
		{[]string{`permit /a* all g = "x" and any g = "y"`}, []Finding{{Kind: NeverTrue, Other: NoPolicy}}},
		{[]string{`permit /a* any g = "x" and not exists g`}, []Finding{{Kind: NeverTrue, Other: NoPolicy}}},
		{[]string{admins, "permit /a* anyauth"}, []Finding{{Kind: Widened, Other: 1}}},
		{[]string{admins, `permit *,:GET any g = "staff"`}, []Finding{{Kind: Widened, Other: 1}}},
		{[]string{admins, "permit /admin* anyauth"}, []Finding{{Kind: Widened, Other: 1}}},
		{[]string{"permit /a* anyauth", admins}, []Finding{{Kind: Hidden, Policy: 1}}},
		{[]string{`deny /a* a = "1" or b = "1"`, `permit /ab b = "1" and c = "1"`}, []Finding{{Kind: Hidden, Policy: 1}}},
		{[]string{`permit /a* g = "x" and g = "y"`}, []Finding{{Kind: NeverTrue, Other: NoPolicy}}},
		{[]string{`permit /a* n > "5" and n < "3"`}, []Finding{{Kind: NeverTrue, Other: NoPolicy}}},
		{[]string{`permit /a* any g = "x" and not any g = "x"`}, []Finding{{Kind: NeverTrue, Other: NoPolicy}}},
		{[]string{`permit /a* g != "x" or g != "y"`}, []Finding{{Kind: AlwaysTrue, Other: NoPolicy}}},
		{[]string{`permit /a* g = "x" or anyauth`}, []Finding{{Kind: AlwaysTrue, Other: NoPolicy}}},
		{[]string{"deny /a* not anyuser"}, []Finding{{Kind: NeverTrue, Other: NoPolicy}}},
		{[]string{"deny /admin anyuser", "permit /a* anyauth"}, []Finding{{QueryGetsRound, 0, 1, "/admin?x=1"}}},
		{[]string{"permit *.css anyuser"}, []Finding{{QueryGetsThrough, 0, 1, "/x?x=.css"}}},
		{[]string{"obligate /a* anyauth"}, []Finding{{Kind: Endless, Other: NoPolicy}}},
	} {
		if got := gatewayOf(Settings{}, append(c.policies, denyTheRest)...).Findings(); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %+v, want %+v", c.policies, got, c.want)
		}
	}
	if got := gatewayOf(Settings{}, admins).Findings(); !slices.Equal(got, []Finding{{Kind: Undecided, Other: NoPolicy}}) {
		t.Errorf("with no final deny: %+v", got)
	}
}
