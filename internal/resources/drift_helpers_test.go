package resources

import (
	"context"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// storedEntries stands for the private state.
type storedEntries map[string][]byte

func (s storedEntries) GetKey(_ context.Context, key string) ([]byte, diag.Diagnostics) {
	return s[key], nil
}

func (s storedEntries) SetKey(_ context.Context, key string, value []byte) diag.Diagnostics {
	s[key] = value
	return nil
}

// reportsUnderTest is one collection_reports, of which only the private state passes from run to run.
type reportsUnderTest struct {
	t       *testing.T
	private storedEntries
	noDrift bool
}

func newReports(t *testing.T) *reportsUnderTest {
	t.Helper()
	return &reportsUnderTest{t: t, private: storedEntries{}}
}

func (r *reportsUnderTest) memory() *keyMemory {
	r.t.Helper()
	var diags diag.Diagnostics
	memory := loadKeyMemory(r.t.Context(), r.private, &diags)
	if len(diags) > 0 {
		r.t.Fatal(diags)
	}
	return memory
}

// add applies those of the keys that the ledger lacks.
func (r *reportsUnderTest) add(run service, keys []indicator.Key) (diags diag.Diagnostics) {
	memory := r.memory()
	sender := keySender{keyMemory: memory, preferCount: r.noDrift, couldReveal: func(string) bool { return false }}
	sender.send(r.t.Context(), run.run, target, memory.ledger.Missing(keys), &diags)
	memory.save(r.t.Context(), r.private, &diags)
	return diags
}

func (r *reportsUnderTest) mustAdd(run service, keys []indicator.Key) {
	r.t.Helper()
	if diags := r.add(run, keys); len(diags) > 0 {
		r.t.Fatal(diags)
	}
}

// plan refreshes and saves nothing. It returns the number of keys to be sent again.
func (r *reportsUnderTest) plan(run service) (missing int, err error) {
	memory := r.memory()
	_, err = (&collectionReports{run}).findLostKeys(r.t.Context(), target, memory)
	return len(memory.missing), err
}

// refresh saves what it finds, as an apply does, and requires this number of keys to be sent again.
func (r *reportsUnderTest) refresh(run service, wantMissing int) {
	r.t.Helper()
	memory := r.memory()
	changed, err := (&collectionReports{run}).findLostKeys(r.t.Context(), target, memory)
	if err != nil || len(memory.missing) != wantMissing {
		r.t.Fatalf("%d keys are missing (%v), want %d", len(memory.missing), err, wantMissing)
	}
	if changed {
		memory.save(r.t.Context(), r.private, new(diag.Diagnostics))
	}
}

func addressKeys(first string, count int) (keys []indicator.Key) {
	for _, ip := range sandbox.Addresses(first, count) {
		keys = append(keys, indicator.Key{Type: indicator.IP, Value: ip})
	}
	return keys
}

func onService(key indicator.Key) sandbox.Key {
	return sandbox.Key{Type: string(key.Type), Value: key.Value}
}

func wantCost(t *testing.T, s *sandbox.Server, what string, most int, work func()) {
	t.Helper()
	s.ResetCounters()
	if work(); s.RecordsServed() > most {
		t.Errorf("%s cost %d records, want at most %d", what, s.RecordsServed(), most)
	}
}

func wantEachOnce(t *testing.T, s *sandbox.Server, groups ...[]indicator.Key) {
	t.Helper()
	times := map[sandbox.Key]int{}
	for _, key := range s.Keys(target) {
		times[key]++
	}
	for _, key := range slices.Concat(groups...) {
		if times[onService(key)] != 1 {
			t.Fatalf("the collection has %v %d times", key, times[onService(key)])
		}
	}
}
