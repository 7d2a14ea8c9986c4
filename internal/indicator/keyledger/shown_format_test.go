package keyledger_test

import (
	"reflect"
	"testing"

	"terraform-provider-threatintel/internal/indicator/keyledger"
)

func TestStoredReportsOpenEqualAndRepeatNoKeyOfTheLedger(t *testing.T) {
	ledger, shown := keyledger.Ledger{}, &keyledger.Shown{}
	ledger.Sent(keys(t, "192.0.2.1", "https://example.com/a", "http://example.com/a", "CVE-2099-0001", "192.0.2.9"))
	for _, title := range []string{"192.0.2.1", "192.0.2.1", "example.com/a", "example.com/a", "192.0.2.2"} {
		shown.Add("", title)
	}
	ledger.Confirm(shown.Union(keyledger.ShownAsSent(keys(t, "CVE-2099-0001"))), nil) // That one is shown in another place.

	stored := shown.Store(ledger)
	if opened, err := stored.Open(ledger); err != nil || !reflect.DeepEqual(opened, shown) || stored.OtherCount() != 2 {
		t.Errorf("opened %v (%v) with %d others, want %v with 2", opened, err, stored.OtherCount(), shown)
	}
	stored.Others = stored.Others[1:]
	if _, err := stored.Open(ledger); err == nil {
		t.Error("damaged reports opened")
	}
}
