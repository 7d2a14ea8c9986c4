package client

import (
	"context"
	"fmt"
	"maps"
	"net/url"

	"terraform-provider-threatintel/internal/client/wire"
)

type searchPage[T any] struct {
	Total    wire.Integer `json:"total_rows"`
	Bookmark wire.Text    `json:"bookmark"`
	Rows     []T          `json:"rows"`
}

func (p searchPage[T]) wellFormed() bool { return p.Rows != nil || p.Total.Valid && p.Total.Value == 0 }

// search reads up to limit rows of an endpoint that pages with a bookmark. The service chooses the size of a page.
// It gives a bookmark after the last page too, so the total or an empty page ends the search.
func search[T any](ctx context.Context, c *Client, r request, limit int) (Rows[T], error) {
	r.maxItems = maxListRows
	return once(ctx, c, fmt.Sprint(r.key(), " hits ", limit), unscoped, func() (Rows[T], error) {
		var rows []T
		total, seenPages := 0, map[string]bool{}
		for next := r; ; {
			page, err := readSearchPage[T](ctx, c, next)
			if IsNotFound(err) && len(rows) > 0 {
				err = r.unusable("the page after %d rows was not found, so the rest cannot be read", len(rows))
			}
			if err != nil {
				return Rows[T]{}, err
			}
			content := fmt.Sprint(page.Rows)
			if seenPages[content] {
				return Rows[T]{}, r.unusable("the service repeated a page after %d rows, so the rest cannot be read", len(rows))
			}
			seenPages[content] = true
			rows = append(rows, page.Rows...)
			total = max(total, int(page.Total.Value))

			switch {
			case len(page.Rows) == 0:
				return firstRows(rows, limit), c.checkLength(ctx, r, int64(total), len(rows))
			case len(rows) > limit, len(rows) == limit && total > limit:
				return Rows[T]{Items: rows[:limit], Truncated: true}, nil
			case len(rows) >= total && (page.Total.Valid || page.Bookmark.Value == ""):
				return Rows[T]{Items: rows}, nil
			case page.Bookmark.Value == "":
				return Rows[T]{}, r.unusable(
					"the service gave no bookmark after %d of %d rows, so the rest cannot be read", len(rows), total)
			}
			if err := c.budget.Afford(min(total, limit) - len(rows)); err != nil {
				return Rows[T]{}, err
			}
			query := url.Values{"bookmark": {page.Bookmark.Value}}
			maps.Copy(query, r.query)
			next = r.with(query)
		}
	})
}

func readSearchPage[T any](ctx context.Context, c *Client, r request) (searchPage[T], error) {
	return metered(ctx, c, 1, func(int) (searchPage[T], int, error) {
		page, err := decode[searchPage[T]](ctx, c, r)
		return page, len(page.Rows), err
	})
}

func firstRows[T any](rows []T, limit int) Rows[T] {
	return Rows[T]{Items: rows[:min(len(rows), limit)], Truncated: len(rows) > limit}
}

// oneHit gives a single record the form of a search's result.
func oneHit[T any](record T, err error) (Rows[T], error) {
	if err != nil {
		return Rows[T]{}, err
	}
	return Rows[T]{Items: []T{record}}, nil
}
