package sandbox

import (
	"net/http"
	"strconv"
)

// EventPaging says how the events API answers a request for any page but the first.
type EventPaging int

const (
	// EventPagesWork serves every page.
	EventPagesWork EventPaging = iota
	// EventPagesEndWith204 answers 204 in place of the empty last page.
	EventPagesEndWith204
	// EventPagesRunDry gives an empty page, though total_events counts more.
	EventPagesRunDry
	// EventPagesAreBare answers {"success": true} alone.
	EventPagesAreBare
	// EventPagesFail answers 200 with an error beside an empty response.
	EventPagesFail
	// EventPagesRepeat gives one event again and again, each time under a new cursor.
	EventPagesRepeat
)

// spoilLaterPage changes a page as the quirks say, or returns an answer to give in its place.
func (s *Server) spoilLaterPage(c call, result *eventPage) (replacement response, replaced bool) {
	switch c.quirks.EventPaging {
	case EventPagesWork:
	case EventPagesEndWith204:
		return empty(http.StatusNoContent), len(result.Events) == 0
	case EventPagesRunDry:
		result.Events = nil
	case EventPagesAreBare:
		return document(jsonType, []byte(`{"success": true}`)), true
	case EventPagesFail:
		return document(jsonType, []byte(`{"error": "The search timed out.", "response": {}}`)), true
	case EventPagesRepeat:
		s.eventSerial++
		result.Events = mapped(paged(s.events, page{0, 1}), Event.record)
		result.Cursor.Time, result.Cursor.ID = c.Query.Get("after_time"), strconv.Itoa(s.eventSerial)
	}
	return response{}, false
}
