package resources

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-threatintel/internal/indicator/keyledger"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/resources/reading"
)

// lastChange is what the next review is measured from.
type lastChange struct {
	At time.Time `json:"at"`
	// Held has 8 bytes for each value that was held back then, sorted.
	Held []byte `json:"held"`
}

// lastChangeEntry is nil in imported state, and in that of a release that had no review.
const lastChangeEntry privateEntry[*lastChange] = "last_change"

const heldPrintSize = 8

// heldPrint leaves out the line and the reason, which may change with no one's doing.
func heldPrint(held intake.Held) uint64 {
	digest := sha256.Sum256([]byte(held.Key.Value))
	return binary.BigEndian.Uint64(digest[:])
}

func newLastChange(at time.Time, held []intake.Held) *lastChange {
	prints := make([]uint64, len(held))
	for i, each := range held {
		prints[i] = heldPrint(each)
	}
	slices.Sort(prints)
	change := &lastChange{At: at}
	for _, each := range slices.Compact(prints) {
		change.Held = binary.BigEndian.AppendUint64(change.Held, each)
	}
	return change
}

// compareHeld returns the values that were not held back then, and whether some that were no longer are.
func (c *lastChange) compareHeld(held []intake.Held) (newly []intake.Held, someLeft bool) {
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

// refreshReview hides the values of a file that has been marked since the last change. A plan would print them as it removed them.
// It also records what is held back, if no change has yet done so.
func (r *collectionReports) refreshReview(ctx context.Context, state *reportsModel, ledger keyledger.Ledger, resp *resource.ReadResponse) {
	last := lastChangeEntry.load(ctx, resp.Private, &resp.Diagnostics)
	var problems diag.Diagnostics // The plan reports them.
	read := r.readForReview(state, last, &problems)
	if read.Policy.Hides(read.TLP) {
		state.hideMarked(read)
		state.Review = reading.HistoryOf(state.Review).Erase(read.Policy, read.Files).Value()
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
	if last == nil && !problems.HasError() && !read.Incomplete {
		lastChangeEntry.save(ctx, resp.Private, firstLastChange(read, state, ledger), &resp.Diagnostics)
	}
}
