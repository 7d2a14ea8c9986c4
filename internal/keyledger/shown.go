package keyledger

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// Shown counts the reports that a collection shows for each key.
type Shown map[Fingerprint]int

// Add takes a report in the service's own spelling. One that is no key is left out.
func (s Shown) Add(reportType, title string) {
	if title == "" {
		return
	}
	parse := indicator.InferKey
	if declared := indicator.Type(strings.ToUpper(reportType)); slices.Contains(indicator.Types, declared) {
		parse = func(text string) (indicator.Key, error) { return indicator.ParseKey(declared, text) }
	}
	if key, err := parse(title); err == nil {
		s[FingerprintOf(key)]++
	}
}

// take uses up one report, so that it accounts for one key only.
func (s Shown) take(report Fingerprint) bool {
	if s[report] == 0 {
		return false
	}
	s[report]--
	return true
}

// takeAll returns the keys for which no report is left. A URL's report may lack its scheme.
func (s Shown) takeAll(keys []Fingerprint) (unshown []Fingerprint) {
	unshown = slices.DeleteFunc(slices.Clone(keys), s.take)
	return slices.DeleteFunc(unshown, func(key Fingerprint) bool { return s.take(key.bare()) })
}

func (s Shown) keepsSchemes() bool {
	for report := range s {
		if report != report.bare() {
			return true
		}
	}
	return false
}
