// Package keyledger remembers which report keys a collection holds, since the service may never show them.
package keyledger

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// Ledger holds the keys known to be in a collection. A key's value says whether the service has ever shown it.
type Ledger map[Fingerprint]bool

// Missing returns those of the keys that the ledger does not hold.
func (l Ledger) Missing(keys []indicator.Key) []indicator.Key {
	var missing []indicator.Key
	for _, key := range keys {
		if _, held := l[FingerprintOf(key)]; !held {
			missing = append(missing, key)
		}
	}
	return missing
}

// Sent records keys that the service has accepted.
func (l Ledger) Sent(keys []indicator.Key) {
	for _, key := range keys {
		l[FingerprintOf(key)] = false
	}
}

// Keep forgets all but these keys.
func (l Ledger) Keep(keys []indicator.Key) {
	wanted := make(map[Fingerprint]bool, len(keys))
	for _, key := range keys {
		wanted[FingerprintOf(key)] = true
	}
	maps.DeleteFunc(l, func(key Fingerprint, _ bool) bool { return !wanted[key] })
}

// Confirm marks the held keys that the service shows, and adopts those of the candidates that it shows.
// It returns the held keys that were shown once and are now gone.
func (l Ledger) Confirm(shown Shown, candidates []indicator.Key) (gone []Fingerprint) {
	left, unconfirmed := maps.Clone(shown), l.sorted(false)
	gone = left.takeAll(l.sorted(true))
	for _, key := range unconfirmed {
		l[key] = true
	}
	for _, key := range left.takeAll(unconfirmed) {
		l[key] = false
	}
	l.adopt(candidates, left, !shown.keepsSchemes())
	return gone
}

// adopt holds the candidates for which a report is left. An adopted key is never sent, so a report without a scheme
// stands for a URL only where it cannot be a key of its own: it is more than a domain, and the service may drop schemes.
func (l Ledger) adopt(candidates []indicator.Key, left Shown, mayDropSchemes bool) {
	var urls []Fingerprint
	for _, candidate := range candidates {
		if key := FingerprintOf(candidate); left.take(key) {
			l[key] = true
		} else if mayDropSchemes && strings.Contains(stemOf(candidate), "/") {
			urls = append(urls, key)
		}
	}
	for _, key := range urls {
		if left.take(key.bare()) {
			l[key] = true
		}
	}
}

// Forget drops keys, so that they count as missing again.
func (l Ledger) Forget(keys []Fingerprint) {
	for _, key := range keys {
		delete(l, key)
	}
}

// Counts returns the number of held keys of each type.
func (l Ledger) Counts() map[indicator.Type]int {
	counts := map[indicator.Type]int{}
	for key := range l {
		counts[key.keyType()]++
	}
	return counts
}

func (l Ledger) sorted(shown bool) []Fingerprint {
	var keys []Fingerprint
	for key, wasShown := range l {
		if wasShown == shown {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b Fingerprint) int {
		return cmp.Or(cmp.Compare(a.stem, b.stem), cmp.Compare(a.spelling, b.spelling))
	})
	return keys
}
