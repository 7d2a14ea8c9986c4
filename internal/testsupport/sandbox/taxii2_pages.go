package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
)

func contents(objects []TAXII2Object) []json.RawMessage {
	return mapped(objects, func(object TAXII2Object) json.RawMessage { return object.JSON })
}

// withArrivals adds the headers that say when a page's objects arrived.
func withArrivals(answer response, objects []TAXII2Object) response {
	const layout = "2006-01-02T15:04:05.000000Z"
	answer.header = map[string]string{}
	if len(objects) > 0 {
		answer.header["X-TAXII-Date-Added-First"] = objects[0].Added.UTC().Format(layout)
		answer.header["X-TAXII-Date-Added-Last"] = objects[len(objects)-1].Added.UTC().Format(layout)
	}
	return answer.costing(len(objects))
}

func (s *Server) envelopeOfObjects(c call, found []TAXII2Object, size int) response {
	var envelope struct {
		More    bool              `json:"more,omitempty"`
		Next    string            `json:"next,omitempty"`
		Objects []json.RawMessage `json:"objects,omitempty"`
	}
	skip, _ := strconv.Atoi(c.Query.Get("next"))
	if c.Query.Get("next") == "same" {
		skip = s.taxii2.place
	}
	objects := paged(found, page{max(skip, 0), size})
	s.taxii2.place = skip + len(objects)
	envelope.Objects, envelope.More = contents(objects), s.taxii2.place < len(found)
	switch {
	case envelope.More && c.quirks.TAXII2 == TAXII21:
		envelope.Next = strconv.Itoa(s.taxii2.place)
	case envelope.More && c.quirks.TAXII2 == TAXII21Reference:
		envelope.Next = "same"
	}
	return withArrivals(ok(envelope), objects)
}

var itemRange = regexp.MustCompile(`^items([ =])(\d{1,9})-(\d{1,9})$`)

func rangeOfObjects(c call, found []TAXII2Object, size int) response {
	start, reference := 0, c.quirks.TAXII2 == TAXII20Reference
	if match := itemRange.FindStringSubmatch(c.Header.Get("Range")); match != nil && (match[1] == "=") == reference {
		start, _ = strconv.Atoi(match[2])
		end, _ := strconv.Atoi(match[3])
		if !reference {
			end++
		}
		size = max(min(size, end-start), 0)
		if start >= len(found) {
			return taxii2Failure(http.StatusRequestedRangeNotSatisfiable, "The range is past the end.")
		}
	} else if reference && c.Header.Get("Range") != "" {
		return taxii2Failure(http.StatusBadRequest, "Bad Range header.")
	}
	objects := paged(found, page{start, size})
	answer := withArrivals(bundleOf(contents(objects)...), objects)
	if len(objects) < len(found) {
		answer.status = http.StatusPartialContent
		answer.header["Content-Range"] = fmt.Sprintf("items %d-%d/%d", start, start+max(len(objects)-1, 0), len(found))
	}
	return answer
}
