package keyledger

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// Fingerprint stands for a key in 12 bytes, so that 100,000 fit in a small state and none is readable there.
// Stored ledgers depend on how it is made.
type Fingerprint struct {
	// stem is the key's type in the top two bits, then a hash of its value, for a URL without scheme.
	stem uint64
	// spelling tells apart the URLs of one stem. It is 0 for a value that is its own stem.
	spelling uint32
}

const (
	fingerprintSize = 12
	typeShift       = 62
)

// FingerprintOf returns a canonical key's fingerprint.
func FingerprintOf(key indicator.Key) Fingerprint {
	stem := key.Value
	if key.Type == indicator.URL {
		if scheme, rest, ok := strings.Cut(stem, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
			stem = rest
		}
		stem = strings.TrimSuffix(stem, "/")
	}
	digest := sha256.Sum256([]byte(stem))
	typeBits := uint64(slices.Index(indicator.Types, key.Type)) << typeShift //nolint:gosec // One of four.
	fingerprint := Fingerprint{stem: typeBits | binary.BigEndian.Uint64(digest[:])>>(64-typeShift)}
	if stem != key.Value {
		digest = sha256.Sum256([]byte(key.Value))
		fingerprint.spelling = binary.BigEndian.Uint32(digest[:]) | 1
	}
	return fingerprint
}

func (f Fingerprint) keyType() indicator.Type { return indicator.Types[f.stem>>typeShift] }

// bare is the key as a service that drops a URL's scheme would show it.
func (f Fingerprint) bare() Fingerprint { return Fingerprint{stem: f.stem} }

// Shown counts the keys that a collection shows.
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

// match returns those of the keys that are shown. A URL may be shown without its scheme, but
// one such report accounts for one key only, and first for a key spelled just so. Earlier keys come first.
func (s Shown) match(keys []Fingerprint) map[Fingerprint]bool {
	matched := make(map[Fingerprint]bool, len(keys))
	unclaimed := maps.Clone(s)
	claim := func(key, report Fingerprint) {
		if !matched[key] && unclaimed[report] > 0 {
			unclaimed[report]--
			matched[key] = true
		}
	}
	for _, key := range keys {
		claim(key, key)
	}
	for _, key := range keys {
		claim(key, key.bare())
	}
	return matched
}
