// Package keyledger remembers which report keys a collection holds, since the service may never show them.
package keyledger

import (
	"maps"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
)

// Ledger holds the keys known to be in a collection. A key's value says whether the service has ever shown it.
type Ledger map[Fingerprint]bool

// Missing returns those of the keys that the ledger does not hold. The result may be the argument itself.
func (l Ledger) Missing(keys []indicator.Key) []indicator.Key {
	if len(l) == 0 {
		return keys
	}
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
	if len(l) == 0 {
		return
	}
	wanted := make(map[Fingerprint]bool, len(keys))
	for _, key := range keys {
		wanted[FingerprintOf(key)] = true
	}
	maps.DeleteFunc(l, func(key Fingerprint, _ bool) bool { return !wanted[key] })
}

// Adopt records as sent those of the keys that another ledger holds and this one lacks.
func (l Ledger) Adopt(other Ledger, keys []indicator.Key) {
	if len(other) == 0 {
		return
	}
	for _, key := range keys {
		fingerprint := FingerprintOf(key)
		if _, sent := other[fingerprint]; sent && !l[fingerprint] {
			l[fingerprint] = false
		}
	}
}

// CountUnshown returns the number of held keys that the service has never shown.
func (l Ledger) CountUnshown() (count int) {
	for _, shown := range l {
		if !shown {
			count++
		}
	}
	return count
}

// Unshown returns those of the keys that the service has never shown.
func (l Ledger) Unshown(keys []indicator.Key) (unshown []indicator.Key) {
	for _, key := range keys {
		if !l[FingerprintOf(key)] {
			unshown = append(unshown, key)
		}
	}
	return unshown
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

// sorted returns the keys that have been shown, or those that have not.
func (l Ledger) sorted(shown bool) []Fingerprint {
	count := l.CountUnshown()
	if shown {
		count = len(l) - count
	}
	keys := make([]Fingerprint, 0, count)
	for key, wasShown := range l {
		if wasShown == shown {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, Fingerprint.compare)
	return keys
}
