package resources

import (
	"context"
	"maps"

	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// findLostKeys marks the keys that the collection shows, and moves those that it is proved to have lost to memory.missing.
func (r *collectionReports) findLostKeys(ctx context.Context, id string, memory *keyMemory) error {
	held, unlock, err := r.run.openCollection(ctx, id)
	if err != nil {
		return err
	}
	defer unlock()

	if err := held.recall(ctx, memory.listing, false); err != nil {
		return err
	}
	gone, shown, err := memory.confirm(ctx, held)
	if err == nil && !held.upToDate && (len(memory.missing) > 0 || memory.ledger.HasUnshown()) {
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
		return err
	}
	mayBeInRecord := memory.listing.keys.IsEmpty()
	if len(gone) > 0 && shown.IsEmpty() && (held.null || shown.recordNull && mayBeInRecord) {
		return errNullList
	}
	memory.markMissing(gone)
	memory.listing = *held.known
	return nil
}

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
