package proxyconfig

import (
	"cmp"
	"flag"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"terraform-provider-threatintel/internal/testsupport/samples"
)

// checkSeeded runs the same cases each time, unless -rapid.seed asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// schemas holds the proxy's own schemas by path, such as 25.09/oauth.
type schemas map[string]*jsonschema.Schema

func loadSchemas(t *testing.T) schemas {
	t.Helper()
	loaded := schemas{}
	for _, version := range []string{"20.09", "25.09"} {
		for _, method := range methodKeys {
			name := version + "/" + method
			var file map[string]map[string]any
			if err := yaml.Unmarshal(samples.Read(t, "proxy-schema/"+name+".yaml"), &file); err != nil {
				t.Fatal(err)
			}
			compiler := jsonschema.NewCompiler()
			if err := compiler.AddResource(name, tighten(file[method])); err != nil {
				t.Fatal(err)
			}
			loaded[name] = compiler.MustCompile(name)
		}
	}
	return loaded
}

// tighten refuses keys that the schema does not list and enforces the vendor's x-openapi-required.
func tighten(schema map[string]any) map[string]any {
	if properties, ok := schema["properties"].(map[string]any); ok {
		schema["additionalProperties"] = false
		for _, property := range properties {
			nested, _ := property.(map[string]any)
			tighten(nested)
		}
	}
	if items, ok := schema["items"].(map[string]any); ok {
		tighten(items)
	}
	if required, ok := schema["x-openapi-required"]; ok {
		schema["required"] = required
	}
	return schema
}

func (s schemas) validate(t failer, document map[string]any) {
	t.Helper()
	version, _ := document["version"].(string)
	folder := map[bool]string{true: "20.09/", false: "25.09/"}[version == "20.09"]
	identity, _ := document["identity"].(map[string]any)
	for method, data := range identity {
		list, isList := data.([]any)
		if !isList {
			list = []any{data}
		}
		for _, item := range list {
			// Stand-ins for the keys that the newest schema requires and these documents need not have.
			checked := map[string]any{}
			object, _ := item.(map[string]any)
			if flow, _ := object["response_type"].(string); strings.HasPrefix(flow, "id_token") {
				checked["client_secret"] = ""
			}
			if method == "oauth" && version < versionProviders {
				checked["attributes"] = []any{}
			}
			maps.Copy(checked, object)
			if err := s[folder+method].Validate(checked); err != nil {
				t.Fatalf("%v", err)
			}
		}
	}
}

// generator draws configurations from the field declarations, most of which are accepted.
type generator struct {
	texts map[string]*rapid.Generator[string]
}

func newGenerator(t *testing.T) generator {
	t.Helper()
	pem := certificatePEM(t, now)
	free := rapid.OneOf(rapid.SampledFrom(trickyTexts), rapid.StringN(1, 12, -1))
	printable := free.Filter(func(s string) bool { return !hasControl(s) })
	oneOf := func(texts ...string) *rapid.Generator[string] { return rapid.SampledFrom(texts) }
	url := oneOf("$URL", "https://id.example.com/a?b=c#d", "http://[2001:db8::1]:8080/")
	rule := rapid.Map(printable, func(s string) string { return "-a" + s + "z" })
	return generator{texts: map[string]*rapid.Generator[string]{
		"config_version": oneOf("20.09", "21.02", "23.10", "24.03", "25.09"), "token_type_hint": free,
		"name": printable, "client_id": printable, "client_secret": printable, "value": printable, "allowed_query_args": free,
		"client_secret_ref": oneOf("$S", "@s", "secret:a/b"), "client_id_hdr": oneOf("X-Id", "on"),
		"introspection_endpoint": url, "discovery_endpoint": url, "proxy": url,
		"attributes": rule, "bearer_token_attrs": rule, "id_token_attrs": rule,
		"certificate":     oneOf("@ca.pem", pem, strings.TrimSpace(pem), strings.ReplaceAll(pem, "\n", "\r\n")),
		"mapped_identity": oneOf("{sub}", "{iss}/{sub}", "no"), "redirect_uri_host": oneOf("app.example.com:443", "192.0.2.1", "$HOST"),
		"scopes": oneOf(standardScopes...),
	}}
}

func (g generator) object(t *rapid.T, fields []Field) Value {
	object := ObjectValue(map[string]Value{})
	for _, f := range fields {
		drawable := g.texts[f.Name] != nil || f.choices != nil || f.Fields != nil || f.Type == BoolType && !f.notRendered
		if drawable && (f.presence == required || f.Name == "value" || rapid.Bool().Draw(t, "set "+f.Name)) {
			object.Fields[f.Name] = g.value(t, f)
		}
	}
	return object
}

func (g generator) value(t *rapid.T, f Field) Value {
	switch {
	case f.Type == BoolType:
		return BoolValue(rapid.Bool().Draw(t, f.Name))
	case f.Type == ObjectType:
		return g.object(t, f.Fields)
	case f.Type != TextType:
		f.Type = map[Type]Type{TextListType: TextType, ObjectListType: ObjectType}[f.Type]
		list := ListValue()
		for range rapid.IntRange(1, 2).Draw(t, "length") {
			list.Items = append(list.Items, g.value(t, f))
		}
		return list
	case f.choices != nil:
		return TextValue(rapid.SampledFrom(f.choices).Draw(t, f.Name))
	default:
		return TextValue(g.texts[f.Name].Draw(t, f.Name))
	}
}

// accepted draws a configuration and drops whatever the checks refuse, so that they alone decide what is valid.
func (g generator) accepted(t *rapid.T) Value {
	config := g.object(t, arguments.Fields)
	for errs := evaluate(config).Problems.Errors(); len(errs) > 0; errs = evaluate(config).Problems.Errors() {
		path := errs[0].Path
		parent := config
		for _, step := range path[:len(path)-1] {
			if step.IsIndex {
				parent = parent.Items[step.Index]
			} else {
				parent = parent.Get(step.Name)
			}
		}
		switch name := path[len(path)-1].Name; {
		case name == "client_secret" && !parent.Get(name).isSet():
			parent.Fields[name] = TextValue("s")
		case name == "name" && len(path) == 5:
			parent.Fields[name] = TextValue("X-Header")
		case parent.Get(name).isSet():
			delete(parent.Fields, name)
		default:
			t.Skip("cannot be mended by dropping a key")
		}
	}
	return config
}

// dataOf is the data that a value must read back as.
func dataOf(value Value, version string) any {
	switch value.Kind {
	case Object:
		object := map[string]any{}
		for name, field := range value.Fields {
			object[strings.TrimSuffix(strings.TrimSuffix(name, "_ref"), "_providers")] = dataOf(field, version)
		}
		if object["introspection_endpoint"] != nil && object["attributes"] == nil && slices.Contains([]string{"24.03", "25.09"}, version) {
			object["attributes"] = []any{"+*"}
		}
		return object
	case List:
		var list []any
		for _, item := range value.Items {
			list = append(list, dataOf(item, version))
		}
		return list
	case Bool:
		return value.Bool
	default:
		return value.Text
	}
}

func TestAcceptedConfigurationsPassTheSchemaAndReadBack(t *testing.T) {
	proxySchemas, g := loadSchemas(t), newGenerator(t)
	checkSeeded(t, func(t *rapid.T) {
		config := g.accepted(t)
		d := mustRender(t, config)
		if again := mustRender(t, config); !reflect.DeepEqual(again, d) {
			t.Fatalf("a second rendering differs")
		}
		got := readBack(t, d)
		proxySchemas.validate(t, got)

		version := config.Get("config_version").Text
		delete(config.Fields, "config_version")
		if want := dataOf(config, version); !reflect.DeepEqual(got["identity"], want) || cmp.Or(got["version"], "") != any(version) {
			t.Fatalf("got %#v, want %#v", got, want)
		}

		imported, _ := mustImport(t, d.YAML)
		supplySecrets(t, imported, d.YAML)
		imported.Fields["base_yaml"] = TextValue(d.YAML)
		if back := mustRender(t, imported); !reflect.DeepEqual(readBack(t, back), got) {
			t.Fatalf("imported, and with itself as the base, it gives\n%s\nnot\n%s", back.YAML, d.YAML)
		}
	})
}
