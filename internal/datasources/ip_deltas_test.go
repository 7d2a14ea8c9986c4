package datasources_test

import (
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccIPDeltas(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	answers := map[string]string{
		"category=Anonymisation+Services": `{"pullID": 9007199254740993, "createdAt": "2026-01-31T10:00:00.000Z", "data": [
			{"ip": "2001:0DB8:0:0:0:0:0:1", "score": "6.9", "created": "2026-01-31T10:00:00.250+01:00"}, {"ip": "::ffff:192.0.2.0/120"}]}`,
		"category=Anonymisation+Services&pull_id=9007199254740993": `{"pullID": 7, "data": [{"ip": "0xC0000201", "score": 1}]}`,
		"category=Anonymisation+Services&pull_id=7":                `{"pullID": 7, "data": []}`,
	}
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if body, ok := answers[r.Query.Encode()]; ok {
			return &sandbox.Fault{Body: body}
		}
		return nil
	})
	acctest.Steps(t, resource.TestStep{
		Config: s.Config(`
			data "threatintel_ip_deltas" "base" { category = "anonymization services" }
			data "threatintel_ip_deltas" "next" {
			  category = "Anonymisation Services"
			  pull_id  = data.threatintel_ip_deltas.base.next_pull_id
			}
			data "threatintel_ip_deltas" "end" {
			  category = "Anonymisation Services"
			  pull_id  = data.threatintel_ip_deltas.next.next_pull_id
			}
			data "threatintel_ip_deltas" "expired" {
			  category = "Anonymisation Services"
			  pull_id  = 0
			}`),
		ConfigStateChecks: []statecheck.StateCheck{
			acctest.Expect("data.threatintel_ip_deltas.base", acctest.Values{
				"rows": `[{"ip":"2001:db8::1","score":6.9,"created":"2026-01-31T09:00:00.25Z"},` +
					`{"ip":"192.0.2.0/24","score":null,"created":null}]`,
				"category": `"anonymization services"`, "created_at": `"2026-01-31T10:00:00Z"`, "pull_id": `null`, "restarted": `false`,
			}),
			acctest.Expect("data.threatintel_ip_deltas.next",
				acctest.Values{"rows.0.ip": `"192.0.2.1"`, "next_pull_id": `7`, "restarted": `false`}),
			acctest.Expect("data.threatintel_ip_deltas.end", acctest.Values{"rows": `[]`, "next_pull_id": `7`}),
			acctest.Expect("data.threatintel_ip_deltas.expired", acctest.Values{"rows.#": `2`, "pull_id": `0`, "restarted": `true`}),
		},
	})
}

func TestAccIPDeltasFailures(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(`data "threatintel_ip_deltas" "bad" {
	  category = "Phishing"
	  pull_id  = 1.5
	}`)
	w.Plan().Fails("Invalid value for category").Fails("Invalid value for pull_id")

	s.FailAll(http.MethodGet, "/deltas", sandbox.Fault{Status: http.StatusGone})
	w.Write("main.tf", `data "threatintel_ip_deltas" "gone" {
	  category = "Spam"
	  pull_id  = 1
	}`)
	w.Plan().Fails("410")
	if got := len(s.Requests()); got != 2 {
		t.Errorf("%d requests, want the delta and one base", got)
	}
}
