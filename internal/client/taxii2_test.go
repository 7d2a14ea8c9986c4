package client_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

var (
	pagingServers = map[string]sandbox.TAXII2Style{
		"2.1": sandbox.TAXII21, "2.1 by date": sandbox.TAXII21ByDate, "2.1 reference": sandbox.TAXII21Reference,
		"2.0": sandbox.TAXII20, "2.0 reference": sandbox.TAXII20Reference,
	}
	vendorServers = map[string]sandbox.TAXII2Style{"2.0 vendor": sandbox.TAXII20Vendor, "2.1 vendor": sandbox.TAXII21Vendor}
	firstArrival  = time.Date(2026, 1, 1, 0, 0, 0, 120000e3, time.UTC)
)

// feedOf serves 11 indicators in pages of four. They arrive in batches that share one instant.
func feedOf(t *testing.T, style sandbox.TAXII2Style, batch int) *sandbox.Server {
	t.Helper()
	s := startSandbox(t, sandbox.Quirks{TAXII2: style, TAXII2PageSize: 4})
	objects := make([]sandbox.TAXII2Object, 11)
	for i := range objects {
		objects[i].Added = firstArrival.Add(time.Duration(i/batch) * time.Millisecond)
		objects[i].JSON = sandbox.Indicator{Pattern: fmt.Sprintf("[ipv4-addr:value = '192.0.2.%d']", i)}.JSON()
	}
	s.SetTAXII2Objects(objects...)
	return s
}

func feedQuery(limit int) client.TAXII2Query {
	return client.TAXII2Query{Root: client.TAXII2Root{"taxii2"}, Collection: sandbox.TAXII2Feed, Limit: limit}
}

func readFeed(t *testing.T, s *sandbox.Server, query client.TAXII2Query) client.TAXII2Objects {
	t.Helper()
	got, err := clientOf(t, s, 0).TAXII2Objects(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestTAXII2ReadsEveryKindOfServer(t *testing.T) {
	t.Parallel()
	serversByCursor := map[string]map[string]sandbox.TAXII2Style{"2026-01-01T00:00:00.130000Z": pagingServers, "": vendorServers}
	for cursor, servers := range serversByCursor {
		for name, style := range servers {
			t.Run(name, func(t *testing.T) {
				s := feedOf(t, style, 1)
				collections, err := clientOf(t, s, 0).TAXII2Collections(t.Context(), client.TAXII2Root{"taxii2"})
				if err != nil || len(collections) != 1 || collections[0].ID.Value != sandbox.TAXII2Feed {
					t.Errorf("collections: %v, %v", collections, err)
				}
				for _, limit := range []int{11, 100} {
					if got := readFeed(t, s, feedQuery(limit)); got.Count != 11 || got.Truncated || got.Cursor.Value != cursor {
						t.Errorf("limit %d: %d objects, truncated %t, cursor %q", limit, got.Count, got.Truncated, got.Cursor.Value)
					}
				}
				later := feedQuery(100)
				later.AddedAfter = client.ParseArrival("2026-01-01T00:00:00.13Z")
				if got := readFeed(t, s, later); got.Count != 0 || got.Truncated || got.Cursor != later.AddedAfter {
					t.Errorf("with nothing new: %+v", got)
				}
			})
		}
	}
}

func TestTAXII2CursorSkipsNothing(t *testing.T) {
	t.Parallel()
	for name, style := range pagingServers {
		for _, c := range []struct{ batch, limit int }{{1, 1}, {1, 5}, {3, 3}, {3, 4}, {2, 7}, {3, 10}, {3, 99}} {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				s, query := feedOf(t, style, c.batch), feedQuery(c.limit)
				seen, total := map[string]bool{}, 0
				for range 11 {
					got := readFeed(t, s, query)
					for _, object := range got.Objects {
						seen[string(object)] = true
					}
					if total, query.AddedAfter = total+got.Count, got.Cursor; !got.Truncated {
						break
					}
					if got.Count != c.limit {
						t.Errorf("a cut read has %d objects", got.Count)
					}
				}
				if len(seen) != 11 || c.limit%c.batch == 0 && total != 11 {
					t.Errorf("%d reads of an object gave %d of the 11", total, len(seen))
				}
			})
		}
	}
}

func TestTAXII2CutInsideAPageKeepsTheCursorBeforeIt(t *testing.T) {
	t.Parallel()
	s, query := startSandbox(t, sandbox.Quirks{}), feedQuery(1)
	answerInTurn(s, "/objects", sandbox.Fault{
		Body: `{"objects": [{"id": "a"}, {"id": "b"}]}`, Header: http.Header{"X-TAXII-Date-Added-Last": {"2026-01-02T00:00:00.000001Z"}},
	})
	for _, query.AddedAfter = range []client.Arrival{{}, client.ArrivalAt(firstArrival)} {
		if got := readFeed(t, s, query); got.Count != 1 || !got.Truncated || got.Cursor != query.AddedAfter {
			t.Errorf("got %+v", got)
		}
	}
}

func TestTAXII2LostAnswerLeavesNoGap(t *testing.T) {
	t.Parallel()
	for _, lost := range []int{2, 3} {
		s, requests := feedOf(t, sandbox.TAXII21Reference, 2), 0
		s.Inject(func(sandbox.Request) *sandbox.Fault {
			if requests++; requests == lost {
				return &sandbox.Fault{Drop: true, AfterEffect: true} // net/http sends it again by itself.
			}
			return nil
		})
		if got := readFeed(t, s, feedQuery(100)); got.Count != 11 {
			t.Errorf("with answer %d lost, %d objects were read", lost, got.Count)
		}
	}
}

func TestTAXII2NeverPassesOverObjectsOfOneInstant(t *testing.T) {
	t.Parallel()
	for name, style := range pagingServers {
		got, err := clientOf(t, feedOf(t, style, 10), 0).TAXII2Objects(t.Context(), feedQuery(100))
		if style == sandbox.TAXII21ByDate {
			expectFailure(t, err, "fill a whole page")
		} else if err != nil || got.Count != 11 {
			t.Errorf("%s: %d objects, %v", name, got.Count, err)
		}
	}
}

func TestAllowShortListsReadsPastInstantsThatFillAPage(t *testing.T) {
	t.Parallel()
	for _, batch := range []int{4, 3} {
		config := configOf(t, feedOf(t, sandbox.TAXII21ByDate, batch), 0)
		config.AllowShortLists = true
		if got, err := client.New(config).TAXII2Objects(t.Context(), feedQuery(100)); err != nil || got.Count != 11 {
			t.Errorf("in batches of %d: %d objects, %v", batch, got.Count, err)
		}
	}
}

func TestTAXII2GoesOnByArrivalWhenNextExpires(t *testing.T) {
	t.Parallel()
	for _, batch := range []int{1, 3, 11} {
		s, nexts := feedOf(t, sandbox.TAXII21Reference, batch), 0
		s.Inject(func(r sandbox.Request) *sandbox.Fault {
			if r.Query.Has("next") {
				if nexts++; nexts == 2 {
					return &sandbox.Fault{Status: http.StatusBadRequest}
				}
			}
			return nil
		})
		if got := readFeed(t, s, feedQuery(100)); got.Count != 11 || nexts < 2 {
			t.Errorf("in batches of %d, %d objects were read", batch, got.Count)
		}

		// With no next that works, an instant must fit in a page.
		s.Inject(nil)
		s.SetQuirks(sandbox.Quirks{TAXII2PageSize: 4, TAXII2NextExpires: true})
		got, err := clientOf(t, s, 0).TAXII2Objects(t.Context(), feedQuery(100))
		if (err == nil) != (batch < 4) || err == nil && got.Count != 11 {
			t.Errorf("in batches of %d and with no next: %d objects, %v", batch, got.Count, err)
		}
	}
}

func TestTAXII2KeepsToMaxRecords(t *testing.T) {
	t.Parallel()
	for name, style := range map[string]sandbox.TAXII2Style{"2.1": sandbox.TAXII21, "2.0": sandbox.TAXII20} {
		s := feedOf(t, style, 3)
		_, err := clientOf(t, s, 6).TAXII2Objects(t.Context(), feedQuery(100))
		if expectFailure(t, err, "max_records"); s.RecordsServed() > 6 {
			t.Errorf("%s: %d records were served", name, s.RecordsServed())
		}
		got, err := clientOf(t, s, 5).TAXII2Objects(t.Context(), feedQuery(5))
		if err != nil || !got.Truncated || got.Cursor.Value != "2026-01-01T00:00:00.120999Z" {
			t.Errorf("%s, with no record for a look ahead: cursor %q, %v", name, got.Cursor.Value, err)
		}
	}
}

func TestTAXII2FiltersTypesButKeepsMarkings(t *testing.T) {
	t.Parallel()
	s, query := startSandbox(t, sandbox.Quirks{}), feedQuery(1)
	query.Types = []string{"indicator", "url"}
	answerInTurn(s, "/objects", sandbox.Fault{Body: `{"objects": [{"type":"file"}, {"type":"url"}, {"type":"marking-definition"}]}`})
	got := readFeed(t, s, query)
	if got.Count != 1 || len(got.Objects) != 2 || got.Truncated || s.Requests()[0].Query.Get("match[type]") != "indicator,url" {
		t.Errorf("got %d of %s, truncated %t", got.Count, got.Objects, got.Truncated)
	}
}

func TestTAXII2FailsClosed(t *testing.T) {
	t.Parallel()
	more := sandbox.Fault{Body: `{"more": true, "next": "n", "objects": [{"id": "a"}]}`}
	part := sandbox.Fault{
		Status: http.StatusPartialContent, Body: `{"type": "bundle", "objects": [{"id": "a"}]}`,
		Header: http.Header{"Content-Range": {"items 0-0/3"}},
	}
	for name, c := range map[string]struct {
		answers []sandbox.Fault
		phrase  string
	}{
		"a page for ever":      {[]sandbox.Fault{more}, "repeated a page"},
		"empty pages for ever": {[]sandbox.Fault{more, {Body: `{"more": true, "next": "n"}`}}, "no way to read them"},
		"more with no way on":  {[]sandbox.Fault{{Body: `{"more": true, "objects": [{"id": "a"}]}`}}, "no way to read them"},
		"an error with a 200":  {[]sandbox.Fault{more, {Body: `{"title": "Timeout", "http_status": "500"}`}}, "not a TAXII 2 list"},
		"null objects":         {[]sandbox.Fault{more, {Body: `{"objects": null, "error": "timeout"}`}}, "timeout"},
		"a web page":           {[]sandbox.Fault{{Body: `<html></html>`}}, "web page"},
		"Range is ignored":     {[]sandbox.Fault{part}, "gave those from 0"},
		"416 before the total": {[]sandbox.Fault{part, {Status: http.StatusRequestedRangeNotSatisfiable}}, "416"},
		"{} before the total":  {[]sandbox.Fault{part, {Body: `{}`}}, "no way to read them"},
		"no dialect":           {[]sandbox.Fault{{Status: http.StatusBadRequest}, {Status: http.StatusNotAcceptable}}, "400"},
	} {
		t.Run(name, func(t *testing.T) {
			s := startSandbox(t, sandbox.Quirks{})
			answerInTurn(s, "/objects", c.answers...)
			_, err := clientOf(t, s, 0).TAXII2Objects(t.Context(), feedQuery(100))
			expectFailure(t, err, c.phrase)
		})
	}
}

func TestTAXII2RangeWithNoTotalEndsAt416(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, sandbox.Quirks{})
	part := func(n int) sandbox.Fault {
		return sandbox.Fault{
			Status: http.StatusPartialContent, Body: fmt.Sprintf(`{"collections": [{"id": "c%d"}]}`, n),
			Header: http.Header{"Content-Range": {fmt.Sprintf("items %d-%d/*", n, n)}},
		}
	}
	answerInTurn(s, "/collections", part(0), part(1), sandbox.Fault{Status: http.StatusRequestedRangeNotSatisfiable})
	if got, err := clientOf(t, s, 0).TAXII2Collections(t.Context(), nil); err != nil || len(got) != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestParseTAXII2Root(t *testing.T) {
	for text, want := range map[string]client.TAXII2Root{"/taxii2": {"taxii2"}, "a//b/": {"a", "b"}, "/": {}} {
		if got, err := client.ParseTAXII2Root(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "/a/../b", "/a?b=c", "https://taxii.example/a"} {
		if _, err := client.ParseTAXII2Root(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
