package resources_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const (
	private = sandbox.PrivateCollection
	second  = sandbox.SecondPrivateCollection
	public  = sandbox.PublicCollection
	green   = sandbox.GreenCollection
	missing = "00000000000000000000000000000000"

	reportsAddress = "threatintel_collection_reports.test"
	stixAddress    = "threatintel_collection_stix.test"
	linkAddress    = "threatintel_collection_link.test"
)

func block(kind, name, id string, lines ...string) string {
	return fmt.Sprintf("resource \"threatintel_collection_%s\" %q {\n  collection_id = %q\n  %s\n}\n", kind, name, id,
		strings.Join(lines, "\n  "))
}

func reports(id string, lines ...string) string { return block("reports", "test", id, lines...) }
func upload(id string, lines ...string) string  { return block("stix", "test", id, lines...) }

func link(from, to string) string {
	return block("link", "test", from, fmt.Sprintf("linked_collection_id = %q", to))
}

// stixPackage is a STIX 1.2 package of addresses, marked if color is not empty.
func stixPackage(color string, addresses ...string) string {
	marking := ""
	if color != "" {
		marking = `<stix:STIX_Header><stix:Handling><marking:Marking>
<marking:Marking_Structure xsi:type="tlp:TLPMarkingStructureType" color="` + color + `"/>
</marking:Marking></stix:Handling></stix:STIX_Header>`
	}
	return `<stix:STIX_Package version="1.2" xmlns:stix="http://stix.mitre.org/stix-1" xmlns:cybox="http://cybox.mitre.org/cybox-2"
 xmlns:marking="http://data-marking.mitre.org/Marking-1" xmlns:tlp="http://data-marking.mitre.org/extensions/MarkingStructure#TLP-1"
 xmlns:a="http://cybox.mitre.org/objects#AddressObject-2" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
` + marking + `
<stix:Observables><cybox:Observable><cybox:Object><cybox:Properties xsi:type="a:AddressObjectType" category="ipv4-addr">
<a:Address_Value>` + strings.Join(addresses, "##comma##") + `</a:Address_Value>
</cybox:Properties></cybox:Object></cybox:Observable></stix:Observables>
</stix:STIX_Package>
`
}

const stix2Bundle = `{"type": "bundle", "id": "bundle--00000000-0000-4000-8000-000000000001", "objects": [
 {"type": "ipv4-addr", "spec_version": "2.1", "id": "ipv4-addr--00000000-0000-4000-8000-000000000002", "value": "192.0.2.7"}]}`

func addressList(count int) string { return strings.Join(sandbox.Addresses("198.18.0.1", count), "\n") }

// written returns every key write that a collection accepted, sorted, with repeats.
func written(s *acctest.Service, id string) []string {
	var values []string
	for _, key := range s.Keys(id) {
		values = append(values, key.Value)
	}
	slices.Sort(values)
	return values
}

func wantWritten(t *testing.T, s *acctest.Service, id string, values ...string) {
	t.Helper()
	if got := written(s, id); !slices.Equal(got, slices.Sorted(slices.Values(values))) {
		t.Errorf("the service was sent %d keys, want %d, each once:\n%.400q\n%.400q", len(got), len(values), strings.Join(got, " "),
			strings.Join(values, " "))
	}
}

func wantCount(t *testing.T, what string, got, want int) {
	t.Helper()
	if got != want {
		t.Errorf("%d %s, want %d", got, what, want)
	}
}

func wantNoWrites(t *testing.T, s *acctest.Service) {
	t.Helper()
	for _, r := range s.Requests() {
		if r.Method != http.MethodGet {
			t.Errorf("unexpected write: %s %s", r.Method, r.Path)
		}
	}
}

// then runs assertions on the service after a step's apply.
func then(assert func()) resource.TestCheckFunc {
	return func(*terraform.State) error {
		assert()
		return nil
	}
}
