package stix_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/testsupport/readtest"
)

func jsonPackage(members string) string {
	return `{"version": "1.1.1", "stix_header": {}, ` + members + `}`
}

func objectOf(kind, members string) string {
	return fmt.Sprintf(`{"object": {"properties": {%s, "xsi:type": "%sObjectType"}}}`, members, kind)
}

func flagged(domain, confidence string) string {
	return fmt.Sprintf(`{"observable": %s, "confidence": {"value": %q, "description": "From MISP's IDS flag"}}`,
		objectOf("DomainName", `"value": "`+domain+`"`), confidence)
}

const emptyMD5 = "d41d8cd98f00b204e9800998ecf8427e"

var (
	relatedLink = `"incidents": [{"related_observables": {"observables": [{"observable": ` +
		objectOf("URI", `"type": "URL", "value": "http://c.example/x"`) + `, "relationship": %q}]}}]`

	jsonPackages = map[string]outcome{
		"every type": {
			`"observables": {"observables": [` + join(
				objectOf("Address", `"address_value": {"value": ["192.0.2.1", "192.0.2.2"], "condition": "Equals"}`),
				objectOf("URI", `"value": {"value": "http://a.example/x"}`), objectOf("Hostname", `"hostname_value": "b.example"`),
				objectOf("File", `"file_name": "a.zip", "hashes": [{"simple_hash_value": "`+emptyMD5+`", "type": "MD5"}]`),
			) + `]}, "exploit_targets": [{"vulnerabilities": [{"cve_id": "CVE-2099-0001"}]}]`,
			"192.0.2.1 192.0.2.2 b.example http://a.example/x MD5:" + emptyMD5 + " CVE-2099-0001",
		},
		"other kinds": {
			`"observables": {"observables": [` + join(objectOf("Mutex", `"name": "a.example"`),
				objectOf("DomainName", `"value": {"value": "b.example", "condition": "Contains"}`),
				objectOf("File", `"hashes": [{"simple_hash_value": "`+emptyMD5+`", "type": {"value": "imphash"}}]`)) + `]}`,
			"unsupported(a.example) doubtful(b.example) unsupported(" + emptyMD5 + ")",
		},
		"benign, negated and expired": {
			`"indicators": [{"indicator_types": [{"value": "Benign"}],
			"observable": ` + objectOf("DomainName", `"value": "a.example"`) + `},
			{"negate": true, "observable": ` + objectOf("DomainName", `"value": "b.example"`) + `},
			{"valid_time_positions": [{"end_time": "2020-01-01"}], "observable": ` + objectOf("DomainName", `"value": "c.example"`) + `}]`,
			"benign(a.example) expired(c.example)",
		},
		"a reference": {fmt.Sprintf(relatedLink, "External analysis"), "reference(http://c.example/x)"},
		"to_ids": {
			`"indicators": [` + join(flagged("a.example", "High"), flagged("b.example", "None")) + `], ` +
				fmt.Sprintf(relatedLink, "Other"),
			"a.example not_for_detection(b.example) not_for_detection(http://c.example/x)",
		},
		"to_ids unused": {
			`"indicators": [` + flagged("b.example", "None") + `], ` + fmt.Sprintf(relatedLink, "Other"),
			"unflagged(b.example) unflagged(http://c.example/x)",
		},
	}
)

func TestPackageAsJSON(t *testing.T) { checkOutcomes(t, jsonPackage, jsonPackages) }

func TestMarkingsOfAPackageAsJSON(t *testing.T) {
	for structure, want := range map[string]tlp.Level{
		`{"color": "AMBER", "xsi:type": "tlpMarking:TLPMarkingStructureType"}`: tlp.Amber,
		`{"xsi:type": "tlpMarking:TLPMarkingStructureType"}`:                   tlp.Red,
		`{"terms_of_use": "TLP - GREEN"}`:                                      tlp.Green,
		`{"statement": "Copyright"}`:                                           tlp.Unmarked,
	} {
		text := jsonPackage(`"handling": [{"marking_structures": [` + structure + `]}]`)
		if got := mustParse(t, text); got.TLP != want || got.Version != "1.1.1" || !stix.Recognise([]byte(text)) {
			t.Errorf("%s gives %q and version %q, want %q", structure, got.TLP, got.Version, want)
		}
	}
}

func FuzzPackageJSON(f *testing.F) {
	for _, test := range jsonPackages {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, members string) {
		text := jsonPackage(strings.ToValidUTF8(members, ""))
		if document, err := parseText(text); err == nil {
			readtest.CheckSound(t, text, document)
		}
	})
}
