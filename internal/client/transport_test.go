package client

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// peer is a bare TLS server, for the faults that lie below the API.
type peer struct {
	*httptest.Server
	requests atomic.Int32
}

func startPeer(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, nth int32)) *peer {
	t.Helper()
	p := &peer{}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle(w, r, p.requests.Add(1))
	}))
	p.Config.ErrorLog = log.New(io.Discard, "", 0)
	p.StartTLS()
	t.Cleanup(p.Close)
	return p
}

func (p *peer) config() Config {
	roots := x509.NewCertPool()
	roots.AddCert(p.Certificate())
	return Config{
		BaseURL: Setting{Value: p.URL}, APIKey: Setting{Value: "the-key"}, APIPassword: Setting{Value: "the pass/word"},
		IDPURL: Setting{Value: p.URL}, IDPClientID: Setting{Value: "the-client"}, IDPClientSecret: Setting{Value: "the-secret"},
		RootCAs: roots, RequestsPerMinute: 1000, MaxConcurrency: 4, RequestTimeout: time.Minute, MaxRetries: 2,
	}
}

func answerWith(status int) func(http.ResponseWriter) {
	return func(w http.ResponseWriter) { w.WriteHeader(status) }
}

func dropConnection(http.ResponseWriter) { panic(http.ErrAbortHandler) }

func cutBody(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "100")
	_, _ = io.WriteString(w, "{}")
}

func TestWhatIsRepeated(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		first         func(http.ResponseWriter)
		reads, writes int32
		writeFails    bool
	}{
		"429":           {answerWith(429), 2, 2, false},
		"500":           {answerWith(500), 2, 1, true},
		"503":           {answerWith(503), 2, 1, true},
		"dropped":       {dropConnection, 2, 1, true},
		"cut body":      {cutBody, 2, 1, true},
		"400":           {answerWith(400), 1, 1, true},
		"401":           {answerWith(401), 1, 1, true},
		"402":           {answerWith(402), 1, 1, true},
		"web page":      {func(w http.ResponseWriter) { _, _ = io.WriteString(w, "<html>Sign in</html>") }, 1, 1, true},
		"not ok":        {func(w http.ResponseWriter) { _, _ = io.WriteString(w, `{"ok": false}`) }, 1, 1, true},
		"failed status": {func(w http.ResponseWriter) { _, _ = io.WriteString(w, `{"status": "Failed"}`) }, 1, 1, true},
		"empty error":   {func(w http.ResponseWriter) { _, _ = io.WriteString(w, `{"status": "ok", "error": []}`) }, 1, 1, false},
		"a long 429": {func(w http.ResponseWriter) {
			w.Header().Set("Retry-After", "86400")
			w.WriteHeader(http.StatusTooManyRequests)
		}, 1, 1, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startPeer(t, func(w http.ResponseWriter, _ *http.Request, nth int32) {
				if nth == 1 {
					c.first(w)
				}
			})
			if _, err := New(p.config()).send(t.Context(), threatAPI("x")); p.requests.Load() != c.reads || c.reads == 2 && err != nil {
				t.Errorf("read: %d requests, %v; want %d", p.requests.Load(), err, c.reads)
			}
			p.requests.Store(0)
			if err := New(p.config()).Link(t.Context(), "a", "b"); p.requests.Load() != c.writes || (err != nil) != c.writeFails {
				t.Errorf("write: %d requests, %v; want %d", p.requests.Load(), err, c.writes)
			}
		})
	}
}

func TestRetriesEnd(t *testing.T) {
	t.Parallel()
	p := startPeer(t, func(w http.ResponseWriter, _ *http.Request, _ int32) { w.WriteHeader(http.StatusBadGateway) })
	if _, err := New(p.config()).send(t.Context(), threatAPI("x")); !HasStatus(err, http.StatusBadGateway) || p.requests.Load() != 3 {
		t.Errorf("%d requests, %v; want 3", p.requests.Load(), err)
	}
}

func TestAWriteThatNeverConnectedWasSurelyRefused(t *testing.T) {
	t.Parallel()
	p := startPeer(t, nil)
	config := p.config()
	config.RootCAs = x509.NewCertPool()
	err := New(config).Link(t.Context(), "a", "b")
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); !untrusted || OutcomeOf(err) != Refused {
		t.Errorf("err = %v", err)
	}
}

func TestOldTLSIsRefused(t *testing.T) {
	t.Parallel()
	p := &peer{Server: httptest.NewUnstartedServer(http.NotFoundHandler())}
	p.TLS = &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11} //nolint:gosec // The old server under test.
	p.Config.ErrorLog = log.New(io.Discard, "", 0)
	p.StartTLS()
	defer p.Close()
	if _, err := New(p.config()).send(t.Context(), threatAPI("x")); err == nil || !strings.Contains(err.Error(), "protocol version") {
		t.Errorf("err = %v", err)
	}
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	var credentialsElsewhere atomic.Bool
	elsewhere := startPeer(t, func(_ http.ResponseWriter, r *http.Request, _ int32) {
		if r.Header.Get("Authorization") != "" || r.PostFormValue("client_secret") != "" {
			credentialsElsewhere.Store(true)
		}
	})
	p := startPeer(t, func(w http.ResponseWriter, r *http.Request, _ int32) {
		switch r.URL.Path {
		case "/here":
			if _, _, ok := r.BasicAuth(); !ok {
				w.WriteHeader(http.StatusUnauthorized)
			}
		case "/moved", "/casefiles/a/linkedcasefiles":
			http.Redirect(w, r, "/here", http.StatusFound)
		case "/plain":
			http.Redirect(w, r, "http://"+r.Host+"/here", http.StatusFound) //nolint:gosec // The redirect under test.
		default:
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		}
	})
	c := New(p.config())
	send := func(r request) error {
		_, err := c.send(t.Context(), r)
		return err
	}
	download := threatAPI("away")
	download.MayLeaveHost = true
	_, _, tokenErr := c.requestToken(t.Context())

	for name, outcome := range map[string]struct {
		err  error
		want string
	}{
		"same host":     {send(threatAPI("moved")), ""},
		"a download":    {send(download), ""},
		"another port":  {send(threatAPI("away")), "another host"},
		"the token":     {tokenErr, "another host"},
		"plain HTTP":    {send(threatAPI("plain")), "not HTTPS"},
		"PUT made, GET": {c.Link(t.Context(), "a", "b"), "drops what was sent"},
	} {
		if (outcome.err == nil) != (outcome.want == "") || outcome.err != nil && !strings.Contains(outcome.err.Error(), outcome.want) {
			t.Errorf("%s: err = %v, want %q", name, outcome.err, outcome.want)
		}
	}
	if credentialsElsewhere.Load() || elsewhere.requests.Load() != 1 {
		t.Errorf("the other host got %d requests; credentials: %t", elsewhere.requests.Load(), credentialsElsewhere.Load())
	}
}

func TestSizeCapCountsDecompressedBytes(t *testing.T) {
	t.Parallel()
	p := startPeer(t, func(w http.ResponseWriter, _ *http.Request, _ int32) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = packer.Write(bytes.Repeat([]byte(" "), 1<<20+1))
		_ = packer.Close()
	})
	r := threatAPI("x")
	r.maxSize = 1 << 20
	if _, err := New(p.config()).send(t.Context(), r); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") ||
		p.requests.Load() != 1 {
		t.Errorf("%d requests, %v", p.requests.Load(), err)
	}
}

func TestAStalledBodyIsNeverTakenAsWhole(t *testing.T) {
	t.Parallel()
	p := startPeer(t, func(w http.ResponseWriter, r *http.Request, _ int32) {
		_, _ = io.WriteString(w, "{}")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	config := p.config()
	config.RequestTimeout, config.MaxRetries = 300*time.Millisecond, 0
	if _, err := New(config).send(t.Context(), threatAPI("x")); err == nil || !strings.Contains(err.Error(), "request_timeout") {
		t.Errorf("err = %v", err)
	}
}

func TestCancellingEndsAWaitForRetry(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	p := startPeer(t, func(w http.ResponseWriter, _ *http.Request, _ int32) {
		w.Header().Set("Retry-After", "290")
		w.WriteHeader(http.StatusServiceUnavailable)
		time.AfterFunc(50*time.Millisecond, cancel)
	})
	if _, err := New(p.config()).send(ctx, threatAPI("x")); !errors.Is(err, context.Canceled) || p.requests.Load() != 1 {
		t.Errorf("%d requests, %v", p.requests.Load(), err)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	p := startPeer(t, func(w http.ResponseWriter, r *http.Request, _ int32) {
		_, _ = io.WriteString(w, r.RequestURI) //nolint:gosec // An echo for this test alone.
	})
	c := New(p.config())
	got, err := c.send(t.Context(), threatAPI("app", "../a b/?#%").with(map[string][]string{"q": {"a b&c=+"}}))
	if want := "/app/..%2Fa%20b%2F%3F%23%25?q=a%20b%26c%3D%2B"; string(got) != want || err != nil {
		t.Errorf("sent %s, %v; want %s", got, err, want)
	}
	if _, err := c.send(t.Context(), threatAPI("app", "..")); err == nil {
		t.Error(`".." was sent as a segment`)
	}
}

func TestBaseURLForms(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"https://example.com/api/": "https://example.com/api", "HTTPS://example.com:8443//a//b": "https://example.com:8443/a/b",
		"http://example.com": "", "example.com": "", "https://u:hunter2@example.com": "", "https://example.com/?hunter2": "",
	} {
		got, err := ParseBaseURL(text)
		if got != want || (err != nil) != (want == "") || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("ParseBaseURL(%q) = %q, %v", text, got, err)
		}
	}
}
