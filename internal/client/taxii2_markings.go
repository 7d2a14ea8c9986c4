package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	markingType = "marking-definition"

	markingsPerPage = 100
	// maxMarkingsByID keeps the address of a request short.
	maxMarkingsByID = 20
	// Each object that a search reads costs a record, so it ends after this many definitions, or this many other objects.
	maxMarkingsSearched, maxOthersSearched = 10_000, 100
)

// TAXII2Markings reads the definitions with these ids from anywhere in a collection. It leaves out those that it cannot find.
func (c *Client) TAXII2Markings(ctx context.Context, root TAXII2Root, collection string, ids []string) ([]json.RawMessage, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	objects := root.request("collections", collection, "objects")
	return once(ctx, c, fmt.Sprint(objects.key(), " markings ", ids), unscoped, func() ([]json.RawMessage, error) {
		search := markingSearch{wanted: map[string]json.RawMessage{}, missing: len(ids)}
		for _, id := range ids {
			search.wanted[id] = nil
		}
		var err error
		if len(ids) <= maxMarkingsByID {
			err = search.in(ctx, c, objects.with(url.Values{"match[type]": {markingType}, "match[id]": {strings.Join(ids, ",")}}))
		}
		// Not every server takes a filter by id. One that ignores it has shown all its definitions already.
		if err == nil && search.unwanted == 0 {
			err = search.in(ctx, c, objects.with(url.Values{"match[type]": {markingType}}))
		}
		return search.found(), err
	})
}

type markingSearch struct {
	wanted  map[string]json.RawMessage // nil until it is found
	missing int
	// unwanted counts the objects that were read in vain, and others those of them that are no definition.
	unwanted, others int
}

func (s *markingSearch) in(ctx context.Context, c *Client, objects request) error {
	list := newTAXII2List(c, objects, true)
	for s.missing > 0 && list.more && s.unwanted < maxMarkingsSearched && s.others < maxOthersSearched {
		page, err := list.nextPage(ctx, markingsPerPage)
		if status := statusOf(err); status == http.StatusBadRequest || status == http.StatusNotFound {
			return nil // The server has no such type, or no such filter.
		}
		if err != nil {
			return err
		}
		for _, item := range page.items {
			head := headOf(item)
			switch definition, isWanted := s.wanted[head.ID]; {
			case !isWanted && head.Type != markingType:
				s.unwanted, s.others = s.unwanted+1, s.others+1
			case !isWanted:
				s.unwanted++
			case definition == nil:
				s.wanted[head.ID], s.missing = item, s.missing-1
			}
		}
	}
	return nil
}

func (s *markingSearch) found() []json.RawMessage {
	var definitions []json.RawMessage
	for _, id := range slices.Sorted(maps.Keys(s.wanted)) {
		if s.wanted[id] != nil {
			definitions = append(definitions, s.wanted[id])
		}
	}
	return definitions
}
