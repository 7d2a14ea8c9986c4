package proxyconfig

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestValuesKeepTheirShapeAndSpelling(t *testing.T) {
	const text = `version: "23.10"
server:
  ssl:
    front_end:
      certificate: "@a.pem"
  session:
    cookie_name: 0123
    timeout: "60"
  worker_threads: $THREADS
  http2: yes
authorization:
  rules:
    - name: "no"
      rule: any groups = "admin"
`
	d := mustRenderConfig(t, documentsOf("g", text))
	if d.YAML != text || d.RedactedYAML != text {
		t.Errorf("got\n%s\nand\n%s", d.YAML, d.RedactedYAML)
	}
	for _, want := range []string{`"version": "23.10"`, `"cookie_name": "0123"`, `"timeout": "60"`, `"certificate": "@a.pem"`} {
		if !strings.Contains(d.JSON, want) {
			t.Errorf("no %s in %s", want, d.JSON)
		}
	}
}

func TestLayoutDoesNotChangeTheResult(t *testing.T) {
	want := mustRenderConfig(t, documentsOf("g", soundGateway))
	before, after, _ := strings.Cut(soundGateway, "authorization:\n")
	for name, config := range map[string]Value{
		"from Windows": documentsOf("g", "\ufeff"+strings.ReplaceAll(soundGateway, "\n", "\r\n")),
		"comments":     documentsOf("g", "---\n"+strings.ReplaceAll(soundGateway, "\n", " # hunter2\n")),
		"two files":    documentsOf("z", before, "a", "authorization:\n"+after),
		"as JSON":      documentsOf("g", want.JSON),
		"merge key":    documentsOf("g", strings.Replace(soundGateway, "host: app", "<<: {host: 'app'}", 1)),
	} {
		if got := mustRenderConfig(t, config); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives\n%s", name, got.YAML)
		}
	}
}

func TestAnyTextOfAGatewayReadsBackTheSame(t *testing.T) {
	check := func(t failer, text string) {
		config := configOf(t, "config_version: '24.12', config: {logging: {request_log: {}}}")
		config.Get(configArgument).Get("logging").Get("request_log").Fields["format"] = TextValue(text)
		d := mustRenderConfig(t, config)
		d.YAML, d.JSON = norm.NFC.String(d.YAML), norm.NFC.String(d.JSON)
		if got := readBack(t, d)["logging"]; !reflect.DeepEqual(got, map[string]any{"request_log": map[string]any{"format": text}}) {
			t.Fatalf("%q reads back as %q", text, got)
		}
	}
	for _, text := range trickyTexts {
		check(t, text)
	}
	checkSeeded(t, func(t *rapid.T) {
		check(t, rapid.StringMatching(`[aN/(]?[a1 \n:#"'\\*-]{0,8}`).Draw(t, "text"))
	})
}

// withKey returns the arguments for a document that has nothing but this key, and lets it pass unchecked.
func withKey(path string, value Value) Value {
	names := strings.Split(path, ".")
	for i := len(names) - 1; i >= 0; i-- {
		name, isList := strings.CutSuffix(names[i], "[]")
		if isList {
			value = ListValue(value)
		}
		value, names[i] = ObjectValue(map[string]Value{name: value}), name
	}
	return ObjectValue(map[string]Value{
		configArgument: value, "config_version": TextValue("24.12"), "allow_unknown_keys": ListValue(TextValue(names[0])),
	})
}

func TestNoSecretShowsUnderAnyKey(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte("hunter2"))
	anywhere := []string{
		"OBF:hunter2", "ENC:hunter2", "B64:" + encoded, privateKeyPEM(), "https://me:hunter2@a.example.com/", "redis://:a/hunter2#@a",
		"/login?client_secret=hunter2", "https://a.example.com/?a=b&sig=hunter2;x", "/a?k=hunter2", "/a?b=c&api[key]=hunter2",
		"https://a.example.com/?%74oken=hunter2", "https://a.example.com/?hmac=a@hunter2", "/a;jsessionid=hunter2",
	}
	eachKey(documentKeys, "", func(path string, f Field) {
		values := []Value{ObjectValue(map[string]Value{"other": TextValue("hunter2"), "a:hunter2": TextValue("a")})}
		texts := anywhere
		switch {
		case path == "version" || testing.Short() && f.secrecy == public:
			return
		case f.secrecy == address:
			texts = append(texts, "me:hunter2@a.example.com:3128", "https://a.example.com/?hunter2", "/a?b&=hunter2")
		case f.secrecy == queryPart:
			texts = append(texts, "k=hunter2")
		case f.secrecy != public || f.Type == NumberType || f.Fields != nil || f.choices != nil:
			texts = append(texts, "hunter2", "a\nhunter2\n")
		}
		if f.secrecy == password || f.secrecy == literalText || f.secrecy == freeForm || f.secrecy == tuning {
			texts = append(texts, "$hunter2", "@hunter2")
		}
		for _, text := range texts {
			values = append(values, TextValue(text))
		}
		for _, value := range values {
			config := withKey(path, value)
			outcome := EvaluateConfig(config, now)
			d := outcome.Document
			if d == nil {
				t.Fatalf("no document: %v", outcome.Problems)
			}
			delete(config.Fields, "allow_unknown_keys")
			shown := fmt.Sprint(d.RedactedYAML, d.References, outcome.Summary)
			for _, p := range EvaluateConfig(config, now).Problems {
				shown += p.Summary() + p.Advice
			}
			if strings.Contains(shown, "hunter2") || strings.Contains(shown, encoded) {
				t.Errorf("%s = %v shows in %s", path, value, shown)
			}
		}
	})
}

func TestEveryKeyListsItsReference(t *testing.T) {
	eachKey(documentKeys, "", func(path string, f Field) {
		for text, want := range map[string]References{
			"$NAME":      {Env: []string{"NAME"}},
			"@dir/a.pem": {Files: []string{"dir/a.pem"}},
			"secret:a/b": {Secrets: []string{"a/b"}},
		} {
			if path == "version" || f.Fields != nil {
				return
			}
			d := mustRenderConfig(t, withKey(path, TextValue(text)))
			if !reflect.DeepEqual(d.References, want.sorted()) || !strings.Contains(d.RedactedYAML, text) {
				t.Errorf("%s = %s gives %v in\n%s", path, text, d.References, d.RedactedYAML)
			}
		}
	})
}

func TestScriptsShowThatTheyChangedAndPasswordsDoNot(t *testing.T) {
	for path, wantChange := range map[string]bool{
		"advanced.configuration[].value[]":                   true,
		"policies.http_transformations.request[].rule":       true,
		"policies.content_injection[].content":               true,
		"policies.rate_limiting[].rule":                      true,
		"resource_servers[].mutual_auth.basic_auth.password": false,
		"server.failover.key":                                false,
	} {
		one, two := mustRenderConfig(t, withKey(path, TextValue("one"))), mustRenderConfig(t, withKey(path, TextValue("two")))
		if changed := one.RedactedYAML != two.RedactedYAML; changed != wantChange || one.SHA256 == two.SHA256 {
			t.Errorf("%s: from\n%s\nto\n%s", path, one.RedactedYAML, two.RedactedYAML)
		}
	}
}

func TestWhatIsNoSecretStaysReadable(t *testing.T) {
	for path, text := range map[string]string{
		"policies.authorization[].obligation.redirect_url": "/eula?origin=%URL%&auth=%CREDATTR{name}%",
		"policies.authorization[].rule":                    `authLevel="2" and email = "a@example.com"`,
		"policies.rate_limiting[].rule":                    "capacity: 5",
		"policies.authorization[].paths[]":                 "/search?q=*",
		"advanced.configuration[].value[]":                 "yes",
		"services.kerberos.libdefaults.properties[].value": "3600",
		"resource_servers[].identity_headers.ltpa.key":     "@keyfile",
		"services.kerberos.keytab_spn":                     "HTTP/gateway@EXAMPLE.COM",
	} {
		if d := mustRenderConfig(t, withKey(path, TextValue(text))); !strings.Contains(d.RedactedYAML, text) {
			t.Errorf("%s is hidden in\n%s", text, d.RedactedYAML)
		}
	}
}

func TestANumberUnderAnEntryNamedLikeASecretIsHidden(t *testing.T) {
	d := mustRenderConfig(t, documentsOf("g",
		"version: 24.12\nadvanced: {configuration: [{stanza: a, entry: bind-pwd, operation: set, value: [734501]}]}"))
	if strings.Contains(d.RedactedYAML, "734501") {
		t.Errorf("the password shows in\n%s", d.RedactedYAML)
	}
}

func BenchmarkGatewayOf500Servers(b *testing.B) {
	var text strings.Builder
	text.WriteString("version: 24.12\nresource_servers:\n")
	for i := range 500 {
		fmt.Fprintf(&text,
			"- {path: /app%d, servers: [{host: app%[1]d, port: 443}], mutual_auth: {basic_auth: {username: a, password: $P}}}\n", i)
	}
	config := documentsOf("g", text.String())
	for b.Loop() {
		mustRenderConfig(b, config)
	}
}
