package blocklist

import (
	"crypto/x509"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// service is a sandbox against which each build is a new run of the provider.
type service struct {
	*sandbox.Server
	t      testing.TB
	config client.Config
}

func start(t testing.TB) *service {
	t.Helper()
	server, err := sandbox.Start(sandbox.Options{})
	must(t, err)
	t.Cleanup(server.Close)
	certificate, err := os.ReadFile(server.CAFile)
	must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	return &service{Server: server, t: t, config: client.Config{
		BaseURL: client.Setting{Value: server.BaseURL},
		APIKey:  client.Setting{Value: sandbox.APIKey}, APIPassword: client.Setting{Value: sandbox.APIPassword},
		RootCAs: roots, RequestsPerMinute: 3000, MaxConcurrency: 4, RequestTimeout: time.Minute,
	}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func spamIn(cacheDir string) Query {
	return Query{Categories: []client.Category{sandbox.Spam}, Guard: Guard{CacheDir: cacheDir}, Rules: Rules{MinScore: 5}}
}

// build accepts what it builds. A query that names no cache gets a new one.
func (s *service) build(q Query) (Result, error) {
	s.ResetCounters()
	if q.CacheDir == "" {
		q.CacheDir = s.t.TempDir()
	}
	result, err := Build(s.t.Context(), client.New(s.config), q)
	must(s.t, result.Accept())
	return result, err
}

// expect builds, and checks the blocks and the number of bases that it took.
func (s *service) expect(q Query, blocks string, bases int) Result {
	s.t.Helper()
	result, err := s.build(q)
	must(s.t, err)
	if got := written(result.Lists); got != blocks || s.bases() != bases {
		s.t.Fatalf("got %q from %d bases, want %q from %d", got, s.bases(), blocks, bases)
	}
	return result
}

func (s *service) expectError(q Query, phrase string) {
	s.t.Helper()
	result, err := s.build(q)
	if err == nil || !strings.Contains(err.Error(), phrase) || written(result.Lists) != "" {
		s.t.Fatalf("got %q and error %v, want no blocks and %q", written(result.Lists), err, phrase)
	}
}

func (s *service) bases() int {
	count := 0
	for _, r := range s.Requests() {
		if !r.Query.Has("pull_id") {
			count++
		}
	}
	return count
}

// script answers each pull id with a body, and "" stands for the base. Any other id has expired.
func (s *service) script(bodies map[string]string) {
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if body, ok := bodies[r.Query.Get("pull_id")]; ok {
			return &sandbox.Fault{Body: body}
		}
		return &sandbox.Fault{Status: 410}
	})
}

// failNextDelta spoils the next pull that names a pull id.
func (s *service) failNextDelta(fault sandbox.Fault) {
	failed := false
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if failed || !r.Query.Has("pull_id") {
			return nil
		}
		failed = true
		return &fault
	})
}

// answer writes a pull. Each row is "address score", and then the second at which it was made if that matters.
func answer(pullID int, rows ...string) string {
	items := make([]string, len(rows))
	for i, row := range rows {
		fields := append(strings.Fields(row), "0")
		items[i] = fmt.Sprintf(`{"ip":%q,"score":%q,"created":"2026-01-01T00:00:0%sZ"}`, fields[0], fields[1], fields[2])
	}
	return fmt.Sprintf(`{"data":[%s],"pullID":%d}`, strings.Join(items, ","), pullID)
}

func scored(score float64, ips ...string) []sandbox.IPRow {
	rows := make([]sandbox.IPRow, len(ips))
	for i, ip := range ips {
		rows[i] = sandbox.IPRow{IP: ip, Score: score}
	}
	return rows
}

func written(lists Lists) string {
	return strings.Trim(fmt.Sprint(lists.IPv4), "[]") + strings.TrimSuffix(" | "+strings.Trim(fmt.Sprint(lists.IPv6), "[]"), " | ")
}
