package resources

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

var unclearAnswers = []sandbox.Fault{
	{Body: `{"status": "No reports were created"}`}, {Body: `{"status": "0 reports created"}`}, {Body: `{"created": 0}`},
	{Body: `{"result": {"error": "busy"}}`}, {Status: http.StatusConflict, Body: `{"error": "already in progress"}`},
	{Status: http.StatusBadGateway},
}

func TestTheListingDecidesAnUnclearAnswer(t *testing.T) {
	t.Parallel()
	keys := addressKeys("241.0.0.0", 1100)
	for i, answer := range unclearAnswers {
		s, r := startSandbox(t, sandbox.Quirks{AttachmentOrder: sandbox.AttachmentOrder(i)}, 10), newReports(t)
		spoil(s, "/createreports", 2, true, answer)
		if diags := r.add(startRun(t, s), keys); !diags.HasError() || len(r.memory().ledger) != keysPerBatch {
			t.Errorf("%+v with no effect: %d keys recorded, %v", answer, len(r.memory().ledger), diags)
		}
		answer.AfterEffect = true
		spoil(s, "/createreports", 1, true, answer)
		r.mustAdd(startRun(t, s), keys)
		r.refresh(startRun(t, s), 0)
		wantEachOnce(t, s, keys)
	}
}

func TestMaxRecordsDoesNotStopTheLookAtAnUnclearAnswer(t *testing.T) {
	t.Parallel()
	s, keys := startSandbox(t, sandbox.Quirks{}, 10), addressKeys("241.0.0.0", 1100)
	spoil(s, "/createreports", 1, true, sandbox.Fault{Body: `{"status": "see the console"}`, AfterEffect: true})
	newReports(t).mustAdd(startLimitedRun(t, s, 20), keys)
	wantEachOnce(t, s, keys)
}

var swallowed = sandbox.Fault{Body: `{"status": "ok"}`}

func TestKeysThatTheReadBackMissedAreSentAgain(t *testing.T) {
	t.Parallel()
	forEachService(t, func(t *testing.T, s *sandbox.Server) {
		t.Helper()
		r, keys := newReports(t), addressKeys("241.0.0.0", 520)
		for _, step := range []struct{ keys, lostBatch, lostKeys int }{{510, 2, 10}, {520, 1, 10}} {
			spoil(s, "/createreports", step.lostBatch, false, swallowed)
			if diags := r.add(startRun(t, s), keys[:step.keys]); len(diags) != 1 || !strings.Contains(diags[0].Detail(), "(10 keys)") {
				t.Fatal(diags)
			}
			r.refresh(startRun(t, s), step.lostKeys)
			s.AddKeys(target, onService(keys[step.keys-1])) // It shows up after all.
			r.refresh(startRun(t, s), step.lostKeys-1)
			r.mustAdd(startRun(t, s), keys[:step.keys])
			r.refresh(startRun(t, s), 0)
			wantEachOnce(t, s, keys[:step.keys])
		}
	}, arrivalOrders, sortedOrders)
}

func TestAKeyThatIsDroppedTwiceIsNotSentForEver(t *testing.T) {
	t.Parallel()
	s, r, keys := startSandbox(t, sandbox.Quirks{}, 0), newReports(t), addressKeys("241.0.0.0", 3)
	r.mustAdd(startRun(t, s), keys[:2])
	spoil(s, "/createreports", 1, true, swallowed)
	r.add(startRun(t, s), keys)
	r.refresh(startRun(t, s), 1)
	if diags := r.add(startRun(t, s), keys); len(diags) != 1 || !strings.Contains(diags[0].Summary(), "twice") {
		t.Error(diags)
	}
	r.refresh(startRun(t, s), 0)
}

func TestKeysInAnUnknownSpellingAreNotSentAgain(t *testing.T) {
	t.Parallel()
	s, r, keys := startSandbox(t, sandbox.Quirks{}, 0), newReports(t), addressKeys("241.0.0.0", 3)
	r.mustAdd(startRun(t, s), keys[:2])
	s.Inject(func(request sandbox.Request) *sandbox.Fault {
		if request.Method != http.MethodPost {
			return nil
		}
		s.AddKeys(target, sandbox.Key{Type: "IP", Value: "Report on an address"})
		return &swallowed
	})
	r.mustAdd(startRun(t, s), keys)
	r.refresh(startRun(t, s), 0)
}
