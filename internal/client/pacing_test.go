package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// scripted answers in memory, so that these tests run on synctest's clock and take no real time.
type scripted struct {
	answer func(r *http.Request, nth int) (status int, header http.Header, body string)

	mu       sync.Mutex
	arrivals []time.Time
}

func (s *scripted) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	s.arrivals = append(s.arrivals, time.Now())
	nth := len(s.arrivals)
	s.mu.Unlock()
	time.Sleep(50 * time.Millisecond)
	status, header, body := s.answer(r, nth)
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: r}, nil
}

func (s *scripted) client(adjust func(*Config)) *Client {
	set := Setting{Value: "https://example.com"}
	config := Config{
		BaseURL: set, APIKey: set, APIPassword: set, IDPURL: set, IDPClientID: set, IDPClientSecret: set,
		RequestsPerMinute: 100, MaxConcurrency: 10, RequestTimeout: time.Minute, MaxRetries: 5,
	}
	if adjust != nil {
		adjust(&config)
	}
	c := New(config)
	c.network = s
	return c
}

func answerOK(*http.Request, int) (int, http.Header, string) { return http.StatusOK, nil, "{}" }

// readMany reads count records at once, of which distinct differ, and returns how many reads failed.
func readMany(ctx context.Context, c *Client, count, distinct int) int {
	errs := make([]error, count)
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { _, errs[i] = get[struct{}](ctx, c, threatAPI("x", strconv.Itoa(i%distinct))) })
	}
	group.Wait()
	return len(slices.DeleteFunc(errs, func(err error) bool { return err == nil }))
}

func TestRateLimitHoldsInEveryWindowRetriesIncluded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &scripted{answer: func(_ *http.Request, nth int) (int, http.Header, string) {
			if nth%7 == 0 {
				return http.StatusServiceUnavailable, nil, ""
			}
			return http.StatusOK, nil, "{}"
		}}
		if failures := readMany(t.Context(), s.client(nil), 350, 350); failures > 0 || len(s.arrivals) < 400 {
			t.Fatalf("%d failures in %d requests", failures, len(s.arrivals))
		}
		for i := 100; i < len(s.arrivals); i++ {
			if span := s.arrivals[i].Sub(s.arrivals[i-100]); span <= time.Minute {
				t.Fatalf("101 requests within %s", span)
			}
		}
	})
}

func TestARunWithinTheLimitNeverWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		readMany(t.Context(), (&scripted{answer: answerOK}).client(nil), 100, 100)
		if took := time.Since(start); took != 10*50*time.Millisecond {
			t.Errorf("ten rounds of 50 ms took %s", took)
		}
	})
}

func TestA429HoldsBackEveryRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &scripted{answer: func(_ *http.Request, nth int) (int, http.Header, string) {
			if nth == 1 {
				return http.StatusTooManyRequests, http.Header{"Retry-After": {"20"}}, ""
			}
			time.Sleep(time.Millisecond)
			return http.StatusOK, nil, "{}"
		}}
		readMany(t.Context(), s.client(nil), 30, 30)
		if gap := s.arrivals[10].Sub(s.arrivals[0]); gap < 20*time.Second {
			t.Errorf("the next request came after %s", gap)
		}
	})
}

func TestEqualReadsAreMadeOnceUntilAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &scripted{answer: func(r *http.Request, _ int) (int, http.Header, string) {
			return http.StatusOK, nil, map[string]string{http.MethodGet: `{"attachments": []}`}[r.Method]
		}}
		c := s.client(nil)
		readMany(t.Context(), c, 40, 2)
		for _, step := range []func() error{
			func() error { _, err := c.Holdings(t.Context(), "a"); return err },
			func() error { return c.AddReportKeys(t.Context(), "b", nil) },
			func() error { _, err := c.Holdings(t.Context(), "a"); return err }, // remembered
			func() error { return c.AddReportKeys(t.Context(), "a", nil) },
			func() error { _, err := c.Holdings(t.Context(), "a"); return err },
		} {
			if err := step(); err != nil {
				t.Fatal(err)
			}
		}
		if len(s.arrivals) != 2+4 {
			t.Errorf("%d requests, want 6", len(s.arrivals))
		}
	})
}

func TestOneCallersCancellationDoesNotFailAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := (&scripted{answer: answerOK}).client(nil)
		c.config.RequestsPerMinute = 1
		_, _ = c.send(t.Context(), threatAPI("takes the only turn"))
		impatient, cancel := context.WithCancel(t.Context())
		go readMany(impatient, c, 1, 1)
		synctest.Wait()
		time.AfterFunc(time.Millisecond, cancel)
		if readMany(t.Context(), c, 1, 1) != 0 {
			t.Error("the second caller failed")
		}
	})
}

func TestMaxRecordsHoldsAcrossParallelReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &scripted{answer: func(r *http.Request, nth int) (int, http.Header, string) {
			if r.URL.Path == "/version" {
				return http.StatusOK, nil, `{"build": "1"}`
			}
			if nth <= 3 {
				return http.StatusNotFound, nil, "" // costs nothing
			}
			return http.StatusOK, nil, "{}"
		}}
		c := s.client(func(config *Config) { config.MaxRecords = 5 })
		if failures := readMany(t.Context(), c, 20, 20); failures != 15 || len(s.arrivals) < 8 || len(s.arrivals) > 9 {
			t.Errorf("%d failures in %d requests, want 15 in 8 and at most one probe", failures, len(s.arrivals))
		}
		_, err := get[struct{}](t.Context(), c, threatAPI("more"))
		if _, stopped := errors.AsType[*BudgetError](err); !stopped {
			t.Errorf("err = %v", err)
		}
	})
}

func TestTokenIsCachedAndRenewed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens, refuse := 0, 0
		s := &scripted{answer: func(r *http.Request, _ int) (int, http.Header, string) {
			if r.Method == http.MethodPost {
				tokens++
				return http.StatusOK, nil, `{"access_token": "t` + strconv.Itoa(tokens) + `", "expires_in": "600"}`
			}
			if refuse > 0 {
				refuse--
				return http.StatusUnauthorized, nil, ""
			}
			return http.StatusOK, nil, "{}"
		}}
		c := s.client(func(config *Config) { config.MaxConcurrency, config.MaxRetries = 1, 0 })
		for _, step := range []struct {
			wait           time.Duration
			refuse, tokens int
			fails          bool
		}{{0, 0, 1, false}, {500 * time.Second, 0, 1, false}, {80 * time.Second, 0, 2, false}, {0, 1, 3, false}, {0, 99, 5, true}} {
			time.Sleep(step.wait)
			refuse = step.refuse
			_, err := c.send(t.Context(), request{service: EventsAPI, path: []string{"x"}})
			if (err != nil) != step.fails || tokens != step.tokens {
				t.Errorf("%+v: %d tokens, %v", step, tokens, err)
			}
		}
	})
}

// slowBody is a large answer that takes most of a request's timeout to arrive, and counts those that are being read at once.
type slowBody struct {
	io.Reader
	sent            int
	reading, atOnce *atomic.Int32
}

func (b *slowBody) Read(p []byte) (int, error) {
	const slowFrom = 2 << 20
	n, err := b.Reader.Read(p[:min(len(p), 64<<10)])
	if b.sent += n; b.sent >= slowFrom && b.sent-n < slowFrom {
		b.atOnce.Store(max(b.atOnce.Load(), b.reading.Add(1)))
		time.Sleep(40 * time.Second)
		b.reading.Add(-1)
	}
	return n, err
}

type networkFunc func(*http.Request) (*http.Response, error)

func (f networkFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestLargeAnswersTakeTurnsOutsideTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reading, atOnce atomic.Int32
		c := new(scripted).client(func(config *Config) { config.MaxRetries = 0 })
		c.network = networkFunc(func(r *http.Request) (*http.Response, error) {
			body := &slowBody{Reader: strings.NewReader("{}" + strings.Repeat(" ", 3<<20)), reading: &reading, atOnce: &atOnce}
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(body), Request: r}, nil
		})
		if failures := readMany(t.Context(), c, 4, 4); failures != 0 || atOnce.Load() != 1 {
			t.Errorf("%d failures, and %d large answers at once", failures, atOnce.Load())
		}
	})
}
