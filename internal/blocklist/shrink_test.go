package blocklist

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"slices"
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
	must(t, os.WriteFile(file.path, encodeChain(chain{pullID: cached.pullID}, file.key), privateFile))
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
			before := read(t, files[sandbox.Spam].path)

			shrink(s)
			s.expectError(q, "category Spam")
			s.Inject(nil)
			s.expectError(q, "fell from 4 rows to 1")
			if !bytes.Equal(read(t, files[sandbox.Spam].path), before) {
				t.Error("a refused list replaced the cache")
			}

			q.MaxShrinkPercent = wire.Some(75.0)
			result, err := s.build(q)
			if err != nil || result.Sizes[0] != (Size{Category: sandbox.Spam, Cached: 4, Now: 1}) {
				t.Fatalf("got %+v, %v; want a fall of exactly the limit to pass", result, err)
			}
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
				_, err := Build(t.Context(), c, q)
				if _, refused := errors.AsType[*ShrinkError](err); refused != q.MaxShrinkPercent.Valid || !refused && err != nil {
					t.Errorf("run %d of %v gave %v for the guard %v", run+1, guards, err, q.MaxShrinkPercent)
				}
			}
		}
	}
}
