package holdback

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// releasable are the reasons that can be released whole.
var releasable = []Reason{NotForDetection, Benign, Reference, Withdrawn, Expired, Doubtful}

// Release is what the user wants filed although it would be held back. The zero Release is empty.
type Release struct {
	reasons map[Reason]bool
	values  map[indicator.Key]bool
}

// ReleaseOf takes texts that Add accepts.
func ReleaseOf(texts []string) Release {
	var release Release
	for _, text := range texts {
		_ = release.Add(text)
	}
	return release
}

// CanRelease reports whether naming the value in release would file it.
func (p Policy) CanRelease(held Held) bool {
	return held.IsKey() && p.KnownGood.Covers(held.Key) != knowngood.Own
}

// Add takes a reason or a value, in any spelling.
func (r *Release) Add(text string) error {
	if r.reasons == nil {
		r.reasons, r.values = map[Reason]bool{}, map[indicator.Key]bool{}
	}
	switch reason := Reason(strings.ToLower(strings.TrimSpace(text))); {
	case slices.Contains(releasable, reason):
		r.reasons[reason] = true
		return nil
	case reason == Credentials:
		return fmt.Errorf("%s cannot be released as a whole; give each URL, with its password", reason)
	case reason == KnownGood:
		return fmt.Errorf("%s cannot be released as a whole; give each built-in value, or take your own off the provider's list", reason)
	case reason == Unsupported, reason == BadValue:
		return fmt.Errorf("%s cannot be released, since the service has no key for such a value; correct it in its file", reason)
	}

	key, err := indicator.InferKey(text)
	if err != nil && strings.Contains(text, ".") { // A doubtful name may fail the tests that a value of no given type must pass.
		key, err = indicator.ParseKey(indicator.URL, text)
	}
	if refusal, refused := errors.AsType[*indicator.Error](err); refused {
		return fmt.Errorf("%s %s, so it cannot be filed. Give an address, URL, domain, hash or CVE, or one of the reasons %v",
			indicator.Quote(Masked(indicator.Key{Value: text})), refusal.Reason, releasable)
	}
	r.values[key] = true
	return nil
}
