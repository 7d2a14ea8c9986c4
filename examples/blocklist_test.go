package examples_test

import (
	"testing"

	"terraform-provider-threatintel/internal/acctest"
	"terraform-provider-threatintel/internal/sandbox"
)

func TestAccBlocklistPaysOnlyForChanges(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	w := open(t, service, "complete/blocklist")
	w.Apply().Succeeds().NoWarnings()

	service.ResetCounters()
	service.PublishDelta(sandbox.Malware, []sandbox.IPRow{{IP: "192.0.2.77", Score: 9}})
	w.Apply().Succeeds()
	if got, records := w.Output("ipv4_cidrs"), service.RecordsServed(); got != `["192.0.2.77/32","203.0.113.8/29","203.0.113.64/30"]` || records != 1 {
		t.Errorf("got %s for %d records, want the new address too, for 1", got, records)
	}
	w.Plan("-var=max_entries=2", "-var=allow_truncation=false").Fails("no longer fits in 2 blocks")
}
