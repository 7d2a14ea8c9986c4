package blocklist

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func feedOf(values ...string) sandbox.Fault {
	data, _ := json.Marshal(append([]string{}, values...))
	return sandbox.Fault{Body: fmt.Sprintf(`{"IndicatorCount":"%d","data":%s}`, len(values), data)}
}

// buildDomains serves phishing and then mw as the two answers.
func (s *service) buildDomains(q DomainQuery, phishing, malware sandbox.Fault) (DomainLists, error) {
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		return map[string]*sandbox.Fault{"/api/xfti/phishing/url": &phishing, "/api/xfti/mw/url": &malware}[r.Path]
	})
	q.Feeds = []string{"phishing", "mw", "phishing"}
	if q.CacheDir == "" {
		q.CacheDir = s.t.TempDir()
	}
	if q.Own == nil {
		q.Own = batchOf(s.t, q.Policy, nil)
	}
	lists, err := BuildDomains(s.t.Context(), client.New(s.config), q)
	must(s.t, lists.Accept())
	return lists, err
}

func expectValues(t *testing.T, name string, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Errorf("%s = %q, want %s", name, got, want)
	}
}

func TestOnlyAWholeHostBecomesADomain(t *testing.T) {
	lists, err := start(t).buildDomains(DomainQuery{}, feedOf(
		"B.example.", "https://b.example/", "hxxp://a[.]example:8080", "*.c.example", "bücher.example", "odd.exe",
		"host.example/Login", "http://host.example/?a=1", "http://host.example/a b", "http://192.0.2.1/", "192.0.2.1:8080/a",
		"192.0.2.1", "http://10.0.0.1/a", "localhost", "wiki.corp",
	), feedOf())
	must(t, err)
	expectValues(t, "Domains", lists.Domains, "a.example b.example c.example odd.exe xn--bcher-kva.example")
	expectValues(t, "URLs", lists.URLs,
		"192.0.2.1:8080/a host.example/Login http://192.0.2.1/ http://host.example/?a=1 http://host.example/a%20b")
	expectValues(t, "Skipped", lists.Skipped, "192.0.2.1 http://10.0.0.1/a localhost wiki.corp")
	expectValues(t, "EmptyFeeds", lists.EmptyFeeds, "mw")
}

func TestNoListedDomainBlocksAKnownGoodOne(t *testing.T) {
	policy := intake.Policy{KnownGood: knownGoodFrom(t, "shop.partner.example")}
	q := DomainQuery{Policy: policy, Exclude: knownGoodFrom(t, "ours.example\nt.me")}
	lists, err := start(t).buildDomains(q, feedOf(
		"partner.example", "partner.example/a", "other.partner.example", "http://a.shop.partner.example/b", "a.ours.example", "t.me",
	), feedOf("evil.github.io", "https://github.com/evil/a.exe"))
	must(t, err)
	expectValues(t, "Domains", lists.Domains, "evil.github.io other.partner.example")
	expectValues(t, "URLs", lists.URLs, "https://github.com/evil/a.exe partner.example/a")
	if want := map[string]string{
		"partner.example":                 `would also block "shop.partner.example" in good.txt`,
		"http://a.shop.partner.example/b": `covered by "shop.partner.example" in good.txt`,
	}; !maps.Equal(lists.KnownGood, want) {
		t.Errorf("KnownGood = %q, want %q", lists.KnownGood, want)
	}

	builtIn := feedOf("github.io", "co.uk", "https://www.google.com/", "quad9.net")
	lists, err = start(t).buildDomains(DomainQuery{Policy: q.Policy}, builtIn, feedOf())
	if err != nil || len(lists.Domains) > 0 || len(lists.KnownGood) != 4 {
		t.Errorf("got %+v, %v; want the built-in list to hold back all four", lists, err)
	}
}

func TestSharedHostsAndReverseNamesAreNeverBlocked(t *testing.T) {
	lists, err := start(t).buildDomains(DomainQuery{Policy: intake.Policy{KnownGood: knownGoodFrom(t)}}, feedOf(strings.Fields(`
		docs.google.com login.microsoftonline.com update.microsoft.com sharepoint.com windows.net storage.googleapis.com
		raw.githubusercontent.com root-servers.net 10.in-addr.arpa 32.1.2.0.192.rpz-ip ns.example.rpz-nsdname linodeobjects.com
		evil.sharepoint.com`)...), feedOf())
	must(t, err)
	expectValues(t, "Domains", lists.Domains, "evil.sharepoint.com")
}

// madeUpFeed has that many names, and then that many rows of junk.
func madeUpFeed(names, junk int) sandbox.Fault {
	values := slices.Repeat([]string{"not a name"}, names+junk)
	for i := range names {
		values[i] = fmt.Sprintf("host%d.example", i)
	}
	return feedOf(values...)
}

func TestAShortFeedIsRefusedUntilItIsAccepted(t *testing.T) {
	s := start(t)
	for phrase, short := range map[string]sandbox.Fault{
		"from 1000 rows to 3":  madeUpFeed(3, 0),
		"from 1000 rows to 0":  feedOf(),
		"from 1000 rows to 1":  feedOf(slices.Repeat([]string{"a.example"}, 1000)...),
		"499 of its 1000 rows": madeUpFeed(501, 499),
	} {
		q := DomainQuery{Guard: Guard{CacheDir: t.TempDir()}}
		_, err := s.buildDomains(q, feedOf("a.example"), madeUpFeed(1000, 50))
		must(t, err)
		for range 2 {
			if _, err := s.buildDomains(q, feedOf("a.example"), short); err == nil || !strings.Contains(err.Error(), phrase) {
				t.Errorf("got %v, want %s", err, phrase)
			}
		}
		q.MaxShrinkPercent = wire.Some(100.0)
		_, err = s.buildDomains(q, feedOf("a.example"), short)
		must(t, err)
	}
}

func TestTheCapFavoursEarlierFeeds(t *testing.T) {
	s := start(t)
	first, second := feedOf("z.example", "y.example"), feedOf("b.example", "a.example", "z.example")
	for limit, want := range map[int]string{
		1: "y.example", 3: "a.example y.example z.example", 4: "a.example b.example y.example z.example",
	} {
		lists, err := s.buildDomains(DomainQuery{MaxEntries: limit}, first, second)
		if expectValues(t, "Domains", lists.Domains, want); err != nil || lists.Truncated != (limit < 4) {
			t.Errorf("a limit of %d gave truncated %t, %v", limit, lists.Truncated, err)
		}
	}
}

func TestOneBadFeedFailsTheWholeList(t *testing.T) {
	s := start(t)
	for phrase, fault := range map[string]sandbox.Fault{
		"404":              {Status: http.StatusNotFound},
		"500":              {Status: http.StatusInternalServerError},
		"lacks the fields": {Body: `{"IndicatorCount":"2"}`},
		"sent only 1":      {Body: `{"IndicatorCount":"2","data":["b.example"]}`},
		"2 of its 3 rows":  feedOf("b.example", "<html>", "not a name"),
		"1 of its 1 rows":  {Body: `{"data":[null]}`},
	} {
		lists, err := s.buildDomains(DomainQuery{}, feedOf("a.example"), fault)
		if err == nil || !strings.Contains(err.Error(), "feed mw") || !strings.Contains(err.Error(), phrase) || lists.Domains != nil {
			t.Errorf("got %q and %v, want no list and %q", lists.Domains, err, phrase)
		}
	}
}

func TestAFewUnreadableRowsAreSkippedAndCounted(t *testing.T) {
	lists, err := start(t).buildDomains(DomainQuery{}, feedOf("a.example"), feedOf("b.example", "c.example\naddress=/#/", "", "d.example"))
	must(t, err)
	expectValues(t, "Domains", lists.Domains, "a.example b.example d.example")
	if len(lists.Unreadable) != 1 || len(lists.URLs) > 0 {
		t.Fatalf("got %+v, want one feed with unreadable rows, and no URLs", lists)
	}
	got := lists.Unreadable[0]
	if got.Feed != "mw" || got.Of != 4 || got.Count != 2 || !strings.HasPrefix(got.Reasons[0], "row 2: ") {
		t.Errorf("got %+v, want rows 2 and 3 of the 4 in mw", got)
	}
}
