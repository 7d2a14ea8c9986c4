package stix

import (
	"regexp"
	"strings"
)

var (
	tlpLabel = regexp.MustCompile(`(?i)\bTLP[ :_-]*(WHITE|CLEAR|GREEN|AMBER[ +_-]*STRICT|AMBER|RED)\b`)

	wellKnownMarkings = map[string]TLP{
		"613f2e26-407d-48c7-9eca-b8e91df99dc9": White,
		"34098fce-860f-48ae-8e50-ebd3cc5e41da": Green,
		"f88d31f6-486f-44da-b317-01333bde0b82": Amber,
		"5e57c739-391a-4eb3-b6be-7d15ca92d5ed": Red,
		// TLP 2.0
		"94868c89-83c2-464b-929b-a1a8aa3c8487": Clear,
		"bab4a63c-aed9-4cf5-a766-dfca5abac2bb": Green,
		"55d920b0-5e8b-4f79-9ee9-91f868d9b421": Amber,
		"939a9414-2ddd-4d32-a0cd-375ea402b003": AmberStrict,
		"e828b379-4e03-4974-9ac4-e53a884c97c1": Red,
		// OpenCTI's own
		"826578e1-40ad-459f-bc73-ede076f81f37": AmberStrict,
	}
)

func isMarking(e *element) bool {
	names := strings.ToLower(e.Name.Local + " " + e.schemaType())
	if strings.Contains(names, "tlp") {
		return true
	}
	// Another kind of marking may have colours of its own.
	_, known := ParseTLP(e.attribute("color"))
	return known && strings.Contains(names, "marking")
}

func tlpOfProperty(owner, name, text string) TLP {
	const prefix = "marking-definition--"
	if len(text) > len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return wellKnownMarkings[strings.ToLower(strings.TrimSpace(text[len(prefix):]))]
	}
	switch name = strings.ToLower(name); {
	case name == "tlp_2_0", name == "tlp" && owner == "definition":
		return tlpOfColour(text)
	case name == "statement", name == "labels", strings.HasSuffix(name, "definition"):
		return tlpOfStatement(text)
	case name == "tlp", strings.HasSuffix(name, "_tlp"):
		t, _ := ParseTLP(text)
		return t
	}
	return Unmarked
}

// tlpOfColour reads a field that surely holds a TLP colour. One that it cannot read counts as RED,
// since taking it for no marking could publish the file.
func tlpOfColour(colour string) TLP {
	switch bareColour(colour) {
	case "", "NONE", "NOCOLOR", "NOTSPECIFIED", "UNSPECIFIED":
		return Unmarked
	}
	if t, ok := ParseTLP(colour); ok {
		return t
	}
	return Red
}

// tlpOfStatement reads the highest TLP label in a marking written as free text.
func tlpOfStatement(statement string) TLP {
	highest := Unmarked
	for _, label := range tlpLabel.FindAllString(statement, -1) {
		highest = max(highest, tlpOfColour(label))
	}
	return highest
}
