package stix_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/testsupport/readtest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

func TestSTIX1Markings(t *testing.T) {
	colour := func(name string) string {
		return `<Marking_Structure xsi:type="tlp:TLPMarkingStructureType" id="tlp:marking-1" color="` + name + `"/>`
	}
	for body, want := range map[string]tlp.Level{
		colour("WHITE") + anAddress + tag("Indicator", `negate="true"`, colour("red")) + colour("GREEN"): tlp.Red,

		colour("AMBER_STRICT"):               tlp.AmberStrict,
		colour("ORANGE"):                     tlp.Red,
		colour("NO_COLOR"):                   tlp.Unmarked,
		`<AIS:TLPMarking color="AMBER"/>`:    tlp.Amber,
		`<Marking_Structure color="GREEN"/>`: tlp.Green,
		`<Marking_Structure color="BLUE"/>`:  tlp.Unmarked,
		`<font color="RED"/>`:                tlp.Unmarked,

		tag("Title", "", "[TLP:RED] A campaign"):                              tlp.Red,
		tag("Description", "", "TLP:<b>AMBER</b>"):                            tlp.Amber,
		tag("Terms_Of_Use", "", "TLP\n<![CDATA[GREEN]]>"):                     tlp.Green,
		tag("Statement", "", "TLP CRIMSON"):                                   tlp.Red,
		`<!-- TLP:AMBER -->`:                                                  tlp.Amber,
		`<Marking_Structure marking_model_name="TLP:AMBER"/>`:                 tlp.Amber,
		`<Marking_Structure marking_model_name="TLP"/>`:                       tlp.Red,
		`<Marking_Structure xsi:type="t:TLPMarkingStructureType"/>`:           tlp.Red,
		`<Marking_Structure xsi:type="t:TLPMarkingStructureType" idref="m"/>`: tlp.Unmarked,

		tag("Marking_Structure", `marking_model_name="TLP"`, tag("Statement", "", "Green")): tlp.Green,

		tag("Statement", "", "tlp:amber+strict"):      tlp.AmberStrict,
		tag("Statement", "", "Copyright Red Team"):    tlp.Unmarked,
		tag("Journal_Entry", "", "MISP Tag: tlp:red"): tlp.Red,
	} {
		if got := readtest.Read(t, stixPackage(body)).TLP; got != want {
			t.Errorf("%s is %q, want %q", body, got, want)
		}
	}
	if got := readtest.Read(t, string(samples.Read(t, "stix1/ais-file-indicator.xml"))).TLP; got != tlp.White {
		t.Errorf("the AIS sample is %q", got)
	}
}

func TestSTIX2Markings(t *testing.T) {
	reference := func(id string) string { return `{"object_marking_refs": ["marking-definition--` + id + `"]}` }
	definition := func(body string) string {
		return `{"id": "marking-definition--1", ` + body + `, "type": "marking-definition"}`
	}
	for objects, want := range map[string]tlp.Level{
		reference("613f2e26-407d-48c7-9eca-b8e91df99dc9"): tlp.White,
		reference("34098fce-860f-48ae-8e50-ebd3cc5e41da"): tlp.Green,
		reference("F88D31F6-486F-44DA-B317-01333BDE0B82"): tlp.Amber,
		reference("5e57c739-391a-4eb3-b6be-7d15ca92d5ed"): tlp.Red,
		reference("94868c89-83c2-464b-929b-a1a8aa3c8487"): tlp.Clear,
		reference("bab4a63c-aed9-4cf5-a766-dfca5abac2bb"): tlp.Green,
		reference("55d920b0-5e8b-4f79-9ee9-91f868d9b421"): tlp.Amber,
		reference("939a9414-2ddd-4d32-a0cd-375ea402b003"): tlp.AmberStrict,
		reference("e828b379-4e03-4974-9ac4-e53a884c97c1"): tlp.Red,
		reference("00000000-0000-4000-8000-000000000000"): tlp.Red,

		`{"revoked": true, "granular_markings": [{"marking_ref": "marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed"}]},` +
			reference("613f2e26-407d-48c7-9eca-b8e91df99dc9"): tlp.Red,

		definition(`"definition_type": "tlp", "definition": {"tlp": "amber"}`):               tlp.Amber,
		definition(`"definition": {"tlp": "orange"}`):                                        tlp.Red,
		definition(`"extensions": {"extension-definition--2": {"tlp_2_0": "amber+strict"}}`): tlp.AmberStrict,
		definition(`"definition": {"statement": "From TLP:CLEAR sources, now TLP:AMBER."}`):  tlp.Amber,
		definition(`"definition": "amber", "definition_type": "TLP"`):                        tlp.Amber,
		definition(`"x_opencti_definition": "TLP:GREEN"`):                                    tlp.Green,
		definition(`"definition": "red", "definition_type": "x-severity"`):                   tlp.Unmarked,
		definition(`"name": "TLP:GREEN"`):                                                    tlp.Green,
		definition(`"definition": {"statement": "TLP:AMBER. Not for TLP:CLEAR lists."}`):     tlp.Amber,
		definition(`"definition": {"statement": "Copyright Red Team"}`):                      tlp.Unmarked,
		`{"labels": ["misp:to_ids", "tlp:amber"]}`:                                           tlp.Amber,
		`{"type": "report", "name": "Red teams", "labels": ["red"]}`:                         tlp.Unmarked,

		`{"type": "report", "name": "[TLP:RED] A campaign"}`: tlp.Red,
		`{"object_marking_refs": ["TLP:AMBER"]}`:             tlp.Amber,
		`{"granular_markings": [{"marking_ref": "red"}]}`:    tlp.Red,
		`{"x_acme_tags": [{"value": "tlp:green"}]}`:          tlp.Green,
		`{"x_tlp": {"level": "secret"}}`:                     tlp.Red,
		`{"x_acme_tlp": "purple"}`:                           tlp.Red,
		`{"tlp": {"colour": "amber"}}`:                       tlp.Amber,
		observable("url", "http://a.example/tlp-red"):        tlp.Unmarked,

		definition(`"definition_type": "tlp"`):                                           tlp.Red,
		definition(`"definition_type": "tlp", "definition": {"color": "green"}`):         tlp.Green,
		definition(`"definition_type": "TLP 2.0", "definition": {"level": 3}`):           tlp.Red,
		definition(`"definition": {"statement": "Traffic Light Protocol (TLP): AMBER"}`): tlp.Amber,
	} {
		if got := readtest.Read(t, bundle(objects)).TLP; got != want {
			t.Errorf("%s is %q, want %q", objects, got, want)
		}
	}
}

// markings gives the marking of each key, in the order of the file.
func markings(t *testing.T, text string) string {
	t.Helper()
	var levels []string
	for _, each := range readtest.Read(t, text).Records {
		levels = append(levels, each.TLP.String())
	}
	return strings.Join(levels, " ")
}

func TestEachValueHasItsOwnMarking(t *testing.T) {
	const (
		own       = `"object_marking_refs": ["marking-definition--1"]`
		green     = `"object_marking_refs": ["marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da"]`
		red       = `"labels": ["TLP:RED"]`
		amber     = `{"type": "marking-definition", "id": "marking-definition--1", "name": "TLP:AMBER"}`
		copyright = `{"type": "marking-definition", "id": "marking-definition--1", "definition": {"statement": "Copyright"}}`
	)
	first, second := indicatorOf(1, "a.example", green), indicatorOf(2, "b.example", own)
	handling := func(colour, path string) string {
		return tag("Handling", "", tag("Marking", "", tag("Controlled_Structure", "", path)+`<TLPMarking color="`+colour+`"/>`))
	}
	const itself = "../../../descendant-or-self::node() | ../../../descendant-or-self::node()/@*"
	greenIndicator := tag("Indicator", "", anAddress+handling("GREEN", itself))
	for name, test := range map[string]outcome{
		"defined later":         {bundle(join(first, second, amber)), "GREEN AMBER"},
		"defined earlier":       {bundle(join(amber, first, second)), "GREEN AMBER"},
		"undefined":             {bundle(join(first, second)), "GREEN RED"},
		"a copyright":           {bundle(join(second, copyright)), ""},
		"none of its own":       {bundle(join(first, aLink, `{"type": "malware", `+red+`}`)), "GREEN RED"},
		"through a report":      {bundle(join(first, `{"type": "report", "object_refs": ["indicator--1"], `+red+`}`)), "RED"},
		"through an indicator":  {bundle(join(first, aLink, basedOn(1, "url"), amber)), "GREEN GREEN"},
		"on the bundle":         {`{"type": "bundle", "objects": [` + first + `], "x_tlp": "amber"}`, "AMBER"},
		"STIX 1":                {stixPackage(greenIndicator + tag("Indicator", "", anotherAddress+handling("RED", itself))), "GREEN RED"},
		"STIX 1, reaching out":  {stixPackage(greenIndicator + tag("Indicator", "", anotherAddress+handling("RED", "//node()"))), "RED RED"},
		"STIX 1, in the header": {stixPackage(tag("STIX_Header", "", handling("AMBER", "//node()")) + greenIndicator), "AMBER"},
	} {
		if got := markings(t, test.text); got != test.want {
			t.Errorf("%s gives %q, want %q", name, got, test.want)
		}
	}
}
