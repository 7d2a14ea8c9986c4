package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// keyMemory is what collection_reports keeps in private state.
type keyMemory struct {
	ledger keyledger.Ledger
	// missing has the keys that were sent, and that the collection has lost or should have shown. They are not in the ledger.
	missing keyledger.Ledger
	// listing is the collection when it was last looked at. It is empty in state from before that was kept.
	listing listing
	// showsAtOnce is set once the collection has shown a key straight after its write.
	showsAtOnce bool
}

const (
	ledgerEntry  privateEntry[keyledger.Stored] = "keys"
	listingEntry privateEntry[storedListing]    = "listing"
)

type storedListing struct {
	Outline     outline               `json:"outline"`
	Keys        keyledger.StoredShown `json:"keys"`
	Partial     bool                  `json:"partial,omitzero"`
	Missing     keyledger.Stored      `json:"missing"`
	ShowsAtOnce bool                  `json:"shows_at_once,omitzero"`
}

// maxOtherKeys bounds the state. A collection with more keys that are not the resource's own is listed before each write.
const maxOtherKeys = 150_000

func newKeyMemory() *keyMemory {
	return &keyMemory{ledger: keyledger.Ledger{}, missing: keyledger.Ledger{}, listing: listing{keys: &keyledger.Shown{}}}
}

func loadLedger(ctx context.Context, private privateState, diags *diag.Diagnostics) keyledger.Ledger {
	ledger, err := ledgerEntry.load(ctx, private, diags).Open()
	if err != nil {
		unreadablePrivateState(diags, err.Error())
	}
	return ledger
}

func loadKeyMemory(ctx context.Context, private privateState, diags *diag.Diagnostics) *keyMemory {
	stored := listingEntry.load(ctx, private, diags)
	m := &keyMemory{ledger: loadLedger(ctx, private, diags), showsAtOnce: stored.ShowsAtOnce}
	m.listing = listing{outline: stored.Outline, keys: &keyledger.Shown{}, partial: stored.Partial}
	var err error
	if m.missing, err = stored.Missing.Open(); err == nil && len(stored.Outline) > 0 {
		m.listing.keys, err = stored.Keys.Open(m.ledger)
	}
	if err != nil {
		unreadablePrivateState(diags, err.Error())
	}
	return m
}

func (m *keyMemory) save(ctx context.Context, private privateState, diags *diag.Diagnostics) {
	stored := storedListing{Outline: m.listing.outline, Missing: m.missing.Store(), ShowsAtOnce: m.showsAtOnce}
	if len(stored.Outline) > 0 {
		stored.Keys = m.listing.keys.Store(m.ledger)
	}
	if stored.Partial = m.listing.partial || stored.Keys.OtherCount() > maxOtherKeys; stored.Partial {
		stored.Keys.Others = nil
	}
	ledgerEntry.save(ctx, private, m.ledger.Store(), diags)
	listingEntry.save(ctx, private, stored, diags)
}

// markMissing has the next apply send these keys again, unless they show up first.
func (m *keyMemory) markMissing(keys []keyledger.Fingerprint) {
	m.ledger.Forget(keys)
	for _, key := range keys {
		m.missing[key] = false
	}
}
