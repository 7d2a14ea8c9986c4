package keyledger

import (
	"crypto/sha256"
	"encoding/binary"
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
	stem := stemOf(key)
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

func stemOf(key indicator.Key) string {
	if scheme, rest, ok := strings.Cut(key.Value, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		return rest
	}
	return key.Value
}
