package resources

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

var (
	arrivalOrders = map[string]sandbox.Quirks{
		"uploads first":       {},
		"keys first":          {AttachmentOrder: sandbox.KeysFirst},
		"newest first":        {AttachmentOrder: sandbox.NewestFirst},
		"by arrival":          {AttachmentOrder: sandbox.ByArrival},
		"by arrival reversed": {AttachmentOrder: sandbox.ByArrivalReversed},
		"capped pages":        {AttachmentOrder: sandbox.NewestFirst, MaxPage: 37},
		"null for empty":      {NullForEmpty: true},
		"respelled":           {Keys: sandbox.KeysShownRespelled},
		"keys with a file":    {KeyPlace: sandbox.KeysInAttachmentsWithFile},
		"keys in the record":  {KeyPlace: sandbox.KeysInContents},
	}
	sortedOrders = map[string]sandbox.Quirks{"by name": {AttachmentOrder: sandbox.ByName}, "by id": {AttachmentOrder: sandbox.ByID}}
	poorPaging   = map[string]sandbox.Quirks{
		"limit ignored":    {AttachmentPaging: sandbox.LimitIgnored},
		"fixed page size":  {AttachmentPaging: sandbox.LimitIgnored, MaxPage: 20, AttachmentOrder: sandbox.NewestFirst},
		"skip ignored":     {AttachmentPaging: sandbox.SkipIgnored},
		"paging ignored":   {AttachmentPaging: sandbox.PagingIgnored, AttachmentOrder: sandbox.NewestFirst},
		"pages of one row": {MaxPage: 1},
	}
)

func forEachService(t *testing.T, test func(*testing.T, *sandbox.Server), groups ...map[string]sandbox.Quirks) {
	t.Helper()
	for _, group := range groups {
		for name, quirks := range group {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, startSandbox(t, quirks, 0))
			})
		}
	}
}

func urlKeys(count int) (keys []indicator.Key) {
	for i := range count {
		keys = append(keys, indicator.Key{Type: indicator.URL, Value: fmt.Sprintf("https://bad.example.com/%d", i)})
	}
	return keys
}

func TestCostFollowsTheChangeAndNotTheCollection(t *testing.T) {
	t.Parallel()
	forEachService(t, func(t *testing.T, s *sandbox.Server) {
		t.Helper()
		old, others := append(addressKeys("241.0.0.0", 600), urlKeys(50)...), addressKeys("240.0.0.0", 50)
		added := addressKeys("241.0.10.0", 40) // As text, they sort among the old ones.
		for _, key := range others {
			s.AddKeys(target, onService(key))
		}
		s.AddUpload(target, sandbox.Upload{Filename: "a.xml", Content: []byte("<a/>")})
		r := newReports(t)
		r.mustAdd(startRun(t, s), old)
		wantCost(t, s, "a refresh", 7, func() { r.refresh(startRun(t, s), 0) })
		wantCost(t, s, "adding keys", len(added)+18, func() { r.mustAdd(startRun(t, s), added) })
		wantCost(t, s, "adding the keys of others", 5, func() { r.mustAdd(startRun(t, s), others) })
		wantCost(t, s, "the next refresh", 7, func() { r.refresh(startRun(t, s), 0) })
		wantEachOnce(t, s, old, others, added)

		s.RemoveKey(target, onService(added[20]))
		r.refresh(startRun(t, s), 1)
	}, arrivalOrders, sortedOrders)
}

// Someone else adds and removes at random, in small lists and large. The resource must know just what it has lost.
func TestEveryLossIsNoticed(t *testing.T) {
	t.Parallel()
	trial := func(addsWhileLosing bool) func(*testing.T, *sandbox.Server) {
		return func(t *testing.T, s *sandbox.Server) {
			t.Helper()
			random := rand.New(rand.NewPCG(20, 3)) //nolint:gosec // Seeded, so that a failure repeats.
			r, mine, othersAdded := newReports(t), []indicator.Key(nil), 0
			for round := range 14 {
				first := fmt.Sprintf("%d.0.0.0", 11+random.IntN(80)+100*(round%2))
				mine = indicator.Merge(append(mine, addressKeys(first, 1+random.IntN(2+round))...))
				r.mustAdd(startRun(t, s), mine)
				wantEachOnce(t, s, mine)

				lost := random.Perm(len(mine))[:min(random.IntN(3), len(mine)-1)]
				for _, i := range lost {
					s.RemoveKey(target, onService(mine[i]))
				}
				for n := random.IntN(3); n > 0 && (addsWhileLosing || len(lost) == 0); n-- {
					if othersAdded++; random.IntN(3) == 0 {
						s.AddUpload(target, sandbox.Upload{Filename: fmt.Sprint(othersAdded, ".xml"), Content: fmt.Append(nil, othersAdded)})
					} else {
						s.AddKeys(target, sandbox.Key{Type: "IP", Value: fmt.Sprint("240.0.0.", othersAdded)})
					}
				}
				r.refresh(startRun(t, s), len(lost))
			}
		}
	}
	forEachService(t, trial(true), arrivalOrders, poorPaging)
	forEachService(t, trial(false), sortedOrders)
}

func TestALossAndAnAdditionAreNoticedAcrossASortedList(t *testing.T) {
	t.Parallel()
	s, r, keys := startSandbox(t, sandbox.Quirks{AttachmentOrder: sandbox.ByName}, 0), newReports(t), addressKeys("241.0.0.100", 150)
	r.mustAdd(startRun(t, s), keys)
	s.RemoveKey(target, onService(keys[40]))
	s.AddKeys(target, sandbox.Key{Type: "URL", Value: keys[75].Value + "/a"})
	r.refresh(startRun(t, s), 1)
}

func TestResourcesOnOneCollectionStayCheap(t *testing.T) {
	t.Parallel()
	forEachService(t, func(t *testing.T, s *sandbox.Server) {
		t.Helper()
		first, second, apply := newReports(t), newReports(t), startRun(t, s)
		firstKeys, secondKeys := addressKeys("241.0.0.0", 300), addressKeys("242.0.0.0", 300)
		first.mustAdd(apply, firstKeys)
		uploadFile(t, apply, "<a/>")
		second.mustAdd(apply, secondKeys)

		planBoth := func(a, b *reportsUnderTest) {
			run := startRun(t, s)
			for _, r := range []*reportsUnderTest{a, b} {
				if missing, err := r.plan(run); missing > 0 || err != nil {
					t.Fatal(missing, err)
				}
			}
		}
		wantCost(t, s, "a plan that starts with the last writer", 7, func() { planBoth(second, first) })
		wantCost(t, s, "a plan that starts with the first", 25, func() { planBoth(first, second) })
		first.mustAdd(startRun(t, s), secondKeys)
		wantEachOnce(t, s, firstKeys, secondKeys)
	}, arrivalOrders)
}

func TestADroppedKeyIsNotSentAgain(t *testing.T) {
	t.Parallel()
	forEachService(t, func(t *testing.T, s *sandbox.Server) {
		t.Helper()
		r, keys := newReports(t), append(addressKeys("241.0.0.0", 30), urlKeys(30)...)
		r.mustAdd(startRun(t, s), keys)
		memory := r.memory()
		memory.ledger.Keep(keys[20:40])
		memory.save(t.Context(), r.private, new(diag.Diagnostics))
		wantCost(t, s, "adding them again", 5, func() { r.mustAdd(startRun(t, s), keys) })
		wantEachOnce(t, s, keys)
	}, arrivalOrders, sortedOrders)
}

func TestStateWithoutAListingListsOnce(t *testing.T) {
	t.Parallel()
	s, r, keys := startSandbox(t, sandbox.Quirks{}, 0), newReports(t), addressKeys("241.0.0.0", 100)
	r.mustAdd(startRun(t, s), keys)
	delete(r.private, string(listingEntry))
	s.RemoveKey(target, onService(keys[50]))
	wantCost(t, s, "the first refresh", 100, func() { r.refresh(startRun(t, s), 1) })
	wantCost(t, s, "the second", 7, func() { r.refresh(startRun(t, s), 1) })
}

func TestLateKeysAreWatchedOnceTheyShow(t *testing.T) {
	t.Parallel()
	s, r, keys := startSandbox(t, sandbox.Quirks{Keys: sandbox.KeysShownLate}, 200), newReports(t), addressKeys("241.0.0.0", 20)
	r.mustAdd(startRun(t, s), keys)
	wantCost(t, s, "a refresh before they show", 7, func() { r.refresh(startRun(t, s), 0) })
	s.Settle()
	wantCost(t, s, "a refresh after", len(keys)+15, func() { r.refresh(startRun(t, s), 0) })
	s.RemoveKey(target, onService(keys[5]))
	r.refresh(startRun(t, s), 1)
}

func TestNewRowsAreCountedWhereReadingThemCostsTooMuch(t *testing.T) {
	t.Parallel()
	for _, maxRecords := range []int{0, 50} {
		s, r, keys := startSandbox(t, sandbox.Quirks{}, 10), newReports(t), addressKeys("241.0.0.0", 600)
		r.noDrift = maxRecords == 0
		s.AddUpload(target, sandbox.Upload{Filename: "a.xml", Content: []byte("<a/>")})
		wantCost(t, s, "the apply", 30, func() { r.mustAdd(startLimitedRun(t, s, maxRecords), keys) })
		r.refresh(startLimitedRun(t, s, 10), 0)
		s.RemoveKey(target, onService(keys[3]))
		s.AddUpload(target, sandbox.Upload{Filename: "b.xml", Content: []byte("<b/>")})
		r.refresh(startRun(t, s), 1)
	}
}

func TestANullListProvesNoLoss(t *testing.T) {
	t.Parallel()
	keys := addressKeys("241.0.0.0", 30)
	for _, released := range []bool{false, true} {
		s, r := startSandbox(t, sandbox.Quirks{MaxPage: 10}, 0), newReports(t)
		r.mustAdd(startRun(t, s), keys)
		if released {
			delete(r.private, string(listingEntry))
		}
		for _, fromRequest := range []int{1, 2} {
			spoil(s, "/attachments", fromRequest, true, sandbox.Fault{Body: `{"attachments": null}`})
			if missing, err := r.plan(startRun(t, s)); err == nil {
				t.Errorf("null from request %d gave no error, and %d missing keys", fromRequest, missing)
			}
		}
		if !released && !r.add(startRun(t, s), addressKeys("242.0.0.0", 1)).HasError() || len(s.Keys(target)) != len(keys) {
			t.Error("a key was sent to a collection that could not be listed")
		}
	}

	s, r := startSandbox(t, sandbox.Quirks{KeyPlace: sandbox.KeysInContents}, 0), newReports(t)
	r.mustAdd(startRun(t, s), keys)
	spoil(s, target, 1, true, sandbox.Fault{Body: `{"caseFileID": "` + target + `", "contents": {"reports": null}}`})
	if _, err := r.plan(startRun(t, s)); !errors.Is(err, errNullList) {
		t.Errorf("a record with null for its reports gave %v", err)
	}
}

func TestAnUnlistedUploadIsLookedForOnlyInNewRows(t *testing.T) {
	t.Parallel()
	forEachService(t, func(t *testing.T, s *sandbox.Server) {
		t.Helper()
		r := newReports(t)
		r.mustAdd(startRun(t, s), addressKeys("241.0.0.0", 200))
		look := func(wantFiles int) {
			files, _, err := newInventory(startRun(t, s).client, target).filesSince(t.Context(), r.memory().listing.outline)
			if len(files) != wantFiles || err != nil {
				t.Errorf("%d files (%v), want %d", len(files), err, wantFiles)
			}
		}
		wantCost(t, s, "a look at no change", 2, func() { look(0) })
		s.AddUpload(target, sandbox.Upload{Filename: "a.xml", Content: []byte("<a/>")})
		wantCost(t, s, "a look at a late file", 8, func() { look(1) })
	}, arrivalOrders)
}
