package datasources_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-threatintel/internal/provider"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

// dataSourceSchemas fails the test unless the framework finds every schema valid.
func dataSourceSchemas(t *testing.T) map[string]*tfprotov6.Schema {
	t.Helper()
	server := providerserver.NewProtocol6(provider.New("test")())()
	answer, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range answer.Diagnostics {
		t.Errorf("%s: %s", d.Summary, d.Detail)
	}
	if len(answer.DataSourceSchemas) == 0 {
		t.Fatal("no data sources")
	}
	return answer.DataSourceSchemas
}

func TestEveryAttributeIsDescribed(t *testing.T) {
	var check func(at, description string, attributes []*tfprotov6.SchemaAttribute)
	check = func(at, description string, attributes []*tfprotov6.SchemaAttribute) {
		if len(strings.Fields(description)) < 3 || !strings.HasSuffix(description, ".") {
			t.Errorf("%s has the description %q; write a sentence", at, description)
		}
		for _, attribute := range attributes {
			var nested []*tfprotov6.SchemaAttribute
			if attribute.NestedType != nil {
				nested = attribute.NestedType.Attributes
			}
			check(at+"."+attribute.Name, attribute.Description, nested)
		}
	}
	for name, schema := range dataSourceSchemas(t) {
		check(name, schema.Block.Description, schema.Block.Attributes)
	}
}

func TestPagesSayWhatIsOutsideTheSpecification(t *testing.T) {
	schemas := dataSourceSchemas(t)
	for _, name := range strings.Fields(`url_report url_malware url_history url_feed dns whois vulnerability vulnerabilities signatures
		protection_feed report stix_export tags extensions usage user version`) {
		if !strings.Contains(schemas["threatintel_"+name].Block.Description, "outside the specification") {
			t.Errorf("the page of %s does not say so", name)
		}
	}
}

const specificationFile = "../spec/threat-intelligence-api.md"

func TestEndpointsGuideIsComplete(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path) //nolint:gosec // The project's own files.
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	guide := read(filepath.Join(samples.Root(t), "templates", "guides", "endpoints.md.tmpl"))
	for name := range dataSourceSchemas(t) {
		if !strings.Contains(guide, "`"+name+"`") {
			t.Errorf("the guide lacks %s", name)
		}
	}

	areas := regexp.MustCompile(`(?m)^- Functional areas: (.*)\.$`).FindStringSubmatch(read(samples.Path(t, specificationFile)))
	for _, area := range regexp.MustCompile(`( \(\w+\))?(,? and |, )`).Split(areas[1], -1) {
		if !strings.Contains(guide, area) {
			t.Errorf("the guide lacks the area %s", area)
		}
	}

	placeholder := regexp.MustCompile(`\{\w+\}`)
	specification := placeholder.ReplaceAllString(read(samples.Path(t, specificationFile)), "{}")
	endpoints := regexp.MustCompile(`(?m)^\| (GET|PUT|POST|DELETE) \| (/\S*) \|`).FindAllStringSubmatch(specification, -1)
	if len(endpoints) == 0 {
		t.Fatal("the specification lists no endpoints")
	}
	for _, endpoint := range endpoints {
		if row := "`" + endpoint[1] + " " + endpoint[2] + "`"; !strings.Contains(placeholder.ReplaceAllString(guide, "{}"), row) {
			t.Errorf("the guide lacks %s", row)
		}
	}
}
