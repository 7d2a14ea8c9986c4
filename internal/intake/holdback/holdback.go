// Package holdback decides which values of a file become keys. Every other value is held back, with a reason and a line.
package holdback

import (
	"cmp"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
)

// Policy is the user's settings. The zero Policy is the default.
type Policy struct {
	// ValidAt, unless zero, holds back what has expired by then.
	ValidAt       time.Time
	Release       Release
	KnownGood     *knowngood.Set
	HoldBadValues bool
	// AssumedTLP is the marking of a file that carries none.
	AssumedTLP tlp.Level
}

// Result is a file's values, sorted out.
type Result struct {
	TLP tlp.Level
	// Keys are sorted and distinct.
	Keys []indicator.Key
	// Held is in the order of the file. It has each value once, and none that is among Keys.
	Held []Held
	// Lapsed are those of Keys that have expired by the clock. They are only for warnings: a plan must not depend on the clock.
	Lapsed []indicator.Key
}

// Held is a value that is held back.
type Held struct {
	finding.Value
	Reason Reason
}

// Text is the value as it may be shown.
func (h Held) Text() string { return Masked(h.Key) }

// Why completes a sentence about the value, and gives away nothing of it.
func (h Held) Why() string {
	if h.Detail != nil && h.Detail.Refusal != nil {
		return h.Detail.Refusal.Reason
	}
	return explanations[h.Reason]
}

// Apply sorts out a document, which it leaves unchanged. Its only error is for near misses in a strict one.
func (p Policy) Apply(document finding.Document) (Result, error) {
	result := Result{TLP: cmp.Or(document.TLP, p.AssumedTLP)}
	if document.Strict && !p.HoldBadValues {
		if err := refuseBadValues(document, result.TLP.Restricted()); err != nil {
			return Result{}, err
		}
	}

	now, benign := time.Now(), benignKeys(document)
	result.Keys = make([]indicator.Key, 0, len(document.Values))
	origins := p.KnownGood.CoversEach(len(document.Values), func(i int) indicator.Key { return document.Values[i].Key })
	for i, value := range document.Values {
		if len(benign) > 0 && benign[value.Key] { // One row that clears a value outweighs another that lists it.
			value.Context |= finding.Benign
		}
		if !document.UsesDetectionFlag || value.Key.Type == indicator.Vulnerability { // No CVE is for detection.
			value.Context &^= finding.NotForDetection
		}
		switch reason := p.reasonFor(value, origins[i]); {
		case reason != "":
			result.Held = append(result.Held, Held{value, reason})
		case p.ValidAt.IsZero() && hasExpired(value, now):
			result.Lapsed = append(result.Lapsed, value.Key)
		default:
			result.Keys = append(result.Keys, value.Key)
		}
	}

	result.Keys = indicator.Sort(result.Keys)
	result.Lapsed = slices.DeleteFunc(indicator.Merge(result.Lapsed), func(key indicator.Key) bool { return Contains(result.Keys, key) })
	if len(result.Lapsed) > 0 {
		result.Keys = indicator.Merge(result.Keys, result.Lapsed)
	}
	result.Held = slices.DeleteFunc(firstOfEach(result.Held), func(h Held) bool { return Contains(result.Keys, h.Key) })
	return result, nil
}

// reasonFor returns the first reason that applies and is not released, or "" for a value that becomes a key.
func (p Policy) reasonFor(value finding.Value, knownGood knowngood.Origin) Reason {
	if value.Context == 0 && value.Detail == nil && knownGood == knowngood.None && value.IsKey() && !HasPassword(value.Key) {
		return "" // as for nearly every value of a large file
	}
	if p.Release.values[value.Key] && knownGood != knowngood.Own {
		return ""
	}
	if HasPassword(value.Key) {
		return Credentials
	}
	for _, each := range contextReasons {
		if value.Context&each.context != 0 && (!p.Release.reasons[each.reason] || !value.IsKey()) {
			return each.reason
		}
	}
	switch {
	case !value.IsKey():
		return Unsupported
	case hasExpired(value, p.ValidAt) && !p.Release.reasons[Expired]:
		return Expired
	case knownGood != knowngood.None:
		return KnownGood
	}
	return ""
}

// ApplyToTyped sorts out keys that the user gave one by one. Only the user's own known-good values hold those back.
func (p Policy) ApplyToTyped(keys []indicator.Key) Result {
	result := Result{TLP: p.AssumedTLP}
	for _, key := range indicator.Merge(keys) {
		if p.KnownGood.Covers(key) == knowngood.Own {
			result.Held = append(result.Held, Held{finding.Value{Key: key}, KnownGood})
		} else {
			result.Keys = append(result.Keys, key)
		}
	}
	return result
}

// ReasonInFile says why a key would be held back if it stood in a plain list, or "" if it would not.
func (p Policy) ReasonInFile(key indicator.Key) Reason {
	return p.reasonFor(finding.Value{Key: key}, p.KnownGood.Covers(key))
}

func hasExpired(value finding.Value, at time.Time) bool {
	until := value.ValidUntil()
	return !until.IsZero() && !at.Before(until)
}

func benignKeys(document finding.Document) map[indicator.Key]bool {
	keys := map[indicator.Key]bool{}
	for _, value := range document.Values {
		if value.Context&(finding.Benign|finding.Withdrawn) == finding.Benign {
			keys[value.Key] = true
		}
	}
	return keys
}

func firstOfEach(held []Held) []Held {
	slices.SortStableFunc(held, func(a, b Held) int { return cmp.Compare(a.Line, b.Line) })
	seen := make(map[indicator.Key]bool, len(held))
	return slices.DeleteFunc(held, func(h Held) bool {
		repeated := seen[h.Key]
		seen[h.Key] = true
		return repeated
	})
}

// Contains reports whether key is among the sorted keys.
func Contains(keys []indicator.Key, key indicator.Key) bool {
	_, found := slices.BinarySearchFunc(keys, key, indicator.Compare)
	return found
}

// Counts has an entry for each reason that occurs.
func Counts(held []Held) map[string]int {
	counts := map[string]int{}
	for _, h := range held {
		counts[string(h.Reason)]++
	}
	return counts
}
