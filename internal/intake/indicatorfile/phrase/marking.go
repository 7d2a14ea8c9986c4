package phrase

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// Marking returns the highest TLP marking in a title, a comment or a cell. A URL such as example.com/tlp-red marks nothing.
func Marking(text string) tlp.Level {
	if !tlp.MayHold(text) {
		return tlp.Unmarked
	}
	fields := slices.DeleteFunc(strings.Fields(text), func(field string) bool {
		w := classify(field)
		return w.shape == valid && w.key.Type == indicator.URL && !strings.ContainsAny(field, ",;|")
	})
	return tlp.Scan(strings.Join(fields, " "))
}
