package publish

import (
	"context"
	"crypto/x509"
	"net/http"
	"os"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Cleanup(func())
	Context() context.Context
	Fatalf(format string, args ...any)
}

// team publishes to one collection of a sandbox, and keeps its ledger as text between runs.
type team struct {
	*sandbox.Server
	t          tester
	collection string
	producer   Producer
	ledger     string
	now        time.Time
	timeout    time.Duration
}

var bothKinds = []string{sandbox.TAXII2Shared, sandbox.TAXII2Inbox}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func newTeam(t tester, collection string, quirks sandbox.SharingQuirks) *team {
	t.Helper()
	server, err := sandbox.Start(sandbox.Options{Quirks: sandbox.Quirks{Sharing: quirks}})
	must(t, err)
	t.Cleanup(server.Close)
	return &team{
		Server: server, t: t, collection: collection, producer: "Example CERT", ledger: NewLedger().String(),
		now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC), timeout: time.Minute,
	}
}

func (m *team) behave(quirks sandbox.SharingQuirks) { m.SetQuirks(sandbox.Quirks{Sharing: quirks}) }

// run reconciles and sends, as one apply does. Its clock stands still unless the test moves it.
func (m *team) run(wanted Wanted) (*Change, error) {
	m.t.Helper()
	authority, err := os.ReadFile(m.CAFile)
	must(m.t, err)
	config := client.Config{RootCAs: x509.NewCertPool(), RequestsPerMinute: 10_000, MaxConcurrency: 1, RequestTimeout: m.timeout}
	config.RootCAs.AppendCertsFromPEM(authority)
	config.BaseURL.Value, config.APIKey.Value, config.APIPassword.Value = m.BaseURL, sandbox.APIKey, sandbox.APIPassword
	c := Collection{
		Client: client.New(config), Producer: m.producer,
		Target: client.TAXII2Target{Root: client.TAXII2Root{sandbox.SharingRoot[1:]}, Collection: m.collection},
	}
	c.Client.Now = func() time.Time { return m.now }

	l, err := ParseLedger(m.ledger)
	must(m.t, err)
	defer func() { m.ledger = l.String() }()
	m.ResetCounters()
	if _, err := c.Reconcile(m.t.Context(), l); err != nil {
		return nil, err
	}
	change := l.Compare(wanted, m.now)
	return change, c.Send(m.t.Context(), l, change, func(c Content) bool { return c.TLP.Restricted() })
}

// publish requires a run that leaves just these values live, with no rule broken so far and nothing left to send.
func (m *team) publish(wanted Wanted) *Change {
	m.t.Helper()
	change, err := m.run(wanted)
	must(m.t, err)
	var values []string
	for _, content := range change.Published {
		values = append(values, content.Value)
	}
	if slices.Sort(values); !slices.Equal(m.LiveValues(m.collection), values) || len(values) < len(wanted.values) {
		m.t.Fatalf("live are %q, want %q", m.LiveValues(m.collection), values)
	}
	if breaches := m.Breaches(m.collection); len(breaches) > 0 {
		m.t.Fatalf("the server was sent what it must not be: %q", breaches)
	}
	l, err := ParseLedger(m.ledger)
	if must(m.t, err); l.Compare(wanted, m.now).Len() > 0 {
		m.t.Fatalf("there is still something to send")
	}
	return change
}

// posts returns the writes of the last run.
func (m *team) posts() []sandbox.Request {
	return slices.DeleteFunc(m.Requests(), func(r sandbox.Request) bool { return r.Method != http.MethodPost })
}

// spoilPosts meets each write of a run with the fault, from the nth on. Nil ends that.
func (m *team) spoilPosts(nth int, fault *sandbox.Fault) {
	m.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Method != http.MethodPost || len(m.posts()) < nth {
			return nil
		}
		return fault
	})
}

func plain(value string) Content {
	key, err := indicator.InferKey(value)
	if err != nil {
		panic(err)
	}
	return Content{Key: key}
}

func wanting(values ...Content) Wanted {
	return Wanted{values: slices.SortedFunc(slices.Values(values), compareContents)}
}

func addresses(count int) (values []Content) {
	for _, address := range sandbox.Addresses("198.18.0.1", count) {
		values = append(values, plain(address))
	}
	return values
}
