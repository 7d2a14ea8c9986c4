package datasources_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/samples"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const eventsType = "data.threatintel_adaptive_risk_events."

func TestAccEventsWindowsFiltersAndTypes(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{SparseEvents: true}})
	now := time.Now()
	s.SetEvents([]sandbox.Event{
		{ID: "new", Time: now.Add(-time.Minute), RiskLevel: "HIGH", ApplicationName: `Pay "roll"`},
		{ID: "very", Time: now.Add(-2 * time.Hour), RiskLevel: "VERY_HIGH"},
		{ID: "low", Time: now.Add(-3 * time.Hour)},
		{ID: "week", Time: now.Add(-3 * 24 * time.Hour), RiskLevel: "HIGH"},
		{ID: "old", Time: time.Date(2020, 3, 1, 12, 0, 0, 250e6, time.UTC), Data: map[string]string{
			"risk_score": "42.5", "new_device": "true", "risky_device": "false", "city": "",
		}},
	})
	acctest.Steps(t, resource.TestStep{
		Config: s.Config(`
			data "threatintel_adaptive_risk_events" "day" {}
			data "threatintel_adaptive_risk_events" "week" {
			  last        = "7d"
			  risk_levels = ["high", "Critical"]
			}
			data "threatintel_adaptive_risk_events" "app" {
			  application_name = "pay \"roll\""
			  risk_levels      = ["HIGH", "a\",\"LOW"]
			}
			data "threatintel_adaptive_risk_events" "cut" { limit = 2 }
			data "threatintel_adaptive_risk_events" "exact" { limit = 3 }
			data "threatintel_adaptive_risk_events" "counts" {
			  limit          = 1
			  include_events = false
			}
			data "threatintel_adaptive_risk_events" "old" {
			  from = "2020-03-01"
			  to   = "2020-03-02T01:00:00+01:00"
			}
			data "threatintel_adaptive_risk_events" "none" { to = "2019-01-01" }`),
		ConfigStateChecks: []statecheck.StateCheck{
			acctest.Expect(eventsType+"day", acctest.Values{
				"total": `3`, "events.0.id": `"new"`, "events.2.id": `"low"`,
				"counts_by_risk_level": `{"LOW":1,"MEDIUM":0,"HIGH":1,"VERY_HIGH":1}`,
			}),
			acctest.Expect(eventsType+"week",
				acctest.Values{"total": `2`, "counts_by_risk_level": `{"LOW":0,"MEDIUM":0,"HIGH":2,"CRITICAL":0}`}),
			acctest.Expect(eventsType+"app", acctest.Values{"total": `1`, "events.0.id": `"new"`}),
			acctest.Expect(eventsType+"cut", acctest.Values{"events.#": `2`, "truncated": `true`, "total": `3`}),
			acctest.Expect(eventsType+"exact", acctest.Values{"events.#": `3`, "truncated": `false`}),
			acctest.Expect(eventsType+"counts", acctest.Values{"events": `[]`, "total": `3`, "truncated": `false`}),
			acctest.Expect(eventsType+"old", acctest.Values{
				"events.0.time": `"2020-03-01T12:00:00.25Z"`, "events.0.year": `2020`, "events.0.risk_score": `42.5`,
				"events.0.new_device": `true`, "events.0.risky_device": `false`, "events.0.city": `null`, "from": `"2020-03-01"`,
				"report_url": `"` + s.IDPURL + `/ui/admin/reports/adaptiveAccess?fromDate=1583020800000&toDate=1583107200000"`,
			}),
			acctest.Expect(eventsType+"none", acctest.Values{"events": `[]`, "total": `0`}),
		},
	})
}

func TestAccEventsPageThroughOneMillisecond(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	instant := time.Now().Add(-time.Hour)
	events := sandbox.GenerateEvents(10500, instant)
	for i := range events {
		events[i].Time = instant
	}
	s.SetEvents(events)
	w := s.Workspace(`data "threatintel_adaptive_risk_events" "all" { limit = 10 }
		output "counts" { value = data.threatintel_adaptive_risk_events.all.counts_by_risk_level }`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"counts": `{"HIGH":3500,"LOW":3500,"MEDIUM":3500}`})
	if got := s.Count(http.MethodPost, "/token"); got != 1 {
		t.Errorf("%d token requests, want 1", got)
	}

	s.ResetCounters()
	w.Write("main.tf", s.Config(w.Read("main.tf"), "max_records = 100"))
	w.Plan().Fails("max_records")
	if got := s.Requests(); len(got) != 2 || got[1].Query.Get("size") != "100" {
		t.Errorf("want a token and one page of 100, got %d requests", len(got))
	}
}

func TestAccEventsRecordedEnvelope(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	recording := sandbox.Fault{Body: string(samples.Read(t, "responses/events-envelope.json"))}
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		switch {
		case r.Method != http.MethodGet:
			return nil
		case r.Query.Get("after_time") == "1559156150862" && strings.HasPrefix(r.Query.Get("after_id"), "def9ea72"):
			return &sandbox.Fault{Body: `{"response": {"events": {"search_after": {}}}}`}
		}
		return &recording
	})
	const read = `data "threatintel_adaptive_risk_events" "all" {}`
	acctest.Steps(t, resource.TestStep{
		Config: s.Config(read, "allow_short_lists = true"), // The recording was cut to one of its 54 events.
		ConfigStateChecks: []statecheck.StateCheck{acctest.Expect(eventsType+"all", acctest.Values{
			"total": `1`, "events.0.time": `null`, "events.0.risk_score": `null`, "events.0.geoip": `"(no such path)"`,
		})},
	})

	w := s.Workspace(read)
	s.FailAll(http.MethodGet, "/events", recording)
	w.Plan().Fails("repeated a page")
	const noCursor = `{"success": true, "response": {"events": {"search_after": {"total_events": %d}, "events": [{"time": 1}]}}}`
	s.FailAll(http.MethodGet, "/events", sandbox.Fault{Body: fmt.Sprintf(noCursor, 1)})
	w.Plan().Succeeds()
	s.FailAll(http.MethodGet, "/events", sandbox.Fault{Body: fmt.Sprintf(noCursor, 2)})
	w.Plan().Fails("no cursor")
	s.FailAll(http.MethodGet, "/events", sandbox.Fault{Body: `{"success": false}`})
	w.Plan().Fails("Unexpected answer")
}

func TestAccEventsBadWindows(t *testing.T) {
	t.Parallel()
	acctest.NewWorkspace(t, `
		data "threatintel_adaptive_risk_events" "a" { last = "7" }
		data "threatintel_adaptive_risk_events" "b" { from = "01/02/2026" }
		data "threatintel_adaptive_risk_events" "c" { limit = 0 }
		data "threatintel_adaptive_risk_events" "d" {
		  last = "1h"
		  to   = "2026-01-01"
		}
		data "threatintel_adaptive_risk_events" "e" {
		  from = "2026-01-02"
		  to   = "2026-01-01"
		}`).Plan().Fails("Invalid value for last").Fails("Invalid value for from").Fails("Invalid value for limit").
		Fails("Conflicting time window").Fails("ends before it starts")
}
