package client

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync/atomic"
)

const (
	taxii2PageSize = 1000
	// maxEmptyTAXII2Pages is how many empty pages in a row may promise more.
	maxEmptyTAXII2Pages = 10
)

// expiredNext are the statuses with which a server may refuse a "next" that it has forgotten.
var expiredNext = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusGone, http.StatusUnprocessableEntity}

// taxii2List reads the pages of a list of objects or collections, by whichever paging each answer shows.
type taxii2List struct {
	taxii2Endpoint
	more bool

	at         taxii2Position
	seen       map[[sha256.Size]byte]bool
	size       int // of all items, in bytes
	emptyPages int

	// Of the last time that the read went back to an arrival.
	seenAtRestart int
	repeatsLeft   int // items that may come again before a new one must

	// Of the last page that was not empty.
	lastArrival Arrival
	lastServed  int
}

// taxii2Position says where a page starts. It is zero for the first page.
type taxii2Position struct {
	next       string
	addedAfter Arrival
	byRange    bool
	offset     int
	counted    bool // the server's total says that there is an item at offset
}

func newTAXII2List(c *Client, r request, ofObjects bool) *taxii2List {
	if ofObjects {
		r.maxItems = maxSmallItems
	}
	endpoint := taxii2Endpoint{client: c, request: r.limitedTo(maxPageSize), ofObjects: ofObjects}
	return &taxii2List{taxii2Endpoint: endpoint, more: true, seen: map[[sha256.Size]byte]bool{}}
}

// nextPage returns a page without the items that came before. It may hold more than size, since a server need not page.
func (l *taxii2List) nextPage(ctx context.Context, size int) (taxii2Page, error) {
	// The reference server gives fewer than asked, which for a page of one is none.
	size += l.emptyPages
	read := l.readWithNoGap
	if l.at.addedAfter.Valid && l.at.next == "" && l.emptyPages == 0 {
		read = l.readByArrival
	}
	page, err := read(ctx, size)
	if err != nil {
		return page, err
	}
	served := len(page.items)
	if served == 0 {
		l.emptyPages++
	} else {
		l.emptyPages, l.lastArrival, l.lastServed = 0, page.last, served
		if !slices.ContainsFunc(page.items[:served-1], l.isNew) { // Only the last item counts, and its arrival is known.
			page.first = cmp.Or(page.last, page.first)
		}
	}
	page.items = slices.DeleteFunc(page.items, l.sawBefore)
	l.at, l.more = l.after(page, served)

	switch {
	case l.size > maxPageSize:
		err = l.request.unusable(
			"the objects are larger than the limit of %d MiB; set a lower limit, and go on from cursor", maxPageSize>>20)
	case !l.more:
	case served > 0 && len(page.items) == 0:
		if l.repeatsLeft -= served; l.repeatsLeft < 0 {
			err = l.request.unusable("the server repeated a page after %d items, so the rest cannot be read", len(l.seen))
		}
	case l.emptyPages > maxEmptyTAXII2Pages || l.at == taxii2Position{}:
		err = l.request.unusable("the server says that there are more than %d items, but gives no way to read them", len(l.seen))
	}
	return page, err
}

// readWithNoGap guards against a server that keeps the reader's place behind one "next". If its answer is lost,
// the repeated request gets the page after it. So such a page is read again, from the arrival of the one before.
// So is a page whose "next" has expired, which on the reference server takes half a minute.
func (l *taxii2List) readWithNoGap(ctx context.Context, size int) (taxii2Page, error) {
	var sent atomic.Int32
	counting := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Add(1) }})
	page, err := l.read(counting, l.at, size)
	switch {
	case l.at.next != "" && slices.Contains(expiredNext, statusOf(err)) && l.lastArrival.Valid && len(l.seen) > l.seenAtRestart:
		return l.readByArrival(ctx, size)
	case err != nil, l.at.next == "", sent.Load() < 2, page.more && page.next != l.at.next:
		return page, err
	case l.lastArrival.Valid:
		return l.readByArrival(ctx, size)
	case page.more:
		err = l.request.unusable("a request had to be repeated after %d items, and the server may have passed over a page", len(l.seen))
	}
	return page, err
}

// readByArrival reads on from the last page's arrival. That page may have ended among objects that arrived together,
// and added_after is exclusive. So it asks for that instant again, with room for one repeat, and then for a page of them.
func (l *taxii2List) readByArrival(ctx context.Context, size int) (taxii2Page, error) {
	l.at = taxii2Position{addedAfter: l.lastArrival.justBefore()}
	if len(l.seen) > l.seenAtRestart {
		l.seenAtRestart, l.repeatsLeft = len(l.seen), len(l.seen)
	}
	for _, repeats := range slices.Compact([]int{1, l.lastServed}) {
		page, err := l.read(ctx, l.at, size+repeats)
		if err != nil || !page.more || page.next != "" || slices.ContainsFunc(page.items, l.isNew) {
			return page, err
		}
	}
	if err := l.client.budget.Afford(1); err != nil { // It was max_records that kept the pages short.
		return taxii2Page{}, err
	}
	const problem = "the objects that arrived at %s fill a whole page, and the server pages only by arrival, " +
		"so any others of that instant cannot be read. Narrow types, or raise the server's page size"
	if err := l.client.refuseShort(ctx, l.request, problem, l.lastArrival.Value); err != nil {
		return taxii2Page{}, err
	}
	l.at = taxii2Position{addedAfter: l.lastArrival}
	return l.read(ctx, l.at, size)
}

// isNew goes by content. The reference server gives the same "next" for every page, so that shows no repeat.
func (l *taxii2List) isNew(item json.RawMessage) bool { return !l.seen[sha256.Sum256(item)] }

// sawBefore also remembers a new item.
func (l *taxii2List) sawBefore(item json.RawMessage) bool {
	if !l.isNew(item) {
		return true
	}
	l.seen[sha256.Sum256(item)] = true
	l.size += len(item)
	return false
}

// after returns the position of the page that follows, and whether there is one.
func (l *taxii2List) after(page taxii2Page, served int) (taxii2Position, bool) {
	switch {
	case page.more && page.next != "":
		return taxii2Position{next: page.next, addedAfter: l.at.addedAfter}, true
	case page.partial || page.total.Valid:
		offset := l.at.offset + served // not the end that Content-Range names, which may be the one that was asked for
		more := served > 0
		if page.total.Valid {
			more = offset < page.total.Value
		}
		return taxii2Position{byRange: true, offset: offset, counted: page.total.Valid}, more || page.more
	case page.more:
		return taxii2Position{addedAfter: page.last}, true
	}
	return taxii2Position{}, l.at.counted && served == 0
}
