package main

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
)

var eventChecks = []check{
	{"events-cursor", "search_after leads to the next event", (*account).eventsCursor},
	{"events-total", "total_events counts the whole window", (*account).eventsTotal},
	{"events-filter", "a filter on data.risk_level is applied", (*account).eventsFilter},
	{"risk-levels", "the levels are LOW, MEDIUM and HIGH", (*account).riskLevels},
	{"events-identities", "events have origin, username and userid", (*account).eventsIdentities},
}

const tooFewEvents = "the last 7 days have too few events"

type eventPage struct {
	SearchAfter struct {
		Total    wire.Integer `json:"total_events"`
		Time, ID wire.Text
	} `json:"search_after"`
	Events []client.Event
}

// events reads one page of the last week, with the extra parameters.
func (a *account) events(ctx context.Context, size int, extra url.Values) (eventPage, error) {
	type answer struct{ Response struct{ Events eventPage } }
	query := url.Values{
		"event_type": {`"adaptive_risk"`}, "range_type": {"time"}, "sort_order": {"desc"}, "size": {strconv.Itoa(size)},
		"from": {strconv.FormatInt(a.Now().Add(-7*24*time.Hour).UnixMilli(), 10)}, "to": {strconv.FormatInt(a.Now().UnixMilli(), 10)},
	}
	maps.Copy(query, extra)
	records := func(got answer) int { return len(got.Response.Events.Events) }
	got, _, err := client.Probe(ctx, a.Client, client.EventsAPI, "v1.0/events", query, records)
	return got.Response.Events, err
}

// twoEvents gives the newest two events, and the page that holds only the first. Its finding says why it cannot.
func (a *account) twoEvents(ctx context.Context) (both, first eventPage, problem *finding) {
	both, err := a.events(ctx, 2, nil)
	if err == nil {
		first, err = a.events(ctx, 1, nil)
	}
	if err != nil {
		return both, first, new(failure(err))
	}
	if len(both.Events) < 2 {
		return both, first, new(skip(tooFewEvents))
	}
	return both, first, nil
}

func (a *account) eventsCursor(ctx context.Context) finding {
	both, first, problem := a.twoEvents(ctx)
	if problem != nil {
		return *problem
	}
	cursor := first.SearchAfter
	next, err := a.events(ctx, 1, url.Values{"after_time": {cursor.Time.Value}, "after_id": {cursor.ID.Value}})
	if err != nil {
		return failure(err)
	}
	follows := len(next.Events) == 1 && next.Events[0].ID.Valid && next.Events[0].ID == both.Events[1].ID
	return judge(follows, "events on the page after the newest: %d; it is the second newest: %t", len(next.Events), follows)
}

func (a *account) eventsTotal(ctx context.Context) finding {
	_, first, problem := a.twoEvents(ctx)
	if problem != nil {
		return *problem
	}
	total := first.SearchAfter.Total
	if !total.Valid {
		return judge(false, "the answer has no total_events")
	}
	return judge(total.Value >= 2, "a page of one event, of at least two, has total_events %d", total.Value)
}

func (a *account) eventsFilter(ctx context.Context) finding {
	page, err := a.events(ctx, 5, url.Values{"filter_key": {"data.risk_level"}, "filter_value": {`"MEDIUM"`}})
	if err != nil {
		return failure(err)
	}
	levels := page.levels()
	if len(levels) == 0 {
		return skip(tooFewEvents)
	}
	return judge(slices.Equal(levels, []string{"MEDIUM"}), "asking for MEDIUM gave %q", levels)
}

func (a *account) riskLevels(ctx context.Context) finding {
	page, err := a.events(ctx, 20, nil)
	if err != nil {
		return failure(err)
	}
	levels := page.levels()
	if len(levels) == 0 {
		return skip(tooFewEvents)
	}
	other := slices.ContainsFunc(levels, func(level string) bool { return !slices.Contains([]string{"LOW", "MEDIUM", "HIGH"}, level) })
	return judge(!other, "the newest %d events have %q", len(page.Events), levels)
}

// eventsIdentities prints no value, since they are personal data.
func (a *account) eventsIdentities(ctx context.Context) finding {
	page, err := a.events(ctx, 1, nil)
	if err != nil {
		return failure(err)
	}
	if len(page.Events) == 0 {
		return skip(tooFewEvents)
	}
	who := page.Events[0].Data.EventIdentity
	return judge(who.Origin.Valid && who.Username.Valid && who.UserID.Valid,
		"the newest event has origin: %t; username: %t; userid: %t", who.Origin.Valid, who.Username.Valid, who.UserID.Valid)
}

func (p eventPage) levels() []string {
	seen := map[string]bool{}
	for _, event := range p.Events {
		seen[event.Data.RiskLevel.Value] = true
	}
	return slices.Sorted(maps.Keys(seen))
}
