package client

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type reply struct {
	status int
	body   string
}

// byPath answers the paths that it has, and any other with the reply for "". It notes each path.
func byPath(replies map[string]reply) (*scripted, *[]string) {
	var asked []string
	s := &scripted{}
	s.answer = func(r *http.Request, _ int) (int, http.Header, string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		asked = append(asked, r.URL.Path)
		answer, known := replies[r.URL.Path]
		if !known {
			answer = replies[""]
		}
		return answer.status, nil, answer.body
	}
	return s, &asked
}

func TestAbsenceCountsOnlyOnceTheAPIAnswers(t *testing.T) {
	notFound := reply{http.StatusNotFound, `{"error": "Not found"}`}
	for name, test := range map[string]struct {
		replies map[string]reply
		probes  string
		absent  bool
	}{
		"the version":     {map[string]reply{"/version": {200, `{"build": "1"}`}}, "/version", true},
		"the categories":  {map[string]reply{"/version": {403, ""}, "/ipr/categories": {200, `[{}]`}}, "/version /ipr/categories", true},
		"the collections": {map[string]reply{"/casefiles": {200, `{"casefiles": []}`}}, "/version /ipr/categories /casefiles", true},
		"an earlier read": {map[string]reply{"/earlier": {200, `{"a": 1}`}}, "", true},
		"a wrong URL":     {map[string]reply{}, "/version /ipr/categories /casefiles", false},
		"another site":    {map[string]reply{"/version": {200, `{"v": 2}`}}, "/version /ipr/categories /casefiles", false},
		"an earlier page": {map[string]reply{"/earlier": {200, `<html></html>`}}, "/version /ipr/categories /casefiles", false},
	} {
		synctest.Test(t, func(t *testing.T) {
			test.replies[""] = notFound
			s, asked := byPath(test.replies)
			c := s.client(func(config *Config) { config.MaxRecords = 1 })
			_, _ = c.send(t.Context(), threatAPI("earlier"))
			for _, address := range []string{"192.0.2.1", "192.0.2.2"} {
				if _, err := c.IPReport(t.Context(), netip.MustParseAddr(address)); err == nil || IsNotFound(err) != test.absent {
					t.Errorf("%s: absent is %t: %v", name, IsNotFound(err), err)
				}
			}
			probes := slices.DeleteFunc(*asked, func(path string) bool { return path == "/earlier" || strings.Contains(path, "192.") })
			if got := strings.Join(probes, " "); got != test.probes || c.RecordsRead() != 0 {
				t.Errorf("%s: probed %q for %d records, want %q for none", name, got, c.RecordsRead(), test.probes)
			}
		})
	}
}

func TestARunStopsAtTheFirstLastingRefusal(t *testing.T) {
	lookup, deltas, usage := threatAPI("ipr", "192.0.2.1"), threatAPI("ipr", "deltas"), threatAPI("all-subscriptions", "usage").free()
	later := []request{threatAPI("ipr", "192.0.2.2"), deltas, threatAPI("malware", "a"), usage, {service: RSS, path: []string{"rss"}}}
	for name, test := range map[string]struct {
		first     request
		refusal   reply
		stillSent string
	}{
		"wrong credentials": {lookup, reply{401, ""}, "/rss"},
		"spent quota":       {lookup, reply{402, ""}, "/all-subscriptions/usage /rss"},
		"quota, on deltas":  {deltas, reply{402, `{"error": "Quota exceeded"}`}, "/all-subscriptions/usage /rss"},
		"tier of deltas":    {deltas, reply{402, ""}, "/ipr/192.0.2.2 /malware/a /all-subscriptions/usage /rss"},
		"tier of a lookup": {lookup, reply{402, `{"error": "Needs a higher license"}`},
			"/ipr/deltas /malware/a /all-subscriptions/usage /rss"},
		"one denial": {lookup, reply{403, ""}, "/ipr/192.0.2.2 /ipr/deltas /malware/a /all-subscriptions/usage /rss"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, asked := byPath(map[string]reply{test.first.escapedPath(): test.refusal, "": {200, "{}"}})
			c := s.client(func(config *Config) { config.RSSURL = config.BaseURL })
			_, _ = c.send(t.Context(), test.first)
			for _, r := range later {
				before := len(*asked)
				_, err := c.send(t.Context(), r)
				if len(*asked) == before && (!HasStatus(err, test.refusal.status) || OutcomeOf(err) != Refused) {
					t.Errorf("%s: %s was not sent, and gave %v", name, r, err)
				}
			}
			if got := strings.Join((*asked)[1:], " "); got != test.stillSent {
				t.Errorf("%s: still sent %q, want %q", name, got, test.stillSent)
			}
		})
	}
}

func TestWaitingRequestsAreNotSentAfterALastingRefusal(t *testing.T) {
	for status, header := range map[int]http.Header{401: nil, 402: nil, 429: {"Retry-After": {"99999999999"}}} {
		synctest.Test(t, func(t *testing.T) {
			s := &scripted{answer: func(*http.Request, int) (int, http.Header, string) { return status, header, "" }}
			c := s.client(func(config *Config) { config.RequestsPerMinute = 3000 })
			if failures := readMany(t.Context(), c, 200, 200); failures != 200 || len(s.arrivals) != c.config.MaxConcurrency {
				t.Errorf("%d: %d failures in %d requests", status, failures, len(s.arrivals))
			}
		})
	}
}

func TestOneHostsPauseHoldsBackNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &scripted{answer: func(r *http.Request, _ int) (int, http.Header, string) {
			if r.URL.Host == "busy.example" {
				return http.StatusTooManyRequests, http.Header{"Retry-After": {"200"}}, ""
			}
			return http.StatusOK, nil, "{}"
		}}
		c := s.client(func(config *Config) { config.MaxRetries = 0 })
		send := func(ctx context.Context, host string) error {
			_, err := c.send(ctx, request{service: Public, address: &url.URL{Scheme: "https", Host: host}})
			return err
		}
		_ = send(t.Context(), "busy.example")
		soon, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := c.send(soon, threatAPI("x")); errors.Join(err, send(soon, "calm.example")) != nil {
			t.Error("another service had to wait")
		}
		if err := send(soon, "busy.example"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the busy host was asked again: %v", err)
		}
	})
}

func TestA204EndsAListButIsNone(t *testing.T) {
	for pagesBefore := range 2 {
		synctest.Test(t, func(t *testing.T) {
			s := &scripted{answer: func(_ *http.Request, nth int) (int, http.Header, string) {
				if nth <= pagesBefore {
					return http.StatusOK, nil, "[1, 2]"
				}
				return http.StatusNoContent, nil, ""
			}}
			rows, err := getRows[int](t.Context(), s.client(nil), numberListing, NoLimit)
			if len(rows.Items) != 2*pagesBefore || (err != nil) != (pagesBefore == 0) {
				t.Errorf("after %d pages: %v, %v", pagesBefore, rows, err)
			}
		})
	}
}

func TestARecordOfTooManyItemsIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := byPath(map[string]reply{"": {200, `{"ip": "192.0.2.1", "history": [` + strings.Repeat("null,", 20_000) + `{}]}`}})
		_, err := s.client(nil).IPReport(t.Context(), netip.MustParseAddr("192.0.2.1"))
		if err == nil || !strings.Contains(err.Error(), "more list items than the limit") {
			t.Errorf("err = %v", err)
		}
	})
}
