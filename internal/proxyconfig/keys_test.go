package proxyconfig

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"terraform-provider-threatintel/internal/testsupport/samples"
)

// schemaNode is a node of the proxy's own schema.
type schemaNode struct {
	Ref        string `yaml:"$ref"`
	Type       string
	Enum       []string
	Minimum    string
	Maximum    string
	Properties map[string]schemaNode
	Items      *schemaNode
	Examples   []yaml.Node `yaml:"x-examples"`
}

func readYAML[T any](t *testing.T, sample string) T {
	t.Helper()
	var value T
	if err := yaml.Unmarshal(samples.Read(t, sample), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// schemaKeys returns every node of the newest schema by its path, in which [] stands for the items of a list.
func schemaKeys(t *testing.T) map[string]schemaNode {
	t.Helper()
	keys := map[string]schemaNode{}
	var visit func(path string, node schemaNode)
	visit = func(path string, node schemaNode) {
		if file, name, isRef := strings.Cut(node.Ref, "#/"); isRef {
			node = readYAML[map[string]schemaNode](t, "proxy-schema/25.09/"+file)[name]
		}
		keys[path] = node
		if node.Items != nil {
			visit(path+"[]", *node.Items)
		}
		for name, child := range node.Properties {
			visit(path+"."+name, child)
		}
	}
	type specification struct {
		Components struct{ Schemas map[string]schemaNode }
	}
	for name, node := range readYAML[specification](t, "proxy-schema/25.09/openapi.yaml").Components.Schemas {
		visit(name, node)
	}
	return keys
}

// change is a row of the vendor's changes since that schema.
type change struct {
	release, path     string
	isNew, isRequired bool
	node              schemaNode
}

func laterChanges(t *testing.T) []change {
	t.Helper()
	var changes []change
	for _, line := range strings.Split(strings.TrimSpace(string(samples.Read(t, "proxy-schema/changes-to-26.06.tsv"))), "\n")[1:] {
		cells := append(strings.Split(line, "\t"), "")
		changes = append(changes, change{cells[0], cells[2], cells[1] == "added", cells[7] == "yes", schemaNode{
			Type: cells[3], Enum: strings.FieldsFunc(cells[4], func(r rune) bool { return r == '|' }), Minimum: cells[5], Maximum: cells[6],
		}})
	}
	return changes
}

// shapes returns every form of the key.
func (f Field) shapes() []Field {
	if f.otherShape == nil {
		return []Field{f}
	}
	return []Field{f, *f.otherShape}
}

// eachKey visits every shape of every key of the table, with since and until filled in from its parents.
func eachKey(parent Field, prefix string, visit func(path string, f Field)) {
	for _, key := range parent.Fields {
		for _, f := range key.shapes() {
			f.since, f.until = cmp.Or(f.since, parent.since, releases[0]), cmp.Or(f.until, parent.until)
			visit(prefix+f.Name, f)
			eachKey(f, prefix+f.Name+map[bool]string{true: "[].", false: "."}[f.isList()], visit)
		}
	}
}

func sameEntries(t *testing.T, table, vendor map[string]string) {
	t.Helper()
	all := maps.Clone(table)
	maps.Copy(all, vendor)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if table[path] != vendor[path] {
			t.Errorf("%s: the table has %q, the vendor %q", path, table[path], vendor[path])
		}
	}
	if len(vendor) < 450 {
		t.Errorf("only %d keys were compared", len(vendor))
	}
}

func TestTableHasTheSchemasTypesChoicesAndRanges(t *testing.T) {
	keys, vendor := schemaKeys(t), map[string]string{}
	released := keys["version"].Enum
	for _, c := range laterChanges(t) {
		keys[c.path], released = c.node, slices.Compact(append(released, c.release))
		// The changes do not say what a list holds, but name the keys of one that holds objects.
		if c.node.Type == "array" {
			keys[c.path+"[]"] = schemaNode{Type: "string"}
		}
		if i := strings.LastIndex(c.path, "[]."); i >= 0 {
			keys[c.path[:i+2]] = schemaNode{Type: "object"}
		}
	}
	for path, node := range keys {
		if strings.HasSuffix(path, "[]") {
			continue
		}
		item := keys[path+"[]"]
		choices := slices.Sorted(slices.Values(slices.Concat(node.Enum, item.Enum)))
		vendor[path] = strings.Join(strings.Fields(fmt.Sprint(node.Type, " ", item.Type, " ", choices, " ", node.Minimum, " ",
			node.Maximum)), " ")
	}
	// Where the table knowingly differs from the schema.
	maps.Copy(vendor, map[string]string{ //nolint:gosec // Paths of keys, not credentials.
		"version": "string []", // Its choices are the releases, and a newer one is allowed.
		"resource_servers[].identity_headers.jwt.claims[].text": "array string []", // The schema allows a list in x-oneOf.
		"policies.authorization[].obligation.oidc.max_age":      "number [] 0 unlimited",
		"services.credential[].port":                            "number [] 1 65535",
		"services.redis.collections[].servers[].port":           "number [] 1 65535",
	})
	for _, path := range []string{"identity.oidc[].scopes", "identity.ci_oidc.scopes"} {
		if !slices.Equal(keys[path+"[]"].Enum, standardScopes) {
			t.Errorf("%s lists %v", path, keys[path+"[]"].Enum)
		}
		vendor[path] = "array string []" // Working gateways ask for other scopes too.
	}
	if !slices.Equal(released, releases) {
		t.Errorf("the releases are %v", released)
	}

	table := map[string]string{}
	types := map[Type]string{
		TextType: "string", BoolType: "boolean", NumberType: "number", ObjectType: "object",
		TextListType: "array string", ObjectListType: "array object",
	}
	eachKey(documentKeys, "", func(path string, f Field) {
		// The vendor's samples still give oidc as one mapping, which the schema no longer shows.
		if _, seen := table[path]; seen || f.until != "" || strings.HasPrefix(path, "identity.oidc.") {
			return
		}
		table[path] = fmt.Sprint(types[f.Type], " ", slices.Sorted(slices.Values(f.choices)))
		if f.Type == NumberType {
			table[path] += strings.Replace(fmt.Sprintf(" %d %d", f.min, f.max), fmt.Sprint(int64(unlimited)), "unlimited", 1)
		}
	})
	sameEntries(t, table, vendor)
}

func TestTableHasEachKeysHistory(t *testing.T) {
	vendor := map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(samples.Read(t, "proxy-schema/key-history.tsv"))), "\n")[1:] {
		cells := append(strings.Split(line, "\t"), "")
		vendor[cells[0]] = cells[1] + " to " + cmp.Or(cells[2], "now")
	}
	isRequired := map[string]bool{}
	for _, c := range laterChanges(t) {
		if c.isNew {
			vendor[c.path], isRequired[c.path] = c.release+" to now", c.isRequired
		}
	}
	table, first, last := map[string]string{}, map[string]string{}, map[string]string{}
	eachKey(documentKeys, "", func(path string, f Field) {
		path = strings.Replace(path, "identity.oidc[]", "identity.oidc", 1)
		first[path], last[path] = min(cmp.Or(first[path], f.since), f.since), max(last[path], cmp.Or(f.until, "now"))
		table[path] = first[path] + " to " + last[path]
		if want, isNew := isRequired[path]; isNew && want != (f.presence == required) {
			t.Errorf("%s: required must be %v", path, want)
		}
	})
	sameEntries(t, table, vendor)
}

func TestKeysNamedLikeSecretsAreHidden(t *testing.T) {
	secretName := regexp.MustCompile(`(?:password|secret|token|\bkey|_key|keytab|certificates?|\btext|[^s]\[\]\.value|headers\[\]\.value)$`)
	eachKey(documentKeys, "", func(path string, f Field) {
		if secretName.MatchString(path) && f.Fields == nil && (f.secrecy == public || f.secrecy == address) {
			t.Errorf("%s would show in a plan", path)
		}
	})
}

func TestEveryArgumentIsDocumented(t *testing.T) {
	eachKey(arguments, "", func(path string, f Field) {
		if f.doc == "" {
			t.Errorf("%s has no entry in argumentDocs", path)
		}
	})
}

// Most examples are fragments, so they are given what they leave to the rest of a gateway. The others break the schema itself.
func TestSchemasExamplesPass(t *testing.T) {
	fragment := regexp.MustCompile(`\.(?:servers|discovery_endpoint|client_id) is required|names the undefined`)
	var count int
	var refused []string
	for _, node := range schemaKeys(t) {
		for _, example := range node.Examples {
			text, err := encodeYAML(&example)
			if err != nil {
				t.Fatal(err)
			}
			count++
			for _, p := range EvaluateConfig(documentsOf("example", "version: 25.09\n"+text), now).Problems.Errors() {
				if !fragment.MatchString(p.Summary()) {
					refused = append(refused, strings.Join(p.Path.keyNames(), "."))
				}
			}
		}
	}
	slices.Sort(refused)
	want := []string{
		"policies.http_transformations.response.attributes",          // gone after 23.10
		"resource_servers.forms_login.login_resources.fields.source", // "credential" is not among its choices
		"resource_servers.health.rule",                               // the schema has it under ping
		"server.session.redis.default_collection",                    // moved to services after 21.09
		"server.session.redis.key_prefix",
	}
	if !slices.Equal(refused, want) || count < 70 {
		t.Errorf("of %d examples, refused %q, want %q", count, refused, want)
	}
}
