package proxyconfig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"terraform-provider-threatintel/internal/testsupport/samples"
)

const soundGateway = `version: 24.12
identity:
  oauth:
    - name: api
      introspection_endpoint: $URL
      client_secret: hunter2
resource_servers:
  - path: /app
    servers:
      - host: app
        port: 8080
    identity:
      oauth: api
authorization:
  rules:
    - name: admins
      rule: any groups = "admin"
policies:
  authorization:
    - name: admins
      paths: [/app/admin/*]
      action: permit
    - name: rest
      paths: ["*"]
      rule: anyauth
      action: deny
`

// documentsOf takes names and texts in turn.
func documentsOf(namesAndTexts ...string) Value {
	documents := ObjectValue(map[string]Value{})
	for pair := range slices.Chunk(namesAndTexts, 2) {
		documents.Fields[pair[0]] = TextValue(pair[1])
	}
	return ObjectValue(map[string]Value{documentsArgument: documents})
}

// withArguments adds arguments, written as the inside of a YAML flow mapping.
func withArguments(t failer, config Value, arguments string) Value {
	t.Helper()
	for name, value := range configOf(t, arguments).Fields {
		config.Fields[name] = value
	}
	return config
}

func mustRenderConfig(t failer, config Value) *Document {
	t.Helper()
	outcome := EvaluateConfig(config, now)
	if outcome.Document == nil {
		t.Fatalf("no document: %v", outcome.Problems)
	}
	return outcome.Document
}

func TestDocumentsMustAgree(t *testing.T) {
	const app = "resource_servers: [{path: /app, servers: [{host: a}]}]"
	config := withArguments(t,
		documentsOf("a", "version: 23.10\nserver: {}\n"+app, "b", "version: 24.03\nserver: {}\n"+app, "c", "a: b: c"),
		"config_version: '23.10', config: {version: 23.1, server: {htp2: true}, logging: null}")
	expectProblems(t, EvaluateConfig(config, now).Problems,
		"error: b, line 1: version is 24.03, but config_version is 23.10",
		"error: b, line 2: server repeats a, line 2",
		"error: b, line 3: resource_servers[0].path repeats the path of a, line 3",
		"error: c, line 1 cannot be read",
		"error: config.version is not of the form", "error: config.server repeats a, line 2", "error: config.server.htp2 is not a key")
	expectProblems(t, EvaluateConfig(documentsOf("a", app), now).Problems, "error: config_version is required")
	expectProblems(t, EvaluateConfig(configOf(t, "config_version: '23.10'"), now).Problems, "error: documents or config is required")
	expectProblems(t, EvaluateConfig(configOf(t, "config: hunter2"), now).Problems, "error: config is not an object")
}

func TestAllowUnknownKeys(t *testing.T) {
	const text = "version: 24.12\nserver: {new: {a: [$B, hunter2]}, newer: 1}\nresource_servers: [{path: /a, servers: [{host: a}], x: 1}]\n"
	allow := func(paths string) Value {
		return withArguments(t, documentsOf("g", text), "allow_unknown_keys: ["+paths+"]")
	}
	expectProblems(t, EvaluateConfig(allow("server.new, 'resource_servers[].x', 'a..b'"), now).Problems,
		"error: g, line 2: server.newer is not a key", "error: allow_unknown_keys[2] is not the path")
	d := mustRenderConfig(t, allow("server.new, server.newer, resource_servers.x"))
	if !strings.Contains(d.YAML, "hunter2") || !strings.Contains(d.RedactedYAML, "new: (sensitive)") ||
		!slices.Equal(d.Env, []string{"B"}) {
		t.Errorf("got %+v", d)
	}
	twice := withArguments(t, documentsOf("a", "version: 24.12\nx: 1", "b", "x: 2"), "allow_unknown_keys: [x]")
	expectProblems(t, EvaluateConfig(twice, now).Problems, "error: b, line 1: x repeats a, line 2", "warning: b has no version")
}

// eachVariant yields value with each of its parts, in turn, replaced.
func eachVariant(value, replacement Value, yield func(Value)) {
	yield(replacement)
	for i, item := range value.Items {
		eachVariant(item, replacement, func(v Value) {
			changed := ListValue(slices.Clone(value.Items)...)
			changed.Items[i] = v
			yield(changed)
		})
	}
	for name, field := range value.Fields {
		eachVariant(field, replacement, func(v Value) {
			changed := withoutKeys(value)
			changed.Fields[name] = v
			yield(changed)
		})
	}
}

func soundConfig(t *testing.T) Value {
	t.Helper()
	parsed, err := parseText(soundGateway)
	if err != nil {
		t.Fatal(err)
	}
	config := configOf(t, "config_version: '24.12', documents: {a: 'server: {http2: true}'}, allow_unknown_keys: [a]")
	config.Fields[configArgument] = valueOf(parsed.expanded)
	return config
}

func TestUnknownValuesAtAnyDepthAreNeitherRenderedNorFaulted(t *testing.T) {
	config := soundConfig(t)
	mustRenderConfig(t, config)
	eachVariant(config, Value{Kind: Unknown}, func(variant Value) {
		if outcome := EvaluateConfig(variant, now); len(outcome.Problems) > 0 || outcome.Document != nil {
			t.Errorf("%+v gives %v", variant, outcome.Problems)
		}
	})
	beside := configOf(t,
		"config_version: '24.12', documents: {a: UNKNOWN}, config: {server: {http2: UNKNOWN, worker_threads: 0, x: UNKNOWN}}")
	expectProblems(t, EvaluateConfig(beside, now).Problems, "error: config.server.worker_threads is out of range",
		"error: config.server.x is not")
}

func TestAValueOfTheWrongShapeAnywhereIsRefused(t *testing.T) {
	sound := soundConfig(t)
	eachVariant(sound.Get(configArgument), ListValue(ListValue(TextValue("hunter2"))), func(variant Value) {
		config := withoutKeys(sound)
		config.Fields[configArgument] = variant
		if outcome := EvaluateConfig(config, now); outcome.Document != nil || strings.Contains(fmt.Sprint(outcome.Problems), "hunter2") {
			t.Errorf("%+v gives %v", variant, outcome.Problems)
		}
	})
}

func TestLimits(t *testing.T) {
	deep := TextValue("a")
	for range maxDepth + 1 {
		deep = ObjectValue(map[string]Value{"a": deep})
	}
	expectProblems(t, EvaluateConfig(ObjectValue(map[string]Value{configArgument: deep}), now).Problems, "error: config is too large")
	expectProblems(t, EvaluateConfig(documentsOf("g", strings.Repeat("#", MaxDocumentBytes+1)), now).Problems, "error: g cannot be read")
	many := "version: 24.12\nresource_servers:\n" + strings.Repeat("- {a: 1}\n", maxProblems)
	if problems := EvaluateConfig(documentsOf("g", many), now).Problems; len(problems) != maxProblems {
		t.Errorf("%d problems are reported", len(problems))
	}
}

func TestPublicGatewaysPassAndKeepTheirData(t *testing.T) {
	folders, _ := filepath.Glob(samples.Path(t, "proxy-folders/*"))
	singles, _ := filepath.Glob(samples.Path(t, "proxy-configs/*"))
	if len(folders) == 0 || len(singles) == 0 {
		t.Fatal("no samples")
	}
	for _, gateway := range slices.Concat(folders, singles) {
		files, _ := filepath.Glob(filepath.Join(gateway, "*"))
		if files == nil {
			files = []string{gateway}
		}
		config, want := documentsOf(), map[string]any{}
		for _, file := range files {
			text, err := os.ReadFile(file) //nolint:gosec // A sample.
			earlier, _ := want["resource_servers"].([]any)
			delete(want, "resource_servers")
			if err != nil || yaml.Unmarshal(text, &want) != nil {
				t.Fatal(file, err)
			}
			if own, _ := want["resource_servers"].([]any); len(earlier)+len(own) > 0 {
				want["resource_servers"] = append(earlier, own...)
			}
			config.Get(documentsArgument).Fields[file] = TextValue(string(text))
		}
		if want["version"] == nil {
			want["version"], config.Fields["config_version"] = "25.09", TextValue("25.09")
		} else if problems := EvaluateConfig(config, now).Problems; len(problems) > 0 {
			t.Errorf("%s: %v", gateway, problems)
		}
		want["version"] = fmt.Sprint(want["version"])
		d := mustRenderConfig(t, config)
		var fromYAML map[string]any
		if err := yaml.Unmarshal([]byte(d.YAML), &fromYAML); err != nil || !reflect.DeepEqual(fromYAML, want) ||
			!json.Valid([]byte(d.JSON)) {
			t.Errorf("%s renders as\n%s", gateway, d.YAML)
		}
	}
}
