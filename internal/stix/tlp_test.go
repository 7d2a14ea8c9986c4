package stix

import (
	"testing"

	"terraform-provider-threatintel/internal/shareddata"
)

func TestParseTLP(t *testing.T) {
	for name, want := range map[string]TLP{
		"TLP_WHITE": White, "tlp:clear": Clear, " green ": Green, "TLP Amber": Amber, "TLP:AMBER+STRICT": AmberStrict, "TLP_AMBER_STRICT": AmberStrict,
		"RED": Red, "": Unmarked, "TLP_NOT_SPECIFIED": Unmarked, "NO_COLOR": Unmarked,
	} {
		if got, ok := ParseTLP(name); got != want || ok != (want != Unmarked) {
			t.Errorf("ParseTLP(%q) = %v, %v", name, got, ok)
		}
	}
}

func TestTLPOrder(t *testing.T) {
	levels := map[TLP]int{Unmarked: 0, White: 1, Clear: 1, Green: 2, Amber: 3, AmberStrict: 4, Red: 5}
	for a, level := range levels {
		if a.Restricted() != (level > 1) {
			t.Errorf("%v.Restricted() is wrong", a)
		}
		for b, other := range levels {
			if a.Above(b) != (level > other) {
				t.Errorf("%v.Above(%v) is wrong", a, b)
			}
		}
	}
}

func TestSTIX1Markings(t *testing.T) {
	colour := func(name string) string {
		return `<Marking_Structure xsi:type="t:TLPMarkingStructureType" color="` + name + `"/>`
	}
	for body, want := range map[string]TLP{
		colour("WHITE") + anAddress + tag("Indicator", `negate="true"`, colour("red")) + colour("GREEN"): Red,

		colour("AMBER_STRICT"):                        AmberStrict,
		colour("ORANGE"):                              Red,
		colour("NO_COLOR"):                            Unmarked,
		`<AIS:TLPMarking color="AMBER"/>`:             Amber,
		`<Marking_Structure color="GREEN"/>`:          Green,
		`<Marking_Structure color="BLUE"/>`:           Unmarked,
		`<font color="RED"/><Title>TLP:RED</Title>`:   Unmarked,
		tag("Statement", "", "tlp:amber+strict"):      AmberStrict,
		tag("Statement", "", "Copyright Red Team"):    Unmarked,
		tag("Journal_Entry", "", "MISP Tag: tlp:red"): Red,
	} {
		if got := mustParse(t, stixPackage(body)).TLP; got != want {
			t.Errorf("%s is %q, want %q", body, got, want)
		}
	}
	if got := mustParse(t, string(shareddata.Read(t, "stix1/ais-file-indicator.xml"))).TLP; got != White {
		t.Errorf("the AIS sample is %q", got)
	}
}

func TestSTIX2Markings(t *testing.T) {
	reference := func(id string) string { return `{"object_marking_refs": ["marking-definition--` + id + `"]}` }
	definition := func(body string) string {
		return `{"id": "marking-definition--1", ` + body + `, "type": "marking-definition"}`
	}
	for objects, want := range map[string]TLP{
		reference("613f2e26-407d-48c7-9eca-b8e91df99dc9"): White,
		reference("34098fce-860f-48ae-8e50-ebd3cc5e41da"): Green,
		reference("F88D31F6-486F-44DA-B317-01333BDE0B82"): Amber,
		reference("5e57c739-391a-4eb3-b6be-7d15ca92d5ed"): Red,
		reference("94868c89-83c2-464b-929b-a1a8aa3c8487"): Clear,
		reference("bab4a63c-aed9-4cf5-a766-dfca5abac2bb"): Green,
		reference("55d920b0-5e8b-4f79-9ee9-91f868d9b421"): Amber,
		reference("939a9414-2ddd-4d32-a0cd-375ea402b003"): AmberStrict,
		reference("e828b379-4e03-4974-9ac4-e53a884c97c1"): Red,
		reference("00000000-0000-4000-8000-000000000000"): Unmarked,

		`{"revoked": true, "granular_markings": [{"marking_ref": "marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed"}]},` +
			reference("613f2e26-407d-48c7-9eca-b8e91df99dc9"): Red,

		definition(`"definition_type": "tlp", "definition": {"tlp": "amber"}`):               Amber,
		definition(`"definition": {"tlp": "orange"}`):                                        Red,
		definition(`"extensions": {"extension-definition--2": {"tlp_2_0": "amber+strict"}}`): AmberStrict,
		definition(`"definition": {"statement": "From TLP:CLEAR sources, now TLP:AMBER."}`):  Amber,
		definition(`"definition": "amber", "definition_type": "TLP"`):                        Amber,
		definition(`"x_opencti_definition": "TLP:GREEN"`):                                    Green,
		definition(`"definition": "red", "definition_type": "x-severity"`):                   Unmarked,
		definition(`"name": "TLP:GREEN"`):                                                    Green,
		definition(`"definition": {"statement": "TLP:AMBER. Not for TLP:CLEAR lists."}`):     Amber,
		definition(`"definition": {"statement": "Copyright Red Team"}`):                      Unmarked,
		`{"labels": ["misp:to_ids", "tlp:amber"]}`:                                           Amber,
		`{"type": "report", "name": "TLP:RED explained", "labels": ["red"]}`:                 Unmarked,
	} {
		if got := mustParse(t, bundle(objects)).TLP; got != want {
			t.Errorf("%s is %q, want %q", objects, got, want)
		}
	}
}
