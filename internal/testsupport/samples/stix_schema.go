package samples

import (
	"bytes"
	"path"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// stixSchemas loads the OASIS schemas from the samples. Those of the types that the samples lack match nothing.
type stixSchemas struct{ t testing.TB }

func (s stixSchemas) Load(url string) (any, error) {
	folder, name := path.Base(path.Dir(url)), path.Base(url)
	if folder != "common" && name != "indicator.json" && name != "vulnerability.json" {
		return false, nil
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(Read(s.t, path.Join("stix2-schema", folder, name))))
}

// STIXValidator checks JSON against one of the STIX 2.1 schemas, such as sdos/indicator.json.
func STIXValidator(t testing.TB, name string) func(text []byte) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(stixSchemas{t})
	schema, err := compiler.Compile("file:///schemas/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(value)
	}
}
