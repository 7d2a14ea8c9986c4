package resources

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// inventory is what a collection holds. It is listed once in a run and then follows the run's own writes,
// since every row that is listed costs quota. Use it only under the collection's lock.
type inventory struct {
	client *client.Client
	id     string

	current bool // false before the listing, and after a write whose effect is not known
	listed  bool // false after a 404: the API may give that for "no attachments", so it is no error, and no proof of a loss

	keys   *keyledger.Shown
	files  []client.Holding
	record recordKeys

	// What the run has sent and the service has not shown.
	sentKeys  keyledger.Ledger
	sentFiles []checksums

	// Where a read-back looks for new rows.
	size          int
	lastRow       client.Holding
	afterLastFile int
	rereadsLeft   int // known rows that read-backs may still read a second time
}

// recordKeys are those in the collection's record, which is the other place that may show keys. It can only be read whole.
type recordKeys struct {
	keys    keyledger.Shown
	size    int
	current bool // false before it is read, and after a write
}

func newInventory(c *client.Client, id string) *inventory {
	return &inventory{client: c, id: id, sentKeys: keyledger.Ledger{}, rereadsLeft: maxRereads}
}

// ensureCurrent lists the collection unless the run knows what it holds.
func (v *inventory) ensureCurrent(ctx context.Context) error {
	if v.current {
		return nil
	}
	v.record = recordKeys{}
	return v.list(ctx)
}

// list reads the whole collection. It keeps a fingerprint of each key, and never the rows.
func (v *inventory) list(ctx context.Context) error {
	v.keys, v.files, v.size, v.afterLastFile = &keyledger.Shown{}, nil, 0, 0
	err := v.client.EachHolding(ctx, v.id, v.addRows)
	v.listed, v.current = err == nil, err == nil || client.IsNotFound(err)
	if v.current {
		return nil
	}
	return err
}

// addRows takes rows that follow the last one known.
func (v *inventory) addRows(rows []client.Holding) {
	for _, row := range rows {
		v.keys.Add(row.Report.Type.Value, row.Report.Title.Value)
		if v.size, v.lastRow = v.size+1, row; isFile(row) {
			v.files, v.afterLastFile = append(v.files, row), v.size
		}
	}
}

// isFile leaves out the report keys, to which the service may give a file too.
func isFile(row client.Holding) bool {
	return (row.SHA256.Valid || row.MD5.Valid) && !slices.Contains(indicator.Types, indicator.Type(strings.ToUpper(row.Report.Type.Value)))
}

// file returns the attachment with these checksums, if the collection shows one.
func (v *inventory) file(sums checksums) (client.Holding, bool) {
	if i := slices.IndexFunc(v.files, sums.match); i >= 0 {
		return v.files[i], true
	}
	return client.Holding{}, false
}

// shownKeys returns the keys in the attachments and in the record. After a write it reads the record again, if the run can afford to.
func (v *inventory) shownKeys(ctx context.Context) (*keyledger.Shown, error) {
	if !v.record.current && v.record.size <= max(v.rereadsLeft, 0) {
		collection, err := v.client.Collection(ctx, v.id)
		if err != nil {
			return nil, err
		}
		v.rereadsLeft -= v.record.size
		v.record = recordKeys{current: true, size: len(collection.Contents.Reports)}
		for _, report := range collection.Contents.Reports {
			v.record.keys.Add(report.Type.Value, report.Title.Value)
		}
	}
	v.keys.Merge(&v.record.keys)
	return v.keys, nil
}
