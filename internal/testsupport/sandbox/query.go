package sandbox

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"mime"
	"net/url"
	"strconv"
	"time"
)

// query reads parameters and remembers one that was wrong, so that a handler checks once.
type query struct {
	url.Values
	problem string
	maxPage int
}

func (c call) query() *query {
	return &query{Values: c.Query, maxPage: cmp.Or(c.quirks.MaxPage, unlimited)}
}

func (q *query) required(name string) string {
	if q.Get(name) == "" {
		q.problem = name + " is required."
	}
	return q.Get(name)
}

func (q *query) integer(name string, fallback, least, most int64) int64 {
	if !q.Has(name) {
		return fallback
	}
	n, err := strconv.ParseInt(q.Get(name), 10, 64)
	if err != nil || n < least || n > most {
		q.problem = fmt.Sprintf("%s must be an integer from %d to %d.", name, least, most)
		return fallback
	}
	return n
}

// choice returns one of the allowed values, the first by default.
func (q *query) choice(name string, allowed ...string) string {
	for _, value := range allowed {
		if !q.Has(name) || q.Get(name) == value {
			return value
		}
	}
	q.problem = fmt.Sprintf("%s must be one of %q.", name, allowed)
	return ""
}

func (q *query) timestamp(name string) time.Time {
	t, err := time.Parse(time.RFC3339, q.Get(name))
	if q.Has(name) && err != nil {
		q.problem = name + " must be an ISO 8601 timestamp."
	}
	return t
}

// window is a span of time that includes both ends. A zero end is open.
type window struct{ from, to time.Time }

func (q *query) window(from, to string) window {
	w := window{q.timestamp(from), q.timestamp(to)}
	if !w.to.IsZero() && w.from.After(w.to) {
		q.problem = from + " is after " + to + "."
	}
	return w
}

func (w window) holds(t time.Time) bool {
	return !t.Before(w.from) && (w.to.IsZero() || !t.After(w.to))
}

type page struct{ skip, limit int }

const unlimited = math.MaxInt32

func (q *query) page(defaultLimit, maxLimit int64) page {
	return page{int(q.integer("skip", 0, 0, unlimited)), min(int(q.integer("limit", defaultLimit, 1, maxLimit)), q.maxPage)}
}

func (p page) bounds(length int) (start, end int) {
	start = min(p.skip, length)
	return start, start + min(p.limit, length-start)
}

func paged[T any](items []T, p page) []T {
	start, end := p.bounds(len(items))
	return items[start:end]
}

func (c call) mediaType() string {
	mediaType, _, _ := mime.ParseMediaType(c.Header.Get("Content-Type"))
	return mediaType
}

func jsonBody[T any](c call) (body T, valid bool) {
	err := json.Unmarshal(c.Body, &body)
	return body, err == nil && c.mediaType() == "application/json"
}
