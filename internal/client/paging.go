package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strconv"
)

// NoLimit asks a paged read for every row.
const NoLimit = math.MaxInt32 - 1

// Rows is the result of a paged read.
type Rows[T any] struct {
	Items     []T
	Truncated bool // more exist beyond the limit
}

// listing is an endpoint that pages with limit and skip. A feed's query should fix its end time.
type listing struct {
	request    request
	field      string
	pageSize   int
	mayNotPage bool // the service may ignore limit and skip, and always give the whole list
}

// getRows reads up to limit rows, and one more to learn whether the limit cut any off.
func getRows[T any](ctx context.Context, c *Client, l listing, limit int) (Rows[T], error) {
	return once(ctx, c, fmt.Sprint(l.request.key(), " rows ", limit), l.request.scope(), func() (Rows[T], error) {
		var rows []T
		cut, err := eachPage(ctx, c, l, limit, func(page []T) { rows = append(rows, page...) })
		if err != nil {
			return Rows[T]{}, err
		}
		return Rows[T]{Items: rows[:min(len(rows), limit)], Truncated: cut}, nil
	})
}

// eachPage hands over the new rows of each page, the empty one too.
// Only an empty page or the limit ends a list: a short page may be the service's cap.
func eachPage[T any](ctx context.Context, c *Client, l listing, limit int, visit func([]T)) (cut bool, err error) {
	most, err := lengthBound[T](ctx, c, l, limit)
	if err != nil {
		return false, err
	}
	seen, lastWasShort := seenRows[T]{}, false
	for skip, have := 0, 0; skip < most; {
		if have > limit || have == limit && c.budgetFor(ctx).Left() == 0 {
			return true, nil // The limit is passed, or no record is left for a look past it.
		}
		size := min(l.pageSize, limit+1-have)
		page, asked, err := readPage[T](ctx, c, l, skip, size, lastWasShort)
		if err != nil {
			return false, err
		}
		if len(page) == 0 {
			visit(page)
			return false, nil
		}
		fresh, repeated := seen.add(page)
		if repeated && l.mayNotPage && len(page) == skip && len(page) != asked {
			return false, nil // The first answer again, so that was the whole list.
		} else if repeated {
			return false, l.request.unusable("the service repeated a page after %d rows, so the rest cannot be read", have)
		}
		visit(fresh)
		if l.mayNotPage && skip == 0 && len(page) > asked {
			return len(page) > limit, nil // It ignored limit, so that was the whole list.
		}
		skip, have, lastWasShort = skip+len(page), have+len(fresh), len(page) < asked
		progress(ctx, "Reading "+l.request.escapedPath(), have)
	}
	return false, nil
}

// lengthBound returns an upper bound on the list's length, or an error if the list cannot fit in max_records.
// It asks for the one row just past the budget: reading up to there would spend the whole budget for an error.
func lengthBound[T any](ctx context.Context, c *Client, l listing, limit int) (int, error) {
	left := c.budgetFor(ctx).Left()
	if limit <= left {
		return math.MaxInt, nil
	}
	beyond, _, err := readPage[T](ctx, c, l, left, 1, false)
	if _, unusable := errors.AsType[*AnswerError](err); unusable || len(beyond) > 1 {
		return math.MaxInt, nil // This showed nothing, so the pages must tell.
	}
	if err != nil || len(beyond) == 0 {
		return left, err
	}
	if l.mayNotPage { // The row may be the whole list.
		if first, _, err := readPage[T](ctx, c, l, 0, 1, false); err != nil || reflect.DeepEqual(first, beyond) {
			return math.MaxInt, err
		}
	}
	return 0, c.budgetFor(ctx).Afford(left + 1)
}

// readPage asks for up to size rows, or for fewer if max_records allows no more.
// With endLikely it asks even when max_records is spent, since the empty page that proves the end costs nothing.
func readPage[T any](ctx context.Context, c *Client, l listing, skip, size int, endLikely bool) (page []T, asked int, err error) {
	if endLikely && c.budgetFor(ctx).Left() == 0 {
		size = 0
	}
	page, err = metered(ctx, c, size, func(allowed int) ([]T, int, error) {
		asked = max(allowed, 1)
		query := url.Values{"limit": {strconv.Itoa(asked)}, "skip": {strconv.Itoa(skip)}}
		maps.Copy(query, l.request.query)
		r := l.request.with(query)
		r.expectedRows, r.earlierRows = min(skip, asked), skip
		rows, err := decodeList[T](ctx, c, r, l.field)
		return rows, len(rows), err
	})
	if skip > 0 && IsNotFound(err) { // It must not pass for "no such list".
		err = l.request.unusable("the page after %d rows was answered with 404 Not Found, so the rest cannot be read", skip)
	}
	return page, asked, err
}

// maxOverlap is how far back a row is looked for: the largest page of any list.
const maxOverlap = 10_000

// seenRows remembers the latest rows of a list, and the first row of each page.
type seenRows[T any] struct{ latest, pageStarts []T }

// add drops the rows at a page's start that came before: a row that arrives during the read pushes others onto the next page.
// A page is repeated if it begins as an earlier one did, unless it goes on past the latest rows.
func (s *seenRows[T]) add(page []T) (fresh []T, repeated bool) {
	fresh, i := page, indexOfRow(s.latest, page[0])
	for ; i >= 0 && i < len(s.latest) && len(fresh) > 0 && reflect.DeepEqual(s.latest[i], fresh[0]); i++ {
		fresh = fresh[1:]
	}
	repeated = indexOfRow(s.pageStarts, page[0]) >= 0 && (len(fresh) == 0 || len(fresh) == len(page))
	s.latest, s.pageStarts = append(s.latest, fresh[max(len(fresh)-maxOverlap, 0):]...), append(s.pageStarts, page[0])
	s.latest = s.latest[max(len(s.latest)-maxOverlap, 0):]
	return fresh, repeated
}

func indexOfRow[T any](rows []T, row T) int {
	if holdings, ok := any(rows).([]Holding); ok { // There may be millions, and reflection is slow.
		holding, _ := any(row).(Holding)
		return slices.Index(holdings, holding)
	}
	return slices.IndexFunc(rows, func(other T) bool { return reflect.DeepEqual(other, row) })
}
