package client

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"

	"terraform-provider-threatintel/internal/client/transport"
	"terraform-provider-threatintel/internal/client/wire"
)

// taxii2Page is one answer of a TAXII 2 server, of either version.
type taxii2Page struct {
	items       []json.RawMessage
	specVersion string
	first, last Arrival // of the items

	// The paging of 2.1.
	more bool
	next string

	// The paging of 2.0.
	partial      bool
	start, total wire.Optional[int]
}

type taxii2Body struct {
	Type        wire.Text         `json:"type"`
	SpecVersion wire.Text         `json:"spec_version"`
	More        wire.Flag         `json:"more"`
	Next        wire.Text         `json:"next"`
	Objects     []json.RawMessage `json:"objects"`
	Collections []json.RawMessage `json:"collections"`
}

var (
	emptyObject  = regexp.MustCompile(`^\s*\{\s*\}\s*$`)
	contentRange = regexp.MustCompile(`^items[ =]*(?:(\d+)-\d+|[^/]*)/(?:(\d+)|\*)$`)
)

func (e *taxii2Endpoint) pageOf(r request, answer transport.Answer) (taxii2Page, error) {
	var body taxii2Body
	saysNothing := answer.Status == http.StatusNoContent || emptyObject.Match(answer.Body) // TAXII leaves an empty list out.
	if !saysNothing {
		var err error
		if body, err = parse[taxii2Body](e.client, r, answer.Body); err != nil {
			return taxii2Page{}, err
		}
	}
	page := taxii2Page{
		items: body.Collections, specVersion: body.SpecVersion.Value, more: body.More.Value, next: body.Next.Value,
		partial: answer.Status == http.StatusPartialContent,
		first:   ParseArrival(answer.Header.Get("X-Taxii-Date-Added-First")),
		last:    ParseArrival(answer.Header.Get("X-Taxii-Date-Added-Last")),
	}
	if e.ofObjects {
		page.items = body.Objects
	}
	if page.items == nil && !saysNothing && !body.More.Valid && body.Type.Value != "bundle" {
		return taxii2Page{}, r.unusable("the answer is not a TAXII 2 list. %s", e.client.messageIn(answer.Body))
	}
	if match := contentRange.FindStringSubmatch(answer.Header.Get("Content-Range")); match != nil {
		page.start, page.total = optionalCount(match[1]), optionalCount(match[2])
	}
	return page, nil
}

func optionalCount(digits string) wire.Optional[int] {
	count, err := strconv.Atoi(digits)
	return wire.Optional[int]{Value: count, Valid: err == nil}
}
