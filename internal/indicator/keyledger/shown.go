package keyledger

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// Shown is the reports that a collection shows, as a sorted list, which takes half the room of a map. The zero value is empty.
type Shown struct {
	reports []Fingerprint
	sorted  bool
}

// Add takes a report in the service's own spelling. One that is no key is left out.
func (s *Shown) Add(reportType, title string) {
	if title == "" {
		return
	}
	parse := indicator.InferKey
	if declared := indicator.Type(strings.ToUpper(reportType)); slices.Contains(indicator.Types, declared) {
		parse = func(text string) (indicator.Key, error) { return indicator.ParseKey(declared, text) }
	}
	if key, err := parse(title); err == nil {
		s.reports, s.sorted = append(s.reports, FingerprintOf(key)), false
	}
}

// ShownAsSent is the reports of a service that shows each key as it was sent.
func ShownAsSent(keys []indicator.Key) *Shown {
	shown := &Shown{reports: make([]Fingerprint, len(keys))}
	for i, key := range keys {
		shown.reports[i] = FingerprintOf(key)
	}
	return shown
}

// Plus returns these reports and more of the same place. Reading the result does not change it, so it can be shared.
func (s *Shown) Plus(more *Shown) *Shown {
	sum := s
	if !more.IsEmpty() {
		sum = &Shown{reports: slices.Concat(s.reports, more.reports)}
	}
	sum.inOrder()
	return sum
}

// Union returns these reports and those of another place. A key in both places is one report.
func (s *Shown) Union(other *Shown) *Shown {
	var extra Shown
	for _, report := range slices.Compact(slices.Clone(other.inOrder())) {
		for range other.count(report) - s.count(report) {
			extra.reports = append(extra.reports, report)
		}
	}
	return s.Plus(&extra)
}

// IsEmpty reports whether no key is shown.
func (s *Shown) IsEmpty() bool { return len(s.reports) == 0 }

// HasType reports whether any key of this type is shown.
func (s *Shown) HasType(keyType indicator.Type) bool {
	_, found := slices.BinarySearchFunc(s.inOrder(), keyType, func(report Fingerprint, keyType indicator.Type) int {
		return slices.Index(indicator.Types, report.keyType()) - slices.Index(indicator.Types, keyType)
	})
	return found
}

// HasWithoutScheme reports whether the key is shown, if only without its scheme.
func (s *Shown) HasWithoutScheme(key indicator.Key) bool {
	return s.count(FingerprintOf(key).withoutScheme()) > 0
}

func (s *Shown) inOrder() []Fingerprint {
	if !s.sorted {
		slices.SortFunc(s.reports, Fingerprint.compare)
		s.sorted = true
	}
	return s.reports
}

func (s *Shown) count(report Fingerprint) (count int) {
	first, _ := slices.BinarySearchFunc(s.inOrder(), report, Fingerprint.compare)
	for first+count < len(s.reports) && s.reports[first+count] == report {
		count++
	}
	return count
}

// Confirm marks the held keys that the service shows, and adds those of the candidates that it shows.
// It returns the held keys that were shown once and are now gone.
func (l Ledger) Confirm(shown *Shown, candidates []indicator.Key) (gone []Fingerprint) {
	reports := matcher{shown: shown, used: map[Fingerprint]int{}}
	neverShown := l.sorted(false)
	gone = reports.matchAll(l.sorted(true), func(Fingerprint) {})
	reports.matchAll(neverShown, func(key Fingerprint) { l[key] = true })
	if len(shown.reports) > 0 {
		l.addShown(candidates, reports)
	}
	return gone
}

// addShown adds the candidates that have a report. They will never be sent, so it is strict about URLs:
// the report example.com/a counts for https://example.com/a only if the collection shows no scheme at all,
// and the report example.com never counts for a URL, since a domain is a key of its own.
func (l Ledger) addShown(candidates []indicator.Key, reports matcher) {
	var urlsWithPath []Fingerprint
	for _, candidate := range candidates {
		if key := FingerprintOf(candidate); reports.match(key) {
			l[key] = true
		} else if strings.Contains(stemOf(candidate), "/") {
			urlsWithPath = append(urlsWithPath, key)
		}
	}
	if len(urlsWithPath) == 0 || reports.shown.hasSchemes() {
		return
	}
	for _, key := range urlsWithPath {
		if reports.match(key.withoutScheme()) {
			l[key] = true
		}
	}
}

func (s *Shown) hasSchemes() bool {
	return slices.ContainsFunc(s.reports, func(report Fingerprint) bool { return report != report.withoutScheme() })
}

// matcher lets each report account for one key only.
type matcher struct {
	shown *Shown
	used  map[Fingerprint]int
}

func (m matcher) match(report Fingerprint) bool {
	if m.shown.count(report) <= m.used[report] {
		return false
	}
	if report.keyType() == indicator.URL && report == report.withoutScheme() { // Only a URL with no scheme can fit several keys.
		m.used[report]++
	}
	return true
}

// matchAll returns the keys that have no report, and overwrites its argument. Exact reports are matched before those without a scheme.
func (m matcher) matchAll(keys []Fingerprint, found func(Fingerprint)) (unmatched []Fingerprint) {
	for _, reportOf := range []func(Fingerprint) Fingerprint{func(key Fingerprint) Fingerprint { return key }, Fingerprint.withoutScheme} {
		keys = slices.DeleteFunc(keys, func(key Fingerprint) bool {
			matched := m.match(reportOf(key))
			if matched {
				found(key)
			}
			return matched
		})
	}
	return keys
}
