package client

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/url"
	"reflect"
	"strconv"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// NoLimit asks a paged read for every row.
const NoLimit = math.MaxInt32 - 1

// Rows is the result of a paged read.
type Rows[T any] struct {
	Items     []T
	Truncated bool // more exist beyond the limit
}

// listing is an endpoint that pages with limit and skip. A feed's query must fix its end time.
type listing struct {
	request  request
	field    string
	pageSize int

	// mayCapPages is for an endpoint with no documented largest page: only an empty page ends it.
	mayCapPages bool
}

// getRows reads up to limit rows, and one more to learn whether the limit cut any off.
func getRows[T any](ctx context.Context, c *Client, l listing, limit int) (Rows[T], error) {
	return once(ctx, c, fmt.Sprint(l.request.key(), " rows ", limit), l.request.scope(), func() (Rows[T], error) {
		if err := affordRows[T](ctx, c, l, limit); err != nil {
			return Rows[T]{}, err
		}
		return readRows[T](ctx, c, l, limit)
	})
}

// affordRows looks for a row just past what max_records allows. One row then shows that the
// read cannot fit, where reading up to the budget would spend it all for an error.
func affordRows[T any](ctx context.Context, c *Client, l listing, limit int) error {
	left := c.budget.left()
	if limit <= left {
		return nil
	}
	beyond, _, err := readPage[T](ctx, c, l, left, 1)
	if err != nil || len(beyond) == 0 {
		return err
	}
	return c.budget.afford(left + 1)
}

func readRows[T any](ctx context.Context, c *Client, l listing, limit int) (Rows[T], error) {
	var (
		rows       []T
		pageStarts []int
		left       = c.budget.left()
	)
	for len(rows) <= limit {
		if len(rows) > 0 && (len(rows) == left || len(rows) == limit && c.budget.left() == 0) {
			// No record is left for a look past the end. Below the limit, affordRows has looked already.
			return Rows[T]{Items: rows, Truncated: len(rows) == limit}, nil
		}
		page, asked, err := readPage[T](ctx, c, l, len(rows), min(l.pageSize, limit+1-len(rows)))
		if err != nil {
			return Rows[T]{}, err
		}
		if repeatsAPage(rows, pageStarts, page) {
			return Rows[T]{}, l.request.unusable("the service repeated a page after %d rows, so the rest cannot be read", len(rows))
		}
		pageStarts = append(pageStarts, len(rows))
		rows = append(rows, page...)
		if len(page) == 0 || len(page) < asked && !l.mayCapPages {
			break
		}
		progress(ctx, "Reading "+l.request.escapedPath(), len(rows))
	}
	return Rows[T]{Items: rows[:min(len(rows), limit)], Truncated: len(rows) > limit}, nil
}

func readPage[T any](ctx context.Context, c *Client, l listing, skip, size int) (page []T, asked int, err error) {
	page, err = metered(ctx, c, size, func(allowed int) ([]T, int, error) {
		asked = allowed
		query := url.Values{"limit": {strconv.Itoa(allowed)}, "skip": {strconv.Itoa(skip)}}
		maps.Copy(query, l.request.query)
		rows, err := decodeList[T](ctx, c, l.request.with(query), l.field)
		return rows, len(rows), err
	})
	if skip > 0 && IsNotFound(err) {
		return nil, asked, nil // The API's way to say "no data".
	}
	return page, asked, err
}

func repeatsAPage[T any](rows []T, pageStarts []int, page []T) bool {
	for _, start := range pageStarts {
		if n := min(len(page), len(rows)-start); n > 0 && reflect.DeepEqual(page[:n], rows[start:start+n]) {
			return true
		}
	}
	return false
}

// progress shows in the log that a long read or write is moving.
func progress(ctx context.Context, activity string, done int) {
	tflog.Info(ctx, activity, map[string]any{"done": done})
}
