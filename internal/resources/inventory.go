package resources

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// inventory is what a run knows of a collection. Every row that is read costs quota, so it starts from the listing that
// a resource remembers, and lists the collection only if a probe cannot account for the changes. Use it only under the collection's lock.
type inventory struct {
	client *client.Client
	id     string
	probe  *probe

	known    *listing // no row of it is lost; nil before the first look
	upToDate bool     // known has every row
	settled  bool     // known, with what the run has sent, is all that a write must not repeat

	listed bool             // the run has read the whole list, which alone proves a loss
	null   bool             // it was null
	files  []client.Holding // all of them once listed

	record shownKeys // those of the collection's record

	// What the run has sent and the service has not shown.
	sentKeys  keyledger.Ledger
	sentFiles []checksums

	rowsRead int // by listings and catching up
	reread   int // known rows that read-backs have read again
}

func newInventory(c *client.Client, id string) *inventory {
	return &inventory{client: c, id: id, probe: newProbe(c, id, 0), sentKeys: keyledger.Ledger{}}
}

// list reads the whole collection.
func (v *inventory) list(ctx context.Context) error {
	var read rowsRead
	null, err := v.client.EachHolding(ctx, v.id, func(page []client.Holding) { read.add(read.landmarks.size(), page) })
	hadRows := v.known != nil && len(v.known.outline) > 0
	switch {
	case client.IsNotFound(err) && hadRows: // The API may give that for "no attachments", so it is no error, and no proof of a loss.
		v.upToDate, v.settled = true, true
		return nil
	case err != nil && !client.IsNotFound(err):
		return err
	case null && hadRows:
		return errNullList
	}
	v.known = &listing{outline: read.landmarks.thinned(), keys: new(keyledger.Shown).Plus(&read.keys)}
	v.rowsRead += v.known.outline.size()
	v.files, v.listed, v.null = read.files, err == nil, null
	v.upToDate, v.settled = true, true
	return nil
}

// listOnce lists the collection unless the run has.
func (v *inventory) listOnce(ctx context.Context) error {
	if v.listed {
		return nil
	}
	return v.list(ctx)
}

// recall sets known: to what the run knows already, to the remembered listing if it has lost no row, or else to a new one.
func (v *inventory) recall(ctx context.Context, remembered listing, edgesOnly bool) error {
	if v.null && len(v.known.outline) == 0 && len(remembered.outline) > 0 {
		return errNullList
	}
	if v.listed || v.known != nil && !v.known.partial && v.known.outline.size() >= remembered.outline.size() {
		return nil
	}
	v.probe.locate(ctx, remembered.outline, edgesOnly)
	err := v.probe.takeError()
	if err != nil && !errors.Is(err, errMustList) {
		return err
	}
	other := v.known
	v.known, v.upToDate, v.settled = &remembered, false, false
	if err != nil {
		if err = v.list(ctx); err != nil {
			v.known = other
		}
	}
	return err
}

// catchUp brings known up to date.
func (v *inventory) catchUp(ctx context.Context) error {
	if err := v.readNewRows(ctx); !errors.Is(err, errMustList) {
		return err
	}
	return v.list(ctx)
}

// readNewRows is catchUp without the last resort, in place of which it fails with errMustList.
func (v *inventory) readNewRows(ctx context.Context) error {
	if v.upToDate {
		return nil
	}
	read := v.probe.newRows(ctx, v.known.outline)
	if err := v.probe.takeError(); err != nil {
		return err
	}
	v.rowsRead += read.landmarks.size() - v.known.outline.size()
	v.known = &listing{outline: read.landmarks.thinned(), keys: v.known.keys.Plus(&read.keys), partial: v.known.partial}
	v.files, v.upToDate, v.settled = append(v.files, read.files...), true, true
	return nil
}

// wasCostly reports whether a refresh should store what it has learnt. It does not for a few rows,
// since Terraform counts any change of private state as a change in a refresh-only plan.
func (v *inventory) wasCostly() bool { return v.rowsRead > maxLandmarks }

// prepareForKeys learns every key that the collection shows, so that none is sent again.
func (v *inventory) prepareForKeys(ctx context.Context, remembered listing) error {
	switch err := v.recall(ctx, remembered, true); {
	case err != nil:
		return err
	case v.known.partial:
		return v.list(ctx)
	case !v.settled:
		return v.catchUp(ctx)
	}
	return nil
}

// prepareForFile learns every file that the collection shows. No resource remembers those.
func (v *inventory) prepareForFile(ctx context.Context) error {
	if err := v.listOnce(ctx); err != nil || v.settled {
		return err
	}
	return v.catchUp(ctx)
}

// file returns the attachment with these checksums, if the collection shows one.
func (v *inventory) file(sums checksums) (client.Holding, bool) {
	if i := slices.IndexFunc(v.files, sums.match); i >= 0 {
		return v.files[i], true
	}
	return client.Holding{}, false
}

// shownKeys is what a collection shows in its attachments and in its record, which is the other place that may hold keys.
type shownKeys struct {
	*keyledger.Shown
	rows       int  // be they keys or not
	recordNull bool // the record's list of reports is null
	complete   bool // no write has been made since either place was read
}

// shownKeys reads the record again after a write, unless that has grown too costly: it can only be read whole.
func (v *inventory) shownKeys(ctx context.Context) (shownKeys, error) {
	if !v.record.complete && (v.record.rows == 0 || v.reread < maxReread) {
		collection, err := v.client.Collection(ctx, v.id)
		if err != nil {
			return shownKeys{}, err
		}
		reports := collection.Contents.Reports
		v.reread += v.record.rows
		v.record = shownKeys{Shown: &keyledger.Shown{}, rows: len(reports), recordNull: reports == nil, complete: true}
		for _, report := range reports {
			v.record.Add(report.Type.Value, report.Title.Value)
		}
	}
	both := v.record
	both.Shown, both.rows, both.complete = v.known.keys.Union(both.Shown), both.rows+v.known.outline.size(), both.complete && v.upToDate
	return both, nil
}
