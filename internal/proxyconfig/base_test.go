package proxyconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const apiBlock = "  oauth:\n    - name: api\n      introspection_endpoint: $URL\n"

func withBase(t failer, base, arguments string) Value {
	t.Helper()
	config := configOf(t, arguments)
	config.Fields["base_yaml"] = TextValue(base)
	return config
}

// withAnyBase is for the tests of layout, whose bases need not be gateways.
func withAnyBase(t failer, base, arguments string) Value {
	t.Helper()
	return withBase(t, base, "accept: [dropped_identity], "+
		"allow_unknown_keys: [server, identity.eai, identity.other, list, copy, a, b, d, e, p, q, x, '404', 'true'], "+arguments)
}

func TestBaseKeepsEverythingElse(t *testing.T) {
	const (
		before = "# Production\n\nversion: 23.10   # pinned\n\nserver:\n    mode: 0755\n    text: " +
			">\n        folded\n        lines\n\nidentity:  # who\n  eai: {on: yes}\n\n  # tokens\n"
		after = "\n  # after\n  other: 'x'\n\n# servers\nlist:\n- &a {b: ~}\n- *a\n"
	)
	for name, c := range map[string]struct{ base, arguments, want string }{
		"replaced in place": {before + "  oauth:\n  - name: old\n    # gone\n    client_secret: hunter2\n" + after, "",
			before + apiBlock + after},
		"from Windows": {"\ufeff" + strings.ReplaceAll(before+"  oauth: []\n"+after, "\n", "\r\n"), "", before + apiBlock + after},
		"added to identity": {"identity:\n    eai: 1\n\n# next\nb: 2", "",
			"identity:\n    eai: 1\n    oauth:\n      - name: api\n        introspection_endpoint: $URL\n\n# next\nb: 2\n"},
		"no identity":    {"---\na: 1\n...\n", "", "---\na: 1\nidentity:\n" + apiBlock + "...\n"},
		"empty identity": {"identity: # ours\n\na:   1\n", "", "identity: # ours\n" + apiBlock + "\na:   1\n"},
		"flow identity":  {"identity: {}\na:   1\n", "", "identity:\n" + apiBlock + "a:   1\n"},
		"empty":          {"", "", "identity:\n" + apiBlock},
		"only a comment": {"# soon\n", "", "# soon\nidentity:\n" + apiBlock},
		"other method":   {"identity:\n  oidc:\n    client_id: c\n", "", "identity:\n" + apiBlock},
		"same version":   {"version: 23.10\n", "config_version: '23.10'", "version: 23.10\nidentity:\n" + apiBlock},
		"other version": {"a:  1\nversion: 21.12 # ours\n", "config_version: '23.10'",
			"a:  1\nversion: \"23.10\" # ours\nidentity:\n" + apiBlock},
		"new version": {"# top\n\n# about a\na:  1\n", "config_version: '23.10'",
			"# top\n\nversion: \"23.10\"\n# about a\na:  1\nidentity:\n" + apiBlock},
		"version decides":   {"version: 24.03\n", "", "version: 24.03\nidentity:\n" + apiBlock + "      attributes:\n        - \"+*\"\n"},
		"identity is alias": {"x: &i {eai: 1}\nidentity: *i\n", "", "x: &i {eai: 1}\nidentity:\n  eai: 1\n" + apiBlock},
		"identity is merged": {"x: &i\n  identity: {eai: 1}\n<<: *i\n", "",
			"x: &i\n  identity: {eai: 1}\n<<: *i\nidentity:\n  eai: 1\n" + apiBlock},
		"alias to identity": {"# top\nidentity: &i\n  eai: 1 # one\ncopy: *i\n", "",
			"# top\nidentity:\n  eai: 1 # one\n" + apiBlock + "copy:\n  eai: 1 # one\n"},
		"alias into oauth": {"identity:\n  oauth:\n  - proxy: &p 0755\np: *p\nq: {r: }\n", "",
			"identity:\n" + apiBlock + "p: 0755\nq: {r: null}\n"},
		"merged method": {"x: &i {oidc: {a: 1}}\nidentity:\n  <<: *i\n", "", "x: {oidc: {a: 1}}\nidentity:\n" + apiBlock},
		"JSON":          {`{"version": "23.10", "a": [1]}`, "", "\"version\": \"23.10\"\n\"a\": [1]\nidentity:\n" + apiBlock},
	} {
		t.Run(name, func(t *testing.T) {
			arguments := oauth("") + ", " + c.arguments
			d := mustRender(t, withAnyBase(t, c.base, arguments))
			if d.YAML != c.want {
				t.Errorf("got\n%s\nwant\n%s", d.YAML, c.want)
			}
			if again := mustRender(t, withAnyBase(t, d.YAML, arguments)); again.YAML != d.YAML || again.JSON != d.JSON {
				t.Errorf("as its own base it gives\n%s", again.YAML)
			}
		})
	}
}

func TestOnlyTheBasesVersionIsShown(t *testing.T) {
	d := mustRender(t, withAnyBase(t, "# hunter2\nversion: 23.10 # hunter2\nidentity:\n  eai: $hunter2\n", oauth("")))
	if want := "version: \"23.10\"\nidentity:\n" + apiBlock; d.RedactedYAML != want || len(d.Env) != 1 {
		t.Errorf("got\n%s%v", d.RedactedYAML, d.References)
	}
}

func TestJSONOfABase(t *testing.T) {
	const base = "version: 23.10\nd: &d {a: 1.50, b: ~}\ne: {<<: [*d, {c: 3, a: 0}], b: True}\n404: 0x1F\ntrue: [2001-01-01, " +
		".inf, '1', 123456789012345678901234, a<b]\n"
	const want = `{"version":"23.10","d":{"a":1.50,"b":null},"e":{"a":1.50,"c":3,"b":true},"404":31,` +
		`"true":["2001-01-01",".inf","1",123456789012345678901234,"a<b"],` +
		`"identity":{"oauth":[{"name":"api","introspection_endpoint":"$URL"}]}}`
	var got bytes.Buffer
	if err := json.Compact(&got, []byte(mustRender(t, withAnyBase(t, base, oauth(""))).JSON)); err != nil || got.String() != want {
		t.Errorf("got %s, %v", got.String(), err)
	}
}

func TestUnreadableBases(t *testing.T) {
	bomb := "a0: &a0 [hunter2, hunter2]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for want, base := range map[string]string{
		"line 2 has text that is not valid": "a: 1\nb: @hunter2\n",
		"line 2 has a no-break space":       "a: 1\nb:\u00a0hunter2\nc: 3\n",
		"an alias with no anchor":           "a: *hunter2\n",
		"line 2 starts a second YAML":       "a: 1\n---\nhunter2: 2\n",
		"line 3 repeats the key of line 2":  "a:\n  hunter2: 1\n  'hunter2': 2\n",
		"line 1 starts text or a list":      "hunter2.yaml",
		"identity, at line 1, is not":       "identity: [hunter2]\n",
		"line 1 has a key that is a list":   "a: {{ hunter2 }}\n",
		"line 1 has a merge key":            "<<: hunter2\n",
		"refers to itself":                  "a: &hunter2 [*hunter2]\n",
		"nested more than 64 deep":          "a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"aliases expand past the limit":     bomb,
		"values or 4 MiB":                   "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [*a, *a, *a, *a, *a]\n",
		"larger than the limit of 4 MiB":    strings.Repeat("#", MaxDocumentBytes+1),
	} {
		t.Run(want, func(t *testing.T) {
			problems := evaluate(withBase(t, base, oauth(""))).Problems
			if expectProblems(t, problems, "error: base_yaml cannot be read"); !t.Failed() && !strings.Contains(problems[0].Advice, want) {
				t.Error(problems[0].Advice)
			}
		})
	}
}

func TestBaseAgainstTheArguments(t *testing.T) {
	servers := func(names ...string) string {
		text := "resource_servers:\n- {path: /hunter2, servers: &s [{host: a}]}\n"
		for i, name := range names {
			text += fmt.Sprintf("- {path: /hunter2%d, servers: *s, identity: {oauth: %s}}\n", i, name)
		}
		return text
	}
	const second = "error: base_yaml, line 4: resource_servers[2].identity.oauth "
	for base, want := range map[string][]string{
		"# exported\n":              {"warning: base_yaml is empty"},
		servers("api"):              nil,
		servers("$NAME"):            nil,
		servers():                   {"warning: oauth[0].restricted is set, but no resource server names"},
		servers("api", "b"):         {second + `names the undefined endpoint "b"`},
		servers("api", "[hunter2]"): {second + "has the wrong type"},

		servers("api") + "version: hunter2":     {"error: base_yaml has a version that is not"},
		servers("api") + "identity: {oidc: {}}": {"error: base_yaml has an identity.oidc that would be left out"},
	} {
		expectProblems(t, evaluate(withBase(t, base, oauth("restricted: true"))).Problems, want...)
	}
}

func FuzzDocument(f *testing.F) {
	f.Add("version: 23.10 # a\nx: &x {b: [1, ~]}\nidentity:\n  <<: *x\n  oidc:\n    client_id: |\n      c\n  # d\ny: *x\n...\n")
	f.Add("identity:\n  oauth:\n  - {name: a, ssl: {certificate: b}, headers: [{source: text, value: " +
		"c}]}\nresource_servers:\n- identity: {oauth: api}\n")
	f.Add(soundGateway)
	f.Fuzz(func(t *testing.T, text string) {
		if d := evaluate(withAnyBase(t, text, oauth("")+", config_version: '23.10'")).Document; d != nil {
			imported, _, err := Import(strings.NewReader(d.YAML))
			delete(imported.Fields, AwaitingSecrets)
			if err != nil || !json.Valid([]byte(d.JSON)) || mustRender(t, imported).YAML != d.RedactedYAML {
				t.Fatalf("%v in\n%s", err, d.YAML)
			}
		}
		if d := EvaluateConfig(documentsOf("a", text), now).Document; d != nil {
			if again := EvaluateConfig(documentsOf("a", d.YAML), now).Document; again == nil || again.YAML != d.YAML ||
				!json.Valid([]byte(d.JSON)) {
				t.Fatalf("it does not read back:\n%s", d.YAML)
			}
		}
		if config, _, err := Import(strings.NewReader(text)); err == nil {
			evaluate(config)
		}
	})
}
