package keyledger

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// Fingerprint stands for a key in 12 bytes, so that 100,000 fit in a small state and none is readable there.
// Stored ledgers depend on how it is made.
//
// The first 8 bytes are the key's type in two bits, then a hash of its stem: its value, or a URL without its scheme.
// The last 4 tell apart the URLs of one stem, and are 0 for a value that is its own stem.
type Fingerprint [fingerprintSize]byte

const (
	fingerprintSize = 12
	stemSize        = 8
	typeBits        = 2
)

// FingerprintOf returns a canonical key's fingerprint.
func FingerprintOf(key indicator.Key) (f Fingerprint) {
	stem := stemOf(key)
	digest := hash(stem)
	keyType := uint64(slices.Index(indicator.Types, key.Type)) //nolint:gosec // One of four.
	binary.BigEndian.PutUint64(f[:], keyType<<(64-typeBits)|binary.BigEndian.Uint64(digest[:])>>typeBits)
	if stem != key.Value {
		digest = hash(key.Value)
		binary.BigEndian.PutUint32(f[stemSize:], binary.BigEndian.Uint32(digest[:])|1)
	}
	return f
}

func hash(text string) [sha256.Size]byte {
	var onStack [128]byte
	return sha256.Sum256(append(onStack[:0], text...))
}

func (f Fingerprint) keyType() indicator.Type { return indicator.Types[f[0]>>(8-typeBits)] }

// withoutScheme is the key as a service that drops a URL's scheme would show it.
func (f Fingerprint) withoutScheme() Fingerprint {
	clear(f[stemSize:])
	return f
}

func (f Fingerprint) compare(other Fingerprint) int {
	if order := cmp.Compare(binary.BigEndian.Uint64(f[:]), binary.BigEndian.Uint64(other[:])); order != 0 {
		return order
	}
	return cmp.Compare(binary.BigEndian.Uint32(f[stemSize:]), binary.BigEndian.Uint32(other[stemSize:]))
}

func stemOf(key indicator.Key) string {
	if scheme, rest, ok := strings.Cut(key.Value, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		return rest
	}
	return key.Value
}
