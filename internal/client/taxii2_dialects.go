package client

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
)

// taxii2Dialect is one way to ask a TAXII 2 server.
type taxii2Dialect struct {
	collectionsType, objectsType string
	byRange                      bool // it takes a Range header in place of a limit parameter
}

// taxii2Dialects are 2.1, the vendor's spelling of 2.1, and 2.0. A server refuses those that it does not speak.
var taxii2Dialects = []taxii2Dialect{
	{"application/taxii+json;version=2.1", "application/taxii+json;version=2.1", false},
	{"application/vnd.oasis.taxii+json; version=2.1", "application/vnd.oasis.stix+json; version=2.1", false},
	{"application/vnd.oasis.taxii+json; version=2.0", "application/vnd.oasis.stix+json; version=2.0", true},
}

// rangeFormats are the standard's spelling of Range and HTTP's. Servers take one or the other.
var rangeFormats = [2]string{"items %d-%d", "items=%d-%d"}

// taxii2Endpoint reads single pages, and learns from the first ones how the server wants to be asked.
type taxii2Endpoint struct {
	client    *Client
	request   request
	ofObjects bool

	dialect     *taxii2Dialect
	rangeFormat int
}

func (e *taxii2Endpoint) read(ctx context.Context, at taxii2Position, size int) (taxii2Page, error) {
	switch {
	case e.dialect == nil:
		return e.negotiate(ctx, size)
	case at.byRange, e.ofObjects && e.dialect.byRange && at == taxii2Position{}:
		return e.readRange(ctx, at, size)
	}
	return e.fetch(ctx, size, func(allowed int) request {
		query := url.Values{}
		maps.Copy(query, e.request.query)
		if e.ofObjects {
			query.Set("limit", strconv.Itoa(allowed))
		}
		if at.next != "" {
			query.Set("next", at.next)
		}
		if at.addedAfter.Valid {
			query.Set("added_after", at.addedAfter.inQuery())
		}
		return e.request.with(query)
	})
}

// negotiate reads the first page in the first dialect that the server takes.
func (e *taxii2Endpoint) negotiate(ctx context.Context, size int) (taxii2Page, error) {
	var refusal error
	for _, dialect := range taxii2Dialects {
		e.dialect, e.request = &dialect, e.request.accepting(dialect.collectionsType)
		if e.ofObjects {
			e.request = e.request.accepting(dialect.objectsType)
		}
		e.request.endsInSlash = true
		page, err := e.read(ctx, taxii2Position{}, size)
		if statusOf(err) == http.StatusNotFound { // The vendor's paths lack the standard's last slash.
			e.request.endsInSlash = false
			page, err = e.read(ctx, taxii2Position{}, size)
		}
		switch statusOf(err) {
		case http.StatusNotAcceptable, http.StatusUnsupportedMediaType, http.StatusBadRequest:
			if statusOf(refusal) != http.StatusBadRequest { // A 400 may be about the arguments, so it tells the user more.
				refusal = err
			}
		default:
			return page, err
		}
	}
	return taxii2Page{}, refusal
}

// readRange tries the other spelling of Range when the server refuses or ignores the one in use.
func (e *taxii2Endpoint) readRange(ctx context.Context, at taxii2Position, size int) (page taxii2Page, err error) {
	pastTheEnd := false
	for range rangeFormats {
		page, err = e.fetch(ctx, size, func(allowed int) request {
			return e.request.withHeader("Range", fmt.Sprintf(rangeFormats[e.rangeFormat], at.offset, at.offset+allowed-1))
		})
		status := statusOf(err)
		pastTheEnd = pastTheEnd || status == http.StatusRequestedRangeNotSatisfiable
		refused := status == http.StatusBadRequest || status == http.StatusRequestedRangeNotSatisfiable
		ignored := page.start.Valid && (page.start.Value != at.offset || len(page.items) > size)
		if !refused && !ignored {
			return page, err
		}
		e.rangeFormat = 1 - e.rangeFormat
	}
	switch {
	case err == nil && page.start.Value == at.offset:
		return page, nil // It is only longer than was asked.
	case pastTheEnd && !at.counted:
		return taxii2Page{}, nil
	case at.offset == 0 && !at.byRange: // The server may take no Range at all.
		return e.fetch(ctx, size, func(int) request { return e.request })
	case err == nil:
		err = e.request.unusable("the server was asked for the items from %d on, and gave those from %d", at.offset, page.start.Value)
	}
	return taxii2Page{}, err
}

// fetch makes one request within max_records, which may allow fewer items than size.
func (e *taxii2Endpoint) fetch(ctx context.Context, size int, build func(allowed int) request) (taxii2Page, error) {
	return metered(ctx, e.client, size, func(allowed int) (taxii2Page, int, error) {
		r := build(allowed)
		answer, err := e.client.exchange(ctx, r)
		if err != nil {
			return taxii2Page{}, 0, err
		}
		page, err := e.pageOf(r, answer)
		return page, len(page.items), err
	})
}
