package faulttest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/gocty"
)

// block is a resource or a data source of an example.
type block struct {
	isData     bool
	kind, name string
	arguments  hclsyntax.Attributes
}

func (b block) address() string { return b.kind + "." + b.name }

// example is the blocks of a file, up to the last one of the type that it shows.
type example struct {
	dir    string
	blocks []block
}

func loadExample(t *testing.T, file, kind string) example {
	t.Helper()
	source, err := os.ReadFile(file) //nolint:gosec // The project's own example.
	must(t, err)
	parsed, problems := hclsyntax.ParseConfig(source, file, hcl.InitialPos)
	body, ok := parsed.Body.(*hclsyntax.Body)
	if problems.HasErrors() || !ok {
		t.Fatal(problems)
	}
	e, needed := example{dir: filepath.Dir(file)}, 0
	for _, b := range body.Blocks {
		if (b.Type == "data" || b.Type == "resource") && strings.HasPrefix(b.Labels[0], "threatintel_") {
			e.blocks = append(e.blocks, block{b.Type == "data", b.Labels[0], b.Labels[1], b.Body.Attributes})
			if b.Labels[0] == kind {
				needed = len(e.blocks)
			}
		}
	}
	if e.blocks = e.blocks[:needed]; needed == 0 {
		t.Fatalf("%s has no block of %s", file, kind)
	}
	return e
}

// config evaluates a block's arguments. They may be literals, or use paths, the blocks above and the functions below.
func (w *workspace) config(b block, objectType cty.Type) (cty.Value, error) {
	data := map[string]cty.Value{}
	scope := map[string]cty.Value{
		"path": cty.ObjectVal(map[string]cty.Value{"module": cty.StringVal(w.dir), "root": cty.StringVal(w.scratch)}),
		"var":  cty.ObjectVal(map[string]cty.Value{"idp_url": cty.StringVal(w.service.IDPURL)}),
	}
	for _, other := range w.blocks {
		if known, ok := w.state[other.address()]; ok && other.isData {
			data[other.kind] = withAttribute(data[other.kind], other.name, known.value)
		} else if ok {
			scope[other.kind] = withAttribute(scope[other.kind], other.name, known.value)
		}
	}
	scope["data"] = cty.ObjectVal(data)

	values := map[string]cty.Value{}
	for name, argument := range b.arguments {
		value, problems := argument.Expr.Value(&hcl.EvalContext{Variables: scope, Functions: functions})
		if problems.HasErrors() {
			return cty.NilVal, problems
		}
		values[name] = value
	}
	values["deletion_protection"] = cty.False // so that destroy is tried too
	return objectOf(w.t, objectType, values), nil
}

var functions = map[string]function.Function{
	"can":    tryfunc.CanFunc,
	"concat": stdlib.ConcatFunc,
	"regex":  stdlib.RegexFunc,
	"fileset": function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}},
		Type:   function.StaticReturnType(cty.List(cty.String)),
		Impl: func(arguments []cty.Value, listType cty.Type) (cty.Value, error) {
			names, err := fs.Glob(os.DirFS(arguments[0].AsString()), arguments[1].AsString())
			if err != nil {
				return cty.NilVal, err
			}
			return gocty.ToCtyValue(names, listType)
		},
	}),
}

func withAttribute(object cty.Value, name string, value cty.Value) cty.Value {
	attributes := map[string]cty.Value{name: value}
	if !object.IsNull() {
		for other, kept := range object.AsValueMap() {
			attributes[other] = kept
		}
	}
	return cty.ObjectVal(attributes)
}

// objectOf takes the values that the type has a place for, and leaves its other attributes null.
func objectOf(t *testing.T, objectType cty.Type, values map[string]cty.Value) cty.Value {
	t.Helper()
	attributes := map[string]cty.Value{}
	for name, attributeType := range objectType.AttributeTypes() {
		attributes[name] = cty.NullVal(attributeType)
		if value, given := values[name]; given {
			var err error
			attributes[name], err = convert.Convert(value, attributeType)
			must(t, err)
		}
	}
	return cty.ObjectVal(attributes)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
