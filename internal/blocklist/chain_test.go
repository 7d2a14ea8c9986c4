package blocklist

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestChainIsFollowedToEitherEnd(t *testing.T) {
	for _, end := range []sandbox.ChainEnd{sandbox.ChainEndsEmptyAndUnchanged, sandbox.ChainEndsEmpty, sandbox.ChainEndsUnchanged} {
		s, q := start(t), spamIn(t.TempDir())
		s.SetQuirks(sandbox.Quirks{ChainEnd: end})
		s.SetBase(sandbox.Spam, scored(9, "192.0.2.1", "192.0.2.3"))
		s.expect(q, "192.0.2.1/32 192.0.2.3/32", 1)

		s.PublishDelta(sandbox.Spam, scored(9, "192.0.2.2", "192.0.2.7"))
		s.PublishDelta(sandbox.Spam, scored(1, "192.0.2.1", "192.0.2.7"))
		s.expect(q, "192.0.2.2/31", 0)
		want := 3
		if end == sandbox.ChainEndsEmpty {
			want = 2 + maxEmptyDeltas
		}
		if got := len(s.Requests()); got != want {
			t.Errorf("end %d: %d requests, want %d for two deltas and the end", end, got, want)
		}
		s.expect(q, "192.0.2.2/31", 0)
	}
}

func TestChainsThatEndWell(t *testing.T) {
	s := start(t)
	for _, bodies := range []map[string]string{
		{"": answer(0), "0": answer(1, "192.0.2.1 9"), "1": answer(1)},                // an empty base is not the end, and 0 is an id
		{"": answer(1), "1": answer(1, "192.0.2.1 9")},                                // rows under an unchanged id count
		{"": answer(1, "192.0.2.1 9"), "1": `{"data":null,"pullID":"1"}`},             // no change, spelled as null
		{"": `{"data":[{"ip":3221225985,"score":9}],"pullID":1}`, "1": answer(1)},     // bare numbers, and no time
		{"": answer(1, "192.0.2.1 1"), "1": answer(2, "192.0.2.1 9"), "2": answer(1)}, // an empty delta that points back ends it
	} {
		s.script(bodies)
		s.expect(spamIn(""), "192.0.2.1/32", 1)
	}
}

func TestEmptyDeltasDoNotEndAChain(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	s.SetBase(sandbox.Spam, scored(9, "192.0.2.1"))
	s.expect(q, "192.0.2.1/32", 1)
	for _, ip := range []string{"192.0.2.3", "192.0.2.5"} {
		for range 96 { // a whole day
			s.PublishDelta(sandbox.Spam, nil)
		}
		s.PublishDelta(sandbox.Spam, scored(9, ip))
	}
	s.expect(q, "192.0.2.1/32 192.0.2.3/32 192.0.2.5/32", 0)
}

func TestUnreadableAnswersFailClosed(t *testing.T) {
	s := start(t)
	for body, phrase := range map[string]string{
		`{"pullID":2}`:           "lacks the fields",
		`{"data":[]}`:            "lacks the fields",
		`{"data":{},"pullID":2}`: "expected",
		`{"error":"try later"}`:  "try later",
		`{"data":[{"ip":"192.0.2.5","score":9}],"pullID":2,"error":"timeout"}`: "timeout",
		`<html>Sign in</html>`:                                "web page",
		answer(2, "192.0.2.5 high"):                           "not a number",
		answer(2, "192.0.2.5 NaN"):                            "not a number",
		answer(2, "192.0.2.500 9"):                            "192.0.2.500",
		answer(2, "192.0.2.010 9"):                            "ambiguous",
		answer(2, "192.0.2.5 9 x"):                            "not a time",
		`{"data":[null],"pullID":2}`:                          "none of the fields",
		`{"data":[{"score":9}],"pullID":2}`:                   "no address",
		`{"data":[{"ip":"192.0.2.5","score":""}],"pullID":2}`: "no score for 192.0.2.5",
	} {
		s.script(map[string]string{"": body, "2": answer(2)})
		s.expectError(spamIn(""), phrase)
		s.script(map[string]string{"": answer(1, "192.0.2.1 9"), "1": body, "2": answer(2)})
		s.expectError(spamIn(""), phrase)
	}
	s.script(map[string]string{"": `{"data":null,"pullID":2}`, "2": answer(2)})
	s.expectError(spamIn(""), "the base has no rows")
}

func TestAFailedPullFailsClosedAndLosesNothing(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	s.SetBase(sandbox.Spam, scored(9, "192.0.2.1"))
	for _, status := range []int{http.StatusInternalServerError, http.StatusNotFound, http.StatusPaymentRequired, http.StatusForbidden} {
		s.failNextDelta(sandbox.Fault{Status: status})
		s.expectError(q, strconv.Itoa(status))
		s.expect(q, "192.0.2.1/32", 0)
	}
	s.failNextDelta(sandbox.Fault{CutBody: true})
	s.expectError(q, "category Spam")
	s.failNextDelta(sandbox.Fault{Status: http.StatusNotFound})
	s.expectError(q, "delete "+q.CacheDir)
}

func TestOneFailedCategoryFailsAllAndStopsTheRest(t *testing.T) {
	s := start(t)
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Query.Get("category") == sandbox.Spam {
			t.Error("a base was paid for after the failure")
		}
		if r.Query.Get("category") == sandbox.Malware {
			return &sandbox.Fault{Status: http.StatusNotFound}
		}
		return nil
	})
	s.expectError(Query{Categories: []client.Category{sandbox.Spam, sandbox.Malware, sandbox.Bots}}, "category Malware")
}

func TestExpiryDiscardsOnlyThatCategory(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	q.Categories = append(q.Categories, sandbox.Bots)
	s.SetBase(sandbox.Spam, scored(9, "192.0.2.1"))
	s.SetBase(sandbox.Bots, scored(9, "192.0.2.9"))
	s.expect(q, "192.0.2.1/32 192.0.2.9/32", 2)
	s.SetBase(sandbox.Spam, scored(9, "192.0.2.3"))
	if result := s.expect(q, "192.0.2.3/32 192.0.2.9/32", 1); len(result.CacheWarnings) > 0 {
		t.Errorf("an expiry is routine, yet it warned: %q", result.CacheWarnings)
	}
}

func TestExpiryWithinARunPullsANewBase(t *testing.T) {
	s := start(t)
	s.SetBase(sandbox.Spam, scored(9, "192.0.2.1"))
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Index == 1 {
			s.SetBase(sandbox.Spam, scored(9, "192.0.2.3"))
		}
		return nil
	})
	s.expect(spamIn(""), "192.0.2.3/32", 2)
}

func TestEndlessChainsAreErrors(t *testing.T) {
	s := start(t)
	s.script(map[string]string{"": answer(1, "192.0.2.1 9")})
	s.expectError(spamIn(t.TempDir()), "410")
	if s.bases() != maxBases {
		t.Errorf("%d bases, want %d", s.bases(), maxBases)
	}

	s.script(map[string]string{"": answer(1), "1": answer(2, "192.0.2.1 9"), "2": answer(1, "192.0.2.1 1")})
	s.expectError(spamIn(""), "circle")

	q := spamIn(t.TempDir())
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		id, _ := strconv.Atoi(r.Query.Get("pull_id"))
		return &sandbox.Fault{Body: answer(min(id+1, maxDeltas+5), "192.0.2.1 9")}
	})
	s.expectError(q, "still not current")
	s.expect(q, "192.0.2.1/32", 0)
}

func TestARefusedCachedIDIsReplaced(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	s.SetBase(sandbox.Spam, scored(9, "192.0.2.1"))
	s.expect(q, "192.0.2.1/32", 1)

	s.Inject(func(sandbox.Request) *sandbox.Fault { return &sandbox.Fault{Status: http.StatusBadRequest} })
	s.expectError(q, "400")
	s.Inject(nil)
	s.expect(q, "192.0.2.1/32", 0)

	s.SetBase(sandbox.Spam, scored(9, "192.0.2.3"))
	s.failNextDelta(sandbox.Fault{Status: http.StatusBadRequest})
	if result := s.expect(q, "192.0.2.3/32", 1); !strings.Contains(strings.Join(result.CacheWarnings, ""), "refused the cached pull id") {
		t.Errorf("warnings = %q", result.CacheWarnings)
	}
}

func TestARunPullsACategoryOnce(t *testing.T) {
	s, dir := start(t), t.TempDir()
	s.SetQuirks(sandbox.Quirks{ChainEnd: sandbox.ChainEndsEmpty})
	run := client.New(s.config)
	var group errgroup.Group
	for i, cacheDir := range []string{dir, dir, dir + "/.", t.TempDir()} {
		group.Go(func() error {
			q := spamIn(cacheDir)
			q.Categories, q.MinScore = append(q.Categories, sandbox.Spam), float64(i)
			q.MaxShrinkPercent.Valid = i == 0
			_, err := Build(t.Context(), run, q)
			return err
		})
	}
	must(t, group.Wait())
	if got := len(s.Requests()); got != 1+maxEmptyDeltas {
		t.Errorf("%d requests, want the base and the end", got)
	}
}

func TestMaxRecordsStopsTheChain(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	s.SetBase(sandbox.Spam, scored(9, sandbox.Addresses("192.0.2.0", 8)...))
	s.config.MaxRecords = 7
	_, err := s.build(q)
	if _, stopped := errors.AsType[*client.BudgetError](err); !stopped || len(s.Requests()) != 1 {
		t.Fatalf("got %v after %d requests, want max_records after 1", err, len(s.Requests()))
	}
	s.expect(q, "192.0.2.0/29", 0) // The base was paid for, so it was kept.

	s.PublishDelta(sandbox.Spam, scored(9, sandbox.Addresses("192.0.2.8", 8)...))
	s.expectError(q, "max_records")
	s.expect(q, "192.0.2.0/28", 0)
	s.config.MaxRecords = 17
	s.expect(spamIn(""), "192.0.2.0/28", 1)
}
