package resources

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"terraform-provider-threatintel/internal/client"
)

// errMustList says that single rows cannot tell what became of a list.
var errMustList = errors.New("the list has changed in its middle, or the service does not page it")

// probe reads single rows of a collection's attachments, each once. The service gives no count of them and promises no order,
// so it relies only on the rows keeping their order. After an error it reads no more, and its results mean nothing.
type probe struct {
	client *client.Client
	id     string
	err    error

	rows             map[int]client.Holding
	firstPage        int // rows that came when the first was asked for
	minSize, maxSize int
	expectedNewRows  int
}

const (
	// maxProbedSize ends the search for the end of a list whose service caps skip, and so always has one more row.
	maxProbedSize = 1 << 25
	// maxGuesses is how far from the likely places a moved row is looked for.
	maxGuesses = 16
)

func newProbe(c *client.Client, id string, expectedNewRows int) *probe {
	return &probe{client: c, id: id, rows: map[int]client.Holding{}, maxSize: math.MaxInt, expectedNewRows: expectedNewRows}
}

// takeError returns the error that stopped the probe, and lets it go on.
func (p *probe) takeError() (err error) {
	err, p.err = p.err, nil
	return err
}

// giveUp stops the probe with errMustList, unless it has stopped already.
func (p *probe) giveUp() { p.err = cmp.Or(p.err, errMustList) }

// page may give more rows than were asked for, or fewer. None means that the list ends before skip.
func (p *probe) page(ctx context.Context, skip, limit int) []client.Holding {
	if p.err != nil || skip >= p.maxSize {
		return nil
	}
	page, err := p.client.HoldingsAt(ctx, p.id, skip, limit)
	startsOver := skip > 0 && len(page) > 0 && page[0] == p.rows[0]
	switch {
	case client.IsNotFound(err), startsOver && p.firstPage == 1, skip > maxProbedSize:
		p.err = errMustList
	case err != nil:
		p.err = err
	case startsOver: // The service ignores skip as it ignored limit, so the first page was the whole list.
		p.maxSize = p.firstPage
	case len(page) == 0:
		p.maxSize = skip
	default:
		p.minSize = max(p.minSize, skip+len(page))
		return page
	}
	return nil
}

// row must be asked for row 0 before any other, since a page that starts with that one shows that skip is ignored.
func (p *probe) row(ctx context.Context, at int) (row client.Holding, exists bool) {
	if _, read := p.rows[at]; !read {
		page := p.page(ctx, at, 1)
		for i := range page {
			p.rows[at+i] = page[i]
		}
		if at == 0 {
			p.firstPage = len(page)
		}
	}
	row, exists = p.rows[at]
	return row, exists
}

// size finds the number of rows. A look past the end costs no record, so the search leans that way.
func (p *probe) size(ctx context.Context, earlier int) int {
	expected := earlier + p.expectedNewRows
	for _, at := range []int{0, expected, expected - 1, earlier, earlier - 1} {
		if at == 0 || at >= p.minSize {
			p.row(ctx, at)
		}
	}
	for step := 32; p.err == nil && p.maxSize == math.MaxInt; step *= 32 {
		p.row(ctx, p.minSize+step)
	}
	for p.err == nil && p.minSize < p.maxSize {
		p.row(ctx, p.minSize+(p.maxSize-p.minSize)*3/4)
	}
	return p.minSize
}

// locate returns the landmarks at their present places, or nil and gives up unless they have kept their distances.
// With edgesOnly it leaves out the middle ones, which matter only where a loss and an addition have cancelled out.
func (p *probe) locate(ctx context.Context, earlier outline, edgesOnly bool) outline {
	if len(earlier) == 0 {
		p.giveUp()
	}
	moved, shift := slices.Clone(earlier), 0
	for i, mark := range earlier {
		isAt := func(shift int) bool {
			row, exists := p.row(ctx, mark.At+shift)
			return exists && landmarkOf(mark.At, row) == mark
		}
		if (!edgesOnly || earlier.isEdge(i)) && !isAt(shift) {
			var shifts []int
			if earlier.follows(i) {
				shifts = likelyShifts(shift+1, p.size(ctx, earlier.size())-earlier.size())
			}
			if found := slices.IndexFunc(shifts, isAt); found >= 0 {
				shift = shifts[found]
			} else {
				p.giveUp()
			}
		}
		if moved[i].At += shift; p.err != nil {
			return nil
		}
	}
	return moved
}

// likelyShifts are those near either bound: new rows come in one place, or as many keys in one place and a few files in another.
func likelyShifts(least, most int) (shifts []int) {
	for i := 0; i < maxGuesses && least+i <= most-i; i++ {
		shifts = append(shifts, most-i, least+i)
	}
	return shifts
}

// newRows reads the rows that have come since the earlier outline, and no others. Its landmarks are those of the whole list.
func (p *probe) newRows(ctx context.Context, earlier outline) *rowsRead {
	moved, read := p.locate(ctx, earlier, true), &rowsRead{}
	size := p.size(ctx, earlier.size())
	for i, mark := range moved {
		if earlier.follows(i) {
			p.readUpTo(ctx, mark.At, read)
		}
		read.landmarks = append(read.landmarks, mark)
	}
	p.readUpTo(ctx, size, read)
	return read
}

// readUpTo reads on from the last landmark.
func (p *probe) readUpTo(ctx context.Context, end int, read *rowsRead) {
	for start := read.landmarks.size(); p.err == nil && start < end; start = read.landmarks.size() {
		var page []client.Holding
		for row, known := p.rows[start]; known && start+len(page) < end; row, known = p.rows[start+len(page)] {
			page = append(page, row)
		}
		if len(page) == 0 {
			page = p.page(ctx, start, end-start)
		}
		if len(page) == 0 {
			p.giveUp()
		}
		read.add(start, page[:min(len(page), end-start)])
	}
}

// outline reads landmarks for a list of this size: evenly spread ones, and those around the located files, where keys may meet them.
func (p *probe) outline(ctx context.Context, size int, located outline) (marks outline) {
	var places []int
	for i := range maxLandmarks {
		places = append(places, (size-1)*i/(maxLandmarks-1))
	}
	for i, mark := range located {
		if mark.File && located.isEdge(i) {
			places = append(places, max(mark.At-1, 0), mark.At, min(mark.At+1, size-1))
		}
	}
	slices.Sort(places)
	for _, at := range slices.Compact(places) {
		row, exists := p.row(ctx, at)
		if marks = append(marks, landmarkOf(at, row)); !exists {
			p.giveUp()
		}
	}
	return marks.thinned()
}
