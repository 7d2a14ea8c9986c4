package client

import (
	"context"
	"net/http"
	"net/url"
)

// Probe reads JSON into a shape of the caller's, for the live check, which looks at what the typed reads hide.
// It is never remembered, and records says what the answer cost.
func Probe[T any](ctx context.Context, c *Client, service Service, path string, query url.Values, records func(T) int) (T, http.Header, error) {
	recorder := &headerRecorder{next: c.transport}
	observed := *c
	observed.transport = recorder
	answer, err := metered(ctx, c, 1, func(int) (T, int, error) {
		answer, err := decode[T](ctx, &observed, request{service: service, path: splitPath(path), query: query})
		return answer, records(answer), err
	})
	return answer, recorder.header, err
}

type headerRecorder struct {
	next   http.RoundTripper
	header http.Header // of the last answer
}

func (h *headerRecorder) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := h.next.RoundTrip(r)
	if err == nil {
		h.header = response.Header
	}
	return response, err
}

// ForgetCollection makes the next read of a collection ask the service again.
func (c *Client) ForgetCollection(id string) { c.memo.forget(collectionScope(id)) }

// RecordsRead is what the run has spent, as max_records counts it.
func (c *Client) RecordsRead() int {
	c.budget.mu.Lock()
	defer c.budget.mu.Unlock()
	return c.budget.spent
}
