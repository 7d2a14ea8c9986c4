package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"terraform-provider-threatintel/internal/client/transport"
	"terraform-provider-threatintel/internal/client/wire"
)

const maxEventsPerPage = 10000

// levelFilter is empty for a level that the filter's syntax cannot hold, since no escape is known.
func (q EventQuery) levelFilter() string {
	if len(q.RiskLevels) == 0 || strings.ContainsAny(strings.Join(q.RiskLevels, ""), `",\`) {
		return ""
	}
	return `"` + strings.Join(q.RiskLevels, `","`) + `"`
}

func (q EventQuery) request(after eventCursor, size int) request {
	query := url.Values{
		"event_type": {`"adaptive_risk"`},
		"range_type": {"time"},
		"from":       {epochMilliseconds(q.From)},
		"to":         {epochMilliseconds(q.To)},
		"size":       {strconv.Itoa(size)},
		"sort_order": {"desc"},
	}
	if filter := q.levelFilter(); filter != "" {
		query.Set("filter_key", "data.risk_level")
		query.Set("filter_value", filter)
	}
	if after != (eventCursor{}) {
		query.Set("after_time", after.Time.Value)
		query.Set("after_id", after.ID.Value)
	}
	return request{service: EventsAPI, path: []string{"v1.0", "events"}, query: query}
}

type eventCursor struct {
	Time wire.Text `json:"time"`
	ID   wire.Text `json:"id"`
}

type eventPage struct {
	SearchAfter struct {
		eventCursor
		TotalEvents wire.Integer `json:"total_events"`
	} `json:"search_after"`
	Events []*Event `json:"events"` // An event is large to copy.
	otherFields
}

// otherFields keeps what an object holds beside the expected, which may be an error.
type otherFields struct {
	Rest jsontext.Value `json:",embed"` //nolint:staticcheck // An option of this decoder.
}

// isWhole is for a page that offers no cursor, as the specification allows, and counts no more than it holds.
func (p eventPage) isWhole() bool {
	total := p.SearchAfter.TotalEvents
	return p.SearchAfter.ID.Value == "" && total.Valid && total.Value <= int64(len(p.Events))
}

// next is the cursor that the service gave, or else the last event's time and id, which it consists of.
func (p eventPage) next() eventCursor {
	if p.SearchAfter.Time.Value != "" && p.SearchAfter.ID.Value != "" {
		return p.SearchAfter.eventCursor
	}
	if last := p.Events[len(p.Events)-1]; last.Time.Valid && last.ID.Valid {
		return eventCursor{Time: wire.Text{Optional: wire.Some(epochMilliseconds(last.Time.Value))}, ID: last.ID}
	}
	return eventCursor{}
}

type eventsAnswer struct {
	Response *struct {
		Events eventPage `json:"events"`
		otherFields
	} `json:"response"`
	otherFields
}

// eventPage decodes a page as it arrives. The list of events may be absent, but not the response that would hold it.
func (c *Client) eventPage(ctx context.Context, q EventQuery, after eventCursor) (eventPage, error) {
	return metered(ctx, c, maxEventsPerPage, func(allowed int) (eventPage, int, error) {
		var answer eventsAnswer
		r := q.request(after, allowed)
		r.stream = func(body io.Reader) ([]byte, error) {
			answer = eventsAnswer{}
			if decoder := wire.NewDecoder(body); decoder.PeekKind() == '{' {
				if err := json.UnmarshalDecode(decoder, &answer); err != nil {
					return nil, r.unusable("the answer is not the JSON that was expected (%s)", c.Redact(err.Error()))
				}
			}
			return answer.Rest, nil
		}
		sent, err := c.exchange(ctx, r)
		switch {
		case err != nil, sent.Status == http.StatusNoContent:
			return eventPage{}, 0, err
		case answer.Response == nil:
			return eventPage{}, 0, r.unusable("the answer lacks the fields that were expected. %s", c.messageIn(answer.Rest))
		}
		page := answer.Response.Events
		if slices.Contains(page.Events, nil) {
			return eventPage{}, 0, r.unusable("the answer has null in place of an event")
		}
		for _, nested := range []jsontext.Value{answer.Response.Rest, page.Rest} {
			if words, failed := transport.FailureIn(nested); failed {
				return eventPage{}, 0, r.unusable("the answer reports a failure. %s", c.Redact(words))
			}
		}
		return page, len(page.Events), nil
	})
}

// EventReportURL is the console page that shows the same window.
func (c *Client) EventReportURL(from, to time.Time) string {
	window := url.Values{"fromDate": {epochMilliseconds(from)}, "toDate": {epochMilliseconds(to)}}
	return c.config.IDPURL.Value + "/ui/admin/reports/adaptiveAccess?" + window.Encode()
}

func epochMilliseconds(instant time.Time) string { return strconv.FormatInt(instant.UnixMilli(), 10) }
