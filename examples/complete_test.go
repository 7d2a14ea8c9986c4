package examples_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccAlertExitCode(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	w := open(t, service, "complete/alert")
	justNow := time.Now().Add(-time.Minute)
	highRisk := slices.Repeat([]sandbox.Event{{Time: justNow, RiskLevel: "HIGH"}}, 5)

	service.AddEvents(highRisk...)
	w.Run("plan", "-json").Succeeds().NoWarnings()

	service.AddEvents(sandbox.Event{Time: justNow, RiskLevel: "VERY_HIGH"},
		sandbox.Event{Time: justNow, RiskLevel: "HIGH", Data: map[string]string{"origin": ""}})
	service.SetIPReport(sandbox.CleanIP, sandbox.IPReport{Score: 4})
	for _, ip := range []string{"192.0.2.77", "2001:db8:100::77"} {
		service.SetIPReport(ip, sandbox.IPReport{Score: 8.6})
		service.AddFeedRows(sandbox.Malware, []sandbox.IPRow{{IP: ip, Score: 8.6, Created: justNow}})
	}
	w.Run("plan", "-json").
		Fails("turned bad: 192.0.2.10 scores 4, 192.0.2.77 scores 8.6, 2001:db8:100::77 scores 8.6.").
		Fails("High-risk sign-ins have spiked").
		Fails(`bad addresses: {"192.0.2.77":{"score":8.6,"sign_ins":6}}`).Hides(sandbox.EventUserName)

	service.SetEvents(nil)
	service.FailAll(http.MethodGet, "/ipr", sandbox.Fault{Status: http.StatusPaymentRequired})
	w.Run("plan", "-json").Fails("quota")
}

func TestAccCollectionAppliesTheSavedPlan(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	pullRequest, merge := open(t, service, "complete/collection"), open(t, service, "complete/collection")
	for _, w := range []*acctest.Workspace{pullRequest, merge} {
		w.Write("intel/2026/Late.CSV", "value\n198.51.100.200\n")
		w.Write("intel/.DS_Store", "\x00")
	}

	pullRequest.Plan("-out=tfplan").Exits(2).NoWarnings()
	merge.Write("tfplan", pullRequest.Read("tfplan"))
	merge.Apply("tfplan").Succeeds()

	keys, uploads := service.Keys(sandbox.PrivateCollection), service.Uploads(sandbox.PrivateCollection)
	if len(keys) != 11 || len(uploads) != 2 {
		t.Errorf("the collection has %d uploads and the keys %v, want 2 and 11", len(uploads), keys)
	}
}
