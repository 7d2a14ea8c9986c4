package keyledger

import (
	"errors"
	"slices"
)

var errDamaged = errors.New("the list of sent keys is damaged")

// Stored is a ledger as it is kept in private state: two sorted runs of fingerprints.
type Stored struct {
	Sent  []byte `json:"sent"`
	Shown []byte `json:"shown"`
}

// Store gives equal bytes for equal ledgers.
func (l Ledger) Store() Stored {
	return Stored{Sent: pack(l.sorted(false)), Shown: pack(l.sorted(true))}
}

func pack(keys []Fingerprint) []byte {
	packed := make([]byte, 0, len(keys)*fingerprintSize)
	for _, key := range keys {
		packed = append(packed, key[:]...)
	}
	return packed
}

// Open returns the ledger that was stored.
func (s Stored) Open() (Ledger, error) {
	if len(s.Sent)%fingerprintSize != 0 || len(s.Shown)%fingerprintSize != 0 {
		return nil, errDamaged
	}
	ledger := make(Ledger, (len(s.Sent)+len(s.Shown))/fingerprintSize)
	for shown, packed := range map[bool][]byte{false: s.Sent, true: s.Shown} {
		for key := range slices.Chunk(packed, fingerprintSize) {
			ledger[Fingerprint(key)] = shown
		}
	}
	return ledger, nil
}
