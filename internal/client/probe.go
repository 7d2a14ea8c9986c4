package client

import (
	"context"
	"net/http"
	"net/url"
)

// Probe reads JSON into a shape of the caller's, for the live check, which looks at what the typed reads hide.
// It is never remembered, and records says what the answer cost.
func Probe[T any](
	ctx context.Context, c *Client, service Service, path string, query url.Values, records func(T) int,
) (T, http.Header, error) {
	var header http.Header
	r := request{service: service, path: splitPath(path), query: query}
	value, err := metered(ctx, c, 1, func(int) (value T, _ int, err error) {
		answer, err := c.exchange(ctx, r)
		if header = answer.Header; err == nil {
			value, err = parse[T](c, r, answer.Body)
		}
		return value, records(value), err
	})
	return value, header, err
}

// probeAPI returns nil if the threat intelligence API answers. It asks the cheapest endpoint first, and goes on
// since any of them may be missing. It is outside max_records, which must not turn "no data" into an error.
func (c *Client) probeAPI(ctx context.Context) error {
	probe := func(path ...string) request {
		r := threatAPI(path...).free()
		r.Probe = true
		return r
	}
	_, versionErr := decode[Version](ctx, c, probe("version").limitedTo(maxRecordSize))
	if versionErr == nil {
		return nil
	}
	_, categoriesErr := decodeList[struct{}](ctx, c, probe("ipr", "categories"), "categories")
	if categoriesErr == nil {
		return nil
	}
	_, err := decodeList[struct{}](ctx, c, probe("casefiles"), "casefiles")
	if IsNotFound(err) && !IsNotFound(categoriesErr) {
		return categoriesErr // It says more than a 404 does.
	}
	return err
}

// ForgetCollection makes the next read of a collection ask the service again.
func (c *Client) ForgetCollection(id string) { c.memo.Forget(collectionScope(id)) }
