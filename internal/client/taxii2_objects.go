package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// TAXII2Query selects the objects of a collection.
type TAXII2Query struct {
	Root       TAXII2Root
	Collection string
	AddedAfter Arrival
	Types      []string // empty means all
	Limit      int
}

// TAXII2Objects is the answer to a TAXII2Query.
type TAXII2Objects struct {
	// Objects has those that were asked for, and any definitions of markings that came with them.
	Objects     []json.RawMessage
	Count       int    // of those that were asked for
	SpecVersion string // "2.0" if they came in a bundle of that version
	Truncated   bool
	// Cursor is an added_after under which every object that was not read will still come.
	Cursor Arrival
}

// TAXII2Objects reads up to q.Limit objects.
func (c *Client) TAXII2Objects(ctx context.Context, q TAXII2Query) (TAXII2Objects, error) {
	query := url.Values{}
	if q.AddedAfter.Valid {
		query.Set("added_after", q.AddedAfter.inQuery())
	}
	if len(q.Types) > 0 {
		query.Set("match[type]", strings.Join(q.Types, ","))
	}
	r := q.Root.request("collections", q.Collection, "objects").with(query)

	return once(ctx, c, fmt.Sprint(r.key(), " objects ", q.Limit), unscoped, func() (TAXII2Objects, error) {
		return c.readObjects(ctx, r, q)
	})
}

// readObjects looks at one object past the limit, to learn where the cursor may stand.
func (c *Client) readObjects(ctx context.Context, r request, q TAXII2Query) (TAXII2Objects, error) {
	result := TAXII2Objects{Cursor: q.AddedAfter}
	for list := newTAXII2List(c, r, true); list.more; {
		if result.Count == q.Limit && c.budget.Left() == 0 {
			return result.cutBefore(Arrival{}, q.AddedAfter), nil // No record is left for a look past the limit.
		}
		page, err := list.nextPage(ctx, min(max(q.Limit-result.Count, 1), taxii2PageSize))
		if err != nil {
			return TAXII2Objects{}, err
		}
		if page.specVersion == "2.0" {
			result.SpecVersion = page.specVersion
		}
		if result.take(page.items, q); result.Truncated {
			return result.cutBefore(page.first, q.AddedAfter), nil
		}
		if len(page.items) > 0 && page.last.after(result.Cursor) {
			result.Cursor = page.last
		}
		progress(ctx, "Reading TAXII objects", result.Count)
	}
	return result, nil
}

// take adds a page's objects, as far as they fit. It filters too, since a server need not.
func (o *TAXII2Objects) take(objects []json.RawMessage, q TAXII2Query) {
	for _, object := range objects {
		objectType := headOf(object).Type
		wanted := len(q.Types) == 0 || slices.Contains(q.Types, objectType)
		fits := wanted && o.Count < q.Limit
		if fits {
			o.Count++
		} else if wanted {
			o.Truncated = true
		}
		if fits || objectType == markingType {
			o.Objects = append(o.Objects, object)
		}
	}
}

// cutBefore ends a read that began after start. The first unread object arrived no earlier than unread, if that is known.
func (o *TAXII2Objects) cutBefore(unread, start Arrival) TAXII2Objects {
	o.Truncated = true
	// added_after is exclusive, so a cursor at an instant that an unread object may share would skip it.
	if o.Cursor.Valid && !unread.after(o.Cursor) {
		o.Cursor = o.Cursor.justBefore()
		if unread.Valid {
			o.Cursor = unread.justBefore()
		}
	}
	if !o.Cursor.after(start) {
		o.Cursor = start
	}
	return *o
}

type objectHead struct{ Type, ID string }

// headOf is empty for what is no STIX object, which is for the STIX reader to report.
func headOf(object json.RawMessage) objectHead {
	var head objectHead
	_ = json.Unmarshal(object, &head)
	return head
}
