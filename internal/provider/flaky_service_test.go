package provider_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const busyRun = `
	data "threatintel_ip_reports" "many" { ips = [for i in range(200) : cidrhost("198.18.0.0/15", i)] }
	data "threatintel_early_warnings" "all" {}
	data "threatintel_taxii_poll" "bots" { collection = "ti.bots.ipv4" }
	data "threatintel_ip_blocklist" "spam" {
	  categories = ["Spam"]
	  min_score  = 7
	}
	data "threatintel_adaptive_risk_events" "each" {
	  count = 30
	  from  = "2020-01-01"
	  to    = "2020-01-02"
	  limit = 20 + count.index
	}
	resource "threatintel_collection_reports" "keys" {
	  collection_id = "` + sandbox.PrivateCollection + `"
	  sources       = ["keys.txt"]
	}
	output "results" {
	  value = {
	    reports   = data.threatintel_ip_reports.many.reports
	    hosts     = data.threatintel_early_warnings.all.hosts
	    polled    = data.threatintel_taxii_poll.bots.indicators
	    blocklist = data.threatintel_ip_blocklist.spam.ipv4_cidrs
	    events    = [for read in data.threatintel_adaptive_risk_events.each : read.events[*].id]
	    keys      = threatintel_collection_reports.keys.keys_sha256
	  }
	}`

const busyRunKeys = 5000

func startBusyRun(t *testing.T) (*acctest.Service, *acctest.Workspace) {
	t.Helper()
	s := acctest.Start(t, sandbox.Options{GenerateIPReports: true, Quirks: sandbox.Quirks{TAXIIPartSize: 1}})
	s.SetEvents(sandbox.GenerateEvents(40, time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC)))
	s.SetBase(sandbox.Spam, sandbox.GenerateIPRows("198.18.0.0", 100))
	w := s.Workspace(s.Config(busyRun, "max_retries = 8"))
	w.Write("keys.txt", strings.Join(sandbox.Addresses("198.18.0.1", busyRunKeys), "\n"))
	return s, w
}

func TestAccOneRequestInTenFails(t *testing.T) {
	t.Parallel()
	_, calm := startBusyRun(t)
	calm.Apply().Succeeds()

	s, w := startBusyRun(t)
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // Seeded, so that a failure repeats.
	met, eventRequests := map[string]int{}, 0
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if strings.HasSuffix(r.Path, "/events") {
			// Only twice: a slow request that met a third expiry would rightly give up.
			if eventRequests++; eventRequests == 15 || eventRequests == 30 {
				met["expired token"]++
				s.ExpireTokens()
			}
		}
		if r.Index%10 != 3 {
			return nil
		}
		kind := []string{"429", "5xx", "dropped", "cut"}[random.IntN(4)]
		met[kind]++
		return map[string]*sandbox.Fault{
			"429":     {Status: http.StatusTooManyRequests},
			"5xx":     {Status: http.StatusBadGateway, AfterEffect: random.IntN(2) == 0},
			"dropped": {Drop: true, AfterEffect: random.IntN(2) == 0},
			"cut":     {CutBody: true},
		}[kind]
	})

	// Reads recover by themselves. A write in doubt ends its apply, and the next one goes on.
	for applies := 1; ; applies++ {
		result := w.Apply()
		if result.ExitCode == 0 {
			break
		}
		if result.Fails("may have taken effect"); applies == 12 || t.Failed() {
			t.FailNow()
		}
	}
	s.Inject(nil)
	if got, want := w.Output("results"), calm.Output("results"); got != want {
		t.Errorf("results differ from those of a run with no faults:\n%.500s\n%.500s", got, want)
	}
	if keys := len(s.Keys(sandbox.PrivateCollection)); keys != busyRunKeys || len(met) != 5 {
		t.Errorf("%d keys written, want %d; faults met: %v", keys, busyRunKeys, met)
	}
}
