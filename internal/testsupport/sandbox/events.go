package sandbox

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// These are in every event's data, beyond the specified fields, so that a test can look for them in the state.
const (
	EventUserName = "sandbox-user@example.com"
	EventUserID   = "user-0001"
	EventOrigin   = "192.0.2.77"
)

// Event is an adaptive access event. Every empty field gets a default.
type Event struct {
	ID string
	// Time is cut to milliseconds, and defaults to now.
	Time time.Time
	// RiskLevel defaults to LOW.
	RiskLevel string
	// ApplicationName defaults to Payroll.
	ApplicationName string
	// Data overrides keys of the event's data; an empty value leaves the key out.
	Data map[string]string
}

// SetEvents replaces every event.
func (s *Server) SetEvents(events []Event) {
	defer s.lock()()
	s.events = nil
	s.addEvents(events)
}

// AddEvents adds events; call it from Inject to do so between pages.
func (s *Server) AddEvents(events ...Event) {
	defer s.lock()()
	s.addEvents(events)
}

func (s *Server) addEvents(events []Event) {
	now := time.Now()
	for _, e := range events {
		s.eventSerial++
		s.events = append(s.events, Event{
			ID: cmp.Or(e.ID, madeUUID("event", strconv.Itoa(s.eventSerial))), Time: cmp.Or(e.Time, now).Truncate(time.Millisecond).UTC(),
			RiskLevel: cmp.Or(e.RiskLevel, "LOW"), ApplicationName: cmp.Or(e.ApplicationName, "Payroll"), Data: maps.Clone(e.Data),
		})
	}
	slices.SortFunc(s.events, compareEvents)
}

func compareEvents(a, b Event) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) }

func (e Event) data() map[string]string {
	score, action, reason := "120", "ACTION_ALLOW", "Access from a known device"
	low, high := e.RiskLevel == "LOW", e.RiskLevel != "LOW" && e.RiskLevel != "MEDIUM"
	if high {
		score, action, reason = "870", "ACTION_DENY", "Access from a risky connection"
	} else if !low {
		score, action, reason = "450", "ACTION_MFA_PER_SESSION", "Access from a new device"
	}
	data := map[string]string{
		"applicationid": "app-" + madeID(e.ApplicationName)[:8], "applicationname": e.ApplicationName,
		"policy_id": "1001", "policy_name": "Adaptive sign-in", "rule_id": "2001", "rule_name": "Risk level",
		"risk_level": e.RiskLevel, "risk_score": score, "policy_action": action, "reason_id": "R" + score, "reason": reason,
		"csid": "session-" + e.ID, "snippet_id": "3001", "isp": "Example Network", "city": "Sydney", "country": "AUS",
		"behavioral_anomaly": strconv.FormatBool(high), "new_device": strconv.FormatBool(!low), "risky_device": "false",
		"risky_connection": strconv.FormatBool(high), "new_location": strconv.FormatBool(high),
		"username": EventUserName, "userid": EventUserID, "origin": EventOrigin,
	}
	maps.Copy(data, e.Data)
	maps.DeleteFunc(data, func(_, value string) bool { return value == "" })
	return data
}

// field spares building the whole data for the usual filters.
func (e Event) field(key string) string {
	switch {
	case key == "data.risk_level" && e.Data == nil:
		return e.RiskLevel
	case key == "data.applicationname" && e.Data == nil:
		return e.ApplicationName
	}
	for name, value := range e.data() {
		if key == "data."+name {
			return value
		}
	}
	return ""
}

type eventRecord struct {
	ID            string            `json:"id"`
	Type          string            `json:"event_type"`
	Time          int64             `json:"time"`
	IndexedAt     int64             `json:"indexed_at"`
	Year          int               `json:"year"`
	Month         time.Month        `json:"month"`
	Day           int               `json:"day"`
	CorrelationID string            `json:"correlationid"`
	GeoIP         json.RawMessage   `json:"geoip"`
	Data          map[string]string `json:"data"`
}

func (e Event) record() eventRecord {
	year, month, date := e.Time.Date()
	geoIP := json.RawMessage(`{"country_iso_code":"AU","location":{"lon":"151.2","lat":"-33.9"}}`)
	millis := e.Time.UnixMilli()
	return eventRecord{e.ID, "adaptive_risk", millis, millis + 250, year, month, date, "CORR_ID-" + e.ID, geoIP, e.data()}
}

type eventSearch struct {
	span      window
	size      int
	direction int
	after     *Event
	key       string
	values    []string
}

func (q *query) millis(name string, fallback time.Time) time.Time {
	return time.UnixMilli(q.integer(name, fallback.UnixMilli(), 0, math.MaxInt64))
}

func (q *query) eventSearch() eventSearch {
	q.required("event_type")
	q.choice("event_type", `"adaptive_risk"`)
	q.choice("range_type", "time")
	search := eventSearch{size: int(q.integer("size", 50, 1, 10000)), direction: 1, key: q.Get("filter_key")}
	search.span.to = q.millis("to", time.Now())
	search.span.from = q.millis("from", search.span.to.Add(-day))
	if q.choice("sort_order", "desc", "asc") == "desc" {
		search.direction = -1
	}
	if q.Has("after_time") || q.Has("after_id") {
		q.required("after_time")
		search.after = &Event{ID: q.required("after_id"), Time: q.millis("after_time", time.Time{})}
	}
	if q.Has("filter_key") || q.Has("filter_value") {
		err := json.Unmarshal([]byte("["+q.required("filter_value")+"]"), &search.values)
		if err != nil || len(q.Values["filter_key"]) != 1 || len(q.Values["filter_value"]) != 1 {
			q.problem = "A request takes one filter_key and one filter_value, a list of quoted strings."
		}
	}
	return search
}

type eventCursor struct {
	Total        int    `json:"total_events"`
	MaxSizeLimit string `json:"max_size_limit"`
	Time         string `json:"time,omitempty"`
	ID           string `json:"id,omitempty"`
}

type eventPage struct {
	Cursor eventCursor   `json:"search_after"`
	Events []eventRecord `json:"events,omitzero"`
}

func (search eventSearch) run(events []Event) eventPage {
	inOrder := slices.All(events)
	if search.direction < 0 {
		inOrder = slices.Backward(events)
	}
	result := eventPage{Cursor: eventCursor{MaxSizeLimit: "false"}}
	for _, e := range inOrder {
		if !search.span.holds(e.Time) || search.key != "" && !slices.Contains(search.values, e.field(search.key)) {
			continue
		}
		result.Cursor.Total++
		if len(result.Events) < search.size && (search.after == nil || compareEvents(e, *search.after)*search.direction > 0) {
			result.Events = append(result.Events, e.record())
			result.Cursor.Time, result.Cursor.ID = strconv.FormatInt(e.Time.UnixMilli(), 10), e.ID
		}
	}
	return result
}

func (s *Server) listEvents(c call) response {
	q := c.query()
	search := q.eventSearch()
	if q.problem != "" {
		return platformFailure(http.StatusBadRequest, "SBX0400E", q.problem)
	}
	if c.quirks.EventPageSize > 0 {
		search.size = min(search.size, c.quirks.EventPageSize)
	}
	result := search.run(s.events)
	if c.quirks.EventTotalIgnoresFilter {
		result.Cursor.Total = len(filtered(s.events, func(e Event) bool { return search.span.holds(e.Time) }))
	}
	if search.after != nil {
		if replacement, replaced := s.spoilLaterPage(c, &result); replaced {
			return replacement
		}
	}
	if c.quirks.SparseEvents {
		result.Cursor.Total = len(result.Events)
	} else if result.Events == nil {
		result.Events = []eventRecord{}
	}
	return ok(struct {
		Success  bool                 `json:"success,omitempty"`
		Response map[string]eventPage `json:"response"`
	}{!c.quirks.SparseEvents, map[string]eventPage{"events": result}})
}
