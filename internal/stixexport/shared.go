package stixexport

import (
	"encoding/json"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// Pattern is the STIX pattern that matches a key, which must not be a CVE.
func Pattern(key indicator.Key) string { return patternOf(key) }

// Marking returns the standard's id and definition of a level, which must not be Unmarked.
func Marking(level tlp.Level) (id string, definition json.RawMessage) {
	return markingIDs[level], definitionOf(level)
}
