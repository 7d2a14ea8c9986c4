package resources

import (
	"context"
	"errors"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// maxReread is the number of known rows after which a run stops listing a collection again to find what it wrote.
// A write then stays recorded but unseen until the next refresh.
const maxReread = 10_000

// noteWrite must follow every write that may have had an effect. The rows are the number that it should add to the list.
func (v *inventory) noteWrite(rows int, outcome client.Outcome) {
	if !v.upToDate {
		rows += v.probe.expectedNewRows
	}
	v.probe, v.upToDate, v.record.complete = newProbe(v.client, v.id, rows), false, false
	if outcome == client.NotKnown { // The record is then read again at any cost, since the apply fails unless the write is found.
		v.settled, v.record = false, shownKeys{}
	}
}

// expectLateWrite makes the next write look again, since one that the collection does not show may yet land.
func (v *inventory) expectLateWrite() { v.noteWrite(0, client.NotKnown) }

// readBack looks for what was just written, in the cheapest way that works and that max_records allows.
// It leaves upToDate false if there is none. A list that has grown by just the number of countable keys is taken to show them.
func (v *inventory) readBack(ctx context.Context, countable []indicator.Key, preferCount bool) error {
	if v.upToDate {
		return nil
	}
	earlier, added := v.known.outline.size(), v.probe.expectedNewRows
	// A write of unknown effect must be read whatever max_records says, or the limit would fail the apply.
	canAfford := func(rows int) bool { return v.client.CanAfford(rows) || !v.settled && rows <= 2*added }
	if earlier <= added && !preferCount && canAfford(earlier+added) {
		return v.list(ctx) // That costs no more than twice the new rows.
	}
	located := v.probe.locate(ctx, v.known.outline, true)
	lookErr := v.probe.takeError()
	if lookErr != nil && !errors.Is(lookErr, errMustList) {
		return lookErr
	}
	size := v.probe.size(ctx, earlier)
	if err := v.probe.takeError(); errors.Is(err, errMustList) {
		size, lookErr, countable = earlier+added, err, nil
	} else if err != nil {
		return err
	}

	canRead := lookErr == nil && canAfford(size-earlier)
	switch canCount := len(countable) > 0 && size == earlier+len(countable); {
	case canCount && (preferCount || !canRead):
		lookErr = v.assumeShown(countable, v.probe.outline(ctx, size, located))
	case canRead:
		lookErr = v.readNewRows(ctx)
	}
	if !errors.Is(lookErr, errMustList) {
		return lookErr
	}
	if v.settled && v.reread >= maxReread || !canAfford(size) {
		return nil
	}
	v.reread += earlier
	return v.list(ctx)
}

// assumeShown takes the list that was just probed to be the known one with these keys.
func (v *inventory) assumeShown(keys []indicator.Key, probed outline) error {
	if err := v.probe.takeError(); err != nil {
		return err
	}
	v.known, v.upToDate = &listing{outline: probed, keys: v.known.keys.Plus(keyledger.ShownAsSent(keys))}, true
	return nil
}
