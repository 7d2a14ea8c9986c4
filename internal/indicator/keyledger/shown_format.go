package keyledger

import (
	"bytes"
	"slices"
)

// StoredShown is a Shown as it is kept beside a ledger. It repeats none of the ledger's keys.
type StoredShown struct {
	// Forms says how each of the ledger's shown keys, in order, stands among the reports. Those past its end stand as they were sent.
	Forms []byte `json:"forms"`
	// Others is a sorted run of the reports that are no key of the ledger.
	Others []byte `json:"others"`
}

const (
	formAsSent byte = iota
	formWithoutScheme
	formAbsent
)

// OtherCount is the number of reports in Others.
func (s StoredShown) OtherCount() int { return len(s.Others) / fingerprintSize }

// Store gives what Open needs, with the same ledger, to make an equal Shown.
func (s *Shown) Store(ledger Ledger) StoredShown {
	reports := s.inOrder()
	taken := make([]bool, len(reports))
	take := func(report Fingerprint) bool {
		i, _ := slices.BinarySearchFunc(reports, report, Fingerprint.compare)
		for ; i < len(reports) && reports[i] == report; i++ {
			if !taken[i] {
				taken[i] = true
				return true
			}
		}
		return false
	}
	var stored StoredShown
	for _, key := range ledger.sorted(true) {
		form := formAbsent
		if take(key) {
			form = formAsSent
		} else if take(key.withoutScheme()) {
			form = formWithoutScheme
		}
		stored.Forms = append(stored.Forms, form)
	}
	stored.Forms = bytes.TrimRight(stored.Forms, string(rune(formAsSent)))
	for i, report := range reports {
		if !taken[i] {
			stored.Others = append(stored.Others, report[:]...)
		}
	}
	return stored
}

// Open returns the Shown that was stored beside the ledger.
func (s StoredShown) Open(ledger Ledger) (*Shown, error) {
	keys := ledger.sorted(true)
	if len(s.Others)%fingerprintSize != 0 || len(s.Forms) > len(keys) {
		return nil, errDamaged
	}
	shown := &Shown{reports: keys[:0]}
	for i, key := range keys {
		if i >= len(s.Forms) || s.Forms[i] == formAsSent {
			shown.reports = append(shown.reports, key)
		} else if s.Forms[i] == formWithoutScheme {
			shown.reports = append(shown.reports, key.withoutScheme())
		}
	}
	for report := range slices.Chunk(s.Others, fingerprintSize) {
		shown.reports = append(shown.reports, Fingerprint(report))
	}
	shown.inOrder()
	return shown, nil
}
