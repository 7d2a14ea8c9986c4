package stixexport

import (
	"encoding/json"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/indicator/tlp"
)

// markingIDs are those of STIX 2.1 itself, which every receiver knows, and TLP 2.0's for the two levels that it adds.
var markingIDs = map[tlp.Level]string{
	tlp.White:       "marking-definition--613f2e26-407d-48c7-9eca-b8e91df99dc9",
	tlp.Green:       "marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da",
	tlp.Amber:       "marking-definition--f88d31f6-486f-44da-b317-01333bde0b82",
	tlp.Red:         "marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed",
	tlp.Clear:       "marking-definition--94868c89-83c2-464b-929b-a1a8aa3c8487",
	tlp.AmberStrict: "marking-definition--939a9414-2ddd-4d32-a0cd-375ea402b003",
}

// The standards fix every property of these definitions.
const (
	tlp1Definition = `{"type": "marking-definition", "spec_version": "2.1", "id": %q, "created": "2017-01-20T00:00:00.000Z",
		"name": "TLP:%s", "definition_type": "tlp", "definition": {"tlp": %q}}`
	tlp2Definition = `{"type": "marking-definition", "spec_version": "2.1", "id": %q, "created": "2022-10-01T00:00:00.000Z",
		"name": "TLP:%s", "extensions": {"extension-definition--60a3c5c5-0d10-413e-aab3-9e08dde9e88d":
		{"extension_type": "property-extension", "tlp_2_0": %q}}}`
)

// Marking returns the standard's id and definition of a level, which must not be Unmarked.
func Marking(level tlp.Level) (id string, definition json.RawMessage) {
	form := tlp1Definition
	if level == tlp.Clear || level == tlp.AmberStrict {
		form = tlp2Definition
	}
	return markingIDs[level], fmt.Appendf(nil, form, markingIDs[level], level, strings.ToLower(level.String()))
}
