package resources

import (
	"context"
	"maps"

	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// findLostKeys marks the keys that the collection shows, and moves those that it is proved to have lost to memory.missing.
// It reports whether the memory is worth saving.
func (r *collectionReports) findLostKeys(ctx context.Context, id string, memory *keyMemory) (changed bool, err error) {
	held, unlock, err := r.run.openCollection(ctx, id)
	if err != nil {
		return false, err
	}
	defer unlock()

	if err := held.recall(ctx, memory.listing, false); err != nil {
		return false, err
	}
	awaited := memory.awaited()
	gone, shown, err := memory.confirm(ctx, held)
	if err == nil && !held.upToDate && memory.awaited() > 0 {
		if err = held.catchUp(ctx); err == nil { // The new rows may be those keys.
			gone, shown, err = memory.confirm(ctx, held)
		}
	}
	if err == nil && len(gone) > 0 && !held.listed {
		if err = held.list(ctx); err == nil {
			gone, shown, err = memory.confirm(ctx, held)
		}
	}
	if err != nil || len(gone) > 0 && !held.listed {
		return false, err
	}
	mayBeInRecord := memory.listing.keys.IsEmpty()
	if len(gone) > 0 && shown.IsEmpty() && (held.null || shown.recordNull && mayBeInRecord) {
		return false, errNullList
	}
	changed = len(gone) > 0 || memory.awaited() != awaited || held.wasCostly()
	memory.markMissing(gone)
	memory.listing = *held.known
	return changed, nil
}

// awaited is the number of keys that were sent and are not shown.
func (m *keyMemory) awaited() int { return len(m.missing) + m.ledger.CountUnshown() }

// confirm marks the keys that are shown, takes back the missing ones among them, and returns those that no longer are.
func (m *keyMemory) confirm(ctx context.Context, held *inventory) (gone []keyledger.Fingerprint, shown shownKeys, err error) {
	if shown, err = held.shownKeys(ctx); err != nil {
		return nil, shown, err
	}
	maps.Copy(m.ledger, m.missing)
	gone = m.ledger.Confirm(shown.Shown, nil)
	for key := range m.missing {
		if m.ledger[key] {
			delete(m.missing, key)
		} else {
			delete(m.ledger, key)
		}
	}
	return gone, shown, nil
}
