package client_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func wholeWindow(groupBy ...string) client.EventQuery {
	return client.EventQuery{From: time.UnixMilli(0), To: time.Now(), GroupBy: groupBy}
}

func TestLaterPagesOfEvents(t *testing.T) {
	t.Parallel()
	for paging, want := range map[sandbox.EventPaging]struct {
		total   int
		failure string
	}{
		sandbox.EventPagesWork:       {total: 18},
		sandbox.EventPagesEndWith204: {total: 18},
		sandbox.EventPagesRunDry:     {failure: "counts 18 items and sent only 5"},
		sandbox.EventPagesAreBare:    {failure: "lacks the fields"},
		sandbox.EventPagesFail:       {failure: "The search timed out"},
		sandbox.EventPagesRepeat:     {failure: "repeated a page"},
	} {
		s := startSandbox(t, sandbox.Quirks{EventPageSize: 5, EventPaging: paging})
		got, err := clientOf(t, s, 0).Events(t.Context(), wholeWindow())
		if want.failure != "" {
			expectFailure(t, err, want.failure)
		} else if err != nil || got.Total != want.total {
			t.Errorf("paging %d: %d events, %v; want %+v", paging, got.Total, err, want)
		}
	}
}

func TestMaxRecordsSaysThatALowerLimitOfEventsWouldNotHelp(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{EventPageSize: 5})
	_, err := clientOf(t, s, 17).Events(t.Context(), wholeWindow())
	if expectFailure(t, err, "whatever limit is"); s.RecordsServed() > 17 {
		t.Errorf("%d records were served", s.RecordsServed())
	}
}

func TestACountThatIgnoresTheFilterIsNoShortList(t *testing.T) {
	t.Parallel()
	s, query := startSandbox(t, sandbox.Quirks{EventTotalIgnoresFilter: true}), wholeWindow()
	s.SetEvents([]sandbox.Event{{}, {RiskLevel: "HIGH"}, {}})
	query.To, query.RiskLevels = time.Now(), []string{"HIGH"}
	if got, err := clientOf(t, s, 0).Events(t.Context(), query); err != nil || got.Total != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARepeatedEventEndsTheReadWithNoIDOrMatch(t *testing.T) {
	t.Parallel()
	for _, event := range []string{`{"time": 1}`, `{"id": "a", "data": {"applicationname": "Other"}}`} {
		s, query := startSandbox(t, sandbox.Quirks{}), wholeWindow()
		query.ApplicationName = "Payroll"
		pages := make([]sandbox.Fault, 9)
		for i := range pages {
			pages[i].Body = fmt.Sprintf(`{"response": {"events": {"search_after": {"time": "1", "id": "%d"}, "events": [%s]}}}`, i, event)
		}
		answerInTurn(s, "/events", pages...)
		_, err := clientOf(t, s, 0).Events(t.Context(), query)
		if expectFailure(t, err, "repeated a page"); len(s.Requests()) > 5 {
			t.Errorf("%s was read %d times", event, len(s.Requests())-1)
		}
	}
}

func TestAnAnswerThatIsNoPageOfEventsIsAnError(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{})
	for body, phrase := range map[string]string{
		`<html>Sign in</html>`:                                                             "lacks the fields",
		`{"response": {"events": {"events": [null]}}}`:                                     "null in place",
		`{"message": "Busy"}`:                                                              "Busy",
		`{"success": false, "response": {}}`:                                               "/v1.0/events",
		`{"response": {"error": "Timeout"}}`:                                               "Timeout",
		`{"response": {"events": {"error": "Timeout", "events": []}}}`:                     "Timeout",
		`{"response": {}, "message": "Internal error"}`:                                    "Internal error",
		`{"response": {"events": {"events": "none"}}}`:                                     "not the JSON",
		`{"response": {"events": {"events": [{"id": "a"}, {"id": "`:                        "not the JSON",
		`{"response": {"events": {"events": [` + strings.Repeat("{},", 300_000) + `{}]}}}`: "more list items than the limit",
	} {
		answerInTurn(s, "/events", sandbox.Fault{Body: body})
		_, err := clientOf(t, s, 0).Events(t.Context(), wholeWindow())
		expectFailure(t, err, phrase)
	}
}

func TestEveryFieldGroupsAsText(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{})
	s.SetEvents([]sandbox.Event{{
		Time: time.Date(2020, 3, 1, 12, 0, 0, 250e6, time.UTC), Data: map[string]string{"risk_score": "42.50", "origin": "2001:DB8:0::1"},
	}})
	query := wholeWindow(client.EventFields...)
	query.Identities = true
	got, err := clientOf(t, s, 0).Events(t.Context(), query)
	if err != nil || len(got.Groups) != 1 {
		t.Fatalf("got %+v, %v", got, err)
	}
	exact := map[string]string{
		"time": "2020-03-01T12:00:00.25Z", "month": "3", "risk_score": "42.5", "new_device": "false", "origin": "2001:db8::1",
	}
	for _, name := range client.EventFields {
		if value := got.Groups[0].Values[name]; value == "" || exact[name] != "" && value != exact[name] {
			t.Errorf("%s is %q", name, value)
		}
	}
}
