package publish

import (
	"fmt"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
)

// maxDescription is in characters. One heading may describe every value of a file, and each object repeats it.
const maxDescription = 4000

// Wanted is what the files say. Its zero value revokes everything.
type Wanted struct {
	values []Content // sorted by key
	// expired has the values that are held back for no other reason.
	expired map[indicator.Key]bool
}

// Want takes each key of a batch with its file's own words.
func Want(batch *intake.Batch) Wanted {
	wanted := Wanted{values: make([]Content, 0, len(batch.Keys)), expired: map[indicator.Key]bool{}}
	for each := range batch.Records() {
		content := Content{Key: each.Key, Description: fmt.Sprintf("%.*s", maxDescription, batch.Shared(each)), TLP: each.TLP}
		if each.Rated {
			content.Rated, content.Confidence = true, int(each.Confidence)
		}
		if !each.ValidUntil.IsZero() && each.Key.Type != indicator.Vulnerability { // STIX gives a vulnerability no end.
			content.ValidUntil = millis(each.ValidUntil.UnixMilli())
		}
		wanted.values = append(wanted.values, content)
	}
	slices.SortFunc(wanted.values, compareContents)

	for _, held := range batch.Held {
		onlyExpired, seen := wanted.expired[held.Key]
		wanted.expired[held.Key] = (onlyExpired || !seen) && held.Rule.Reason == intake.Expired && !batch.Clears(held.Key)
	}
	return wanted
}

func (w Wanted) has(c Content) bool {
	_, found := slices.BinarySearchFunc(w.values, c, compareContents)
	return found
}

// lapsed reports whether a published value is left out only because the end that it was published with has come.
// A CVE is published with none, so any end leaves it as it is.
func (w Wanted) lapsed(published Content, now millis) bool {
	return w.expired[published.Key] && (published.hasExpired(now) || published.Type == indicator.Vulnerability)
}

func compareContents(a, b Content) int { return indicator.Compare(a.Key, b.Key) }

// Keys returns the key of each value.
func Keys(values []Content) []indicator.Key {
	keys := make([]indicator.Key, len(values))
	for i, value := range values {
		keys[i] = value.Key
	}
	return keys
}
