package blocklist

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAnEmptyBaseIsNamedAndNeverCached(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	s.script(map[string]string{"": answer(1), "1": answer(2, "192.0.2.9 9"), "2": answer(2)})
	result := s.expect(q, "192.0.2.9/32", 1)
	if !slices.Equal(result.EmptyBases, q.Categories) || len(result.CacheWarnings) > 0 {
		t.Errorf("got %+v, want only the empty base named", result)
	}
	s.script(map[string]string{"": answer(3, "192.0.2.1 9"), "2": answer(2), "3": answer(3)})
	s.expect(q, "192.0.2.1/32", 1)
}

func TestAnEmptyCacheFromAnEarlierReleaseIsIgnored(t *testing.T) {
	s, q, file := warm(t)
	cached, err := file.load()
	must(t, err)
	must(t, os.WriteFile(file.path(), encodeChain(t, chain{pullID: cached.pullID}, file.key), privateFile))
	s.expect(q, "192.0.2.1/32", 1)
}

func TestAShrunkenCategoryIsRefusedUntilItIsAccepted(t *testing.T) {
	four := sandbox.Addresses("192.0.2.0", 4)
	for name, shrink := range map[string]func(*service){
		"a small base": func(s *service) { s.SetBase(sandbox.Spam, scored(9, four[0])) },
		"a delta":      func(s *service) { s.PublishDelta(sandbox.Spam, scored(1, four[1:]...)) },
		"a small base after a failed one": func(s *service) {
			s.SetBase(sandbox.Spam, scored(9, four[0]))
			s.Inject(func(r sandbox.Request) *sandbox.Fault {
				if r.Query.Has("pull_id") {
					return nil
				}
				return &sandbox.Fault{Status: http.StatusInternalServerError}
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, q := start(t), spamIn(t.TempDir())
			q.MaxShrinkPercent = wire.Some(74.9)
			s.SetBase(sandbox.Spam, scored(9, four...))
			s.expect(q, "192.0.2.0/30", 1)
			files, err := cacheFiles(client.New(s.config), q.CacheDir, q.Categories)
			must(t, err)
			before := read(t, files[sandbox.Spam].path())

			shrink(s)
			s.expectError(q, "category Spam")
			s.Inject(nil)
			s.expectError(q, "fell from 4 rows to 1")
			if !bytes.Equal(read(t, files[sandbox.Spam].path()), before) {
				t.Error("a refused list replaced the cache")
			}

			q.MaxShrinkPercent = wire.Some(75.0)
			_, err = s.build(q) // A fall of exactly the limit passes.
			must(t, err)
			q.MaxShrinkPercent = wire.Some(0.0)
			s.expect(q, "192.0.2.0/32", 0)
		})
	}
}

func TestAnUnguardedListInTheRunDoesNotHideAShrink(t *testing.T) {
	none, half := wire.Optional[float64]{}, wire.Some(50.0)
	for _, guards := range [][]wire.Optional[float64]{{none, half}, {half, none}} {
		s, q, _ := warm(t)
		s.SetBase(sandbox.Spam, scored(1, "192.0.2.1"))
		for run := range 2 {
			c := client.New(s.config)
			for _, q.MaxShrinkPercent = range guards {
				result, err := Build(t.Context(), c, q)
				must(t, result.Accept())
				if _, refused := errors.AsType[*ShrinkError](err); refused != q.MaxShrinkPercent.Valid || !refused && err != nil {
					t.Errorf("run %d of %v gave %v for the guard %v", run+1, guards, err, q.MaxShrinkPercent)
				}
			}
		}
	}
}

func rowsOf(count int) []sandbox.IPRow { return scored(9, sandbox.Addresses("198.18.0.0", count)...) }

func TestTheDefaultGuard(t *testing.T) {
	s := start(t)
	for _, test := range []struct {
		before, after int
		refused       bool
	}{{5000, 3, true}, {100, 49, true}, {100, 50, false}, {99, 1, false}, {2, 0, true}} {
		q := spamIn(t.TempDir())
		s.SetBase(sandbox.Spam, rowsOf(test.before))
		_, err := s.build(q)
		must(t, err)
		s.SetBase(sandbox.Spam, rowsOf(test.after))
		if _, err := s.build(q); (err != nil) != test.refused {
			t.Errorf("%+v gave %v", test, err)
		}
	}
}

func TestFewListedRowsAreGuardedWhenTheWholeCategoryFalls(t *testing.T) {
	s, q := start(t), spamIn(t.TempDir())
	harmless := scored(1, sandbox.Addresses("198.19.0.0", 5000)...)
	s.SetBase(sandbox.Spam, append(rowsOf(64), harmless...))
	s.expect(q, "198.18.0.0/26", 1)
	s.SetBase(sandbox.Spam, append(rowsOf(16), harmless...))
	s.expect(q, "198.18.0.0/28", 1)

	s.SetBase(sandbox.Spam, rowsOf(2))
	s.expectError(q, "fell from 16 rows to 2")
	must(t, os.Remove(filesIn(t, q.CacheDir, "*.chain")[0]))
	s.expectError(q, "fell from 16 rows to 2")

	s.SetBase(sandbox.Spam, rowsOf(16)) // A new base may drop the rows that deltas had cleared.
	s.expect(q, "198.18.0.0/28", 1)
}

func filesIn(t *testing.T, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s in the cache (%v)", pattern, err)
	}
	return paths
}

func TestTheAcceptedSizeSurvives(t *testing.T) {
	lenient := func(s *service, q Query) {
		q.MaxShrinkPercent = wire.Some(100.0)
		_, err := s.build(q)
		must(s.t, err)
	}
	for name, mishap := range map[string]func(*testing.T, *service, *Query){
		"an expiry and a failed run": func(_ *testing.T, s *service, q *Query) {
			s.Inject(func(sandbox.Request) *sandbox.Fault { return &sandbox.Fault{Status: http.StatusGone} })
			q.MaxShrinkPercent = wire.Some(100.0)
			s.expectError(*q, "410")
			q.MaxShrinkPercent = wire.Optional[float64]{}
			s.Inject(nil)
		},
		"damage to every file": func(t *testing.T, _ *service, q *Query) {
			for _, path := range filesIn(t, q.CacheDir, "*") {
				must(t, os.WriteFile(path, []byte("junk"), privateFile))
			}
		},
		"another configuration": func(_ *testing.T, s *service, q *Query) {
			other := *q
			other.Configuration = "elsewhere"
			lenient(s, other)
		},
		"another score": func(_ *testing.T, s *service, q *Query) {
			other := *q
			other.MinScore++
			lenient(s, other)
		},
		"a list that a later check refused": func(t *testing.T, s *service, q *Query) {
			unaccepted := *q
			unaccepted.MaxShrinkPercent = wire.Some(100.0)
			_, err := Build(t.Context(), client.New(s.config), unaccepted)
			must(t, err)
		},
		"a new working folder": func(_ *testing.T, _ *service, q *Query) { q.Configuration = "elsewhere" },
		"a new min_score":      func(_ *testing.T, _ *service, q *Query) { q.MinScore++ },
		"an upgrade from a release that kept no sizes": func(t *testing.T, s *service, q *Query) {
			for _, path := range filesIn(t, q.CacheDir, "*"+sizeInfix+"*") {
				must(t, os.Remove(path))
			}
			s.expectError(*q, "fell")
			must(t, os.Remove(filesIn(t, q.CacheDir, "*.chain")[0]))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, q := start(t), spamIn(t.TempDir())
			s.SetBase(sandbox.Spam, rowsOf(128))
			s.expect(q, "198.18.0.0/25", 1)
			s.SetBase(sandbox.Spam, rowsOf(2))
			mishap(t, s, &q)
			s.expectError(q, "fell from 128 rows to 2")
			lenient(s, q)
			s.expect(q, "198.18.0.0/31", 0)
		})
	}
}

func TestVersion1SizeOpens(t *testing.T) {
	s, q, file := warm(t)
	must(t, os.WriteFile(file.stem+"-from-5.size1_1798502400000000000_1a2b3c4d_5000", nil, privateFile))
	q.Configuration = "elsewhere"
	must(t, os.Remove(filesIn(t, q.CacheDir, "*-from-5"+sizeInfix+"*_1")[0]))
	s.expectError(q, "fell from 5000 rows to 1")
}

func TestSizesDoNotPileUp(t *testing.T) {
	dir := t.TempDir()
	h := &history{prefix: filepath.Join(dir, "spam"+sizeInfix)}
	for i := range 2 * maxSizeFiles {
		must(t, h.accept(listIDOf(strconv.Itoa(i)), i))
	}
	if got := len(filesIn(t, dir, "*")); got != maxSizeFiles {
		t.Errorf("%d files, want %d", got, maxSizeFiles)
	}
}
