package resources

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/intake"
)

// lastChange is what the next review is measured from.
type lastChange struct {
	At time.Time `json:"at"`
	// Held has 8 bytes for each value that was held back then, sorted.
	Held []byte `json:"held"`
}

// lastChangeEntry is zero in imported state, and in that of a release that had no review.
const lastChangeEntry privateEntry[lastChange] = "last_change"

const heldPrintSize = 8

// heldPrint leaves out the line and the reason, which may change with no one's doing.
func heldPrint(held intake.Held) uint64 {
	digest := sha256.Sum256([]byte(held.Key.Value))
	return binary.BigEndian.Uint64(digest[:])
}

func newLastChange(at time.Time, held []intake.Held) lastChange {
	prints := make([]uint64, len(held))
	for i, each := range held {
		prints[i] = heldPrint(each)
	}
	slices.Sort(prints)
	change := lastChange{At: at}
	for _, each := range slices.Compact(prints) {
		change.Held = binary.BigEndian.AppendUint64(change.Held, each)
	}
	return change
}

// compareHeld returns the values that were not held back then, and whether some that were no longer are.
func (c lastChange) compareHeld(held []intake.Held) (newly []intake.Held, someLeft bool) {
	earlier, still := map[uint64]bool{}, map[uint64]bool{}
	for rest := c.Held; len(rest) >= heldPrintSize; rest = rest[heldPrintSize:] {
		earlier[binary.BigEndian.Uint64(rest)] = true
	}
	for _, each := range held {
		if fingerprint := heldPrint(each); earlier[fingerprint] {
			still[fingerprint] = true
		} else {
			newly = append(newly, each)
		}
	}
	return newly, len(still) < len(earlier)
}
