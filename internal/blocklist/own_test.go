package blocklist

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
)

// batchOf reads files that are given by name and text.
func batchOf(t testing.TB, policy intake.Policy, texts map[string]string) *intake.Batch {
	t.Helper()
	var files []*intake.File
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		file, err := policy.Read(intake.Source{Name: name, Data: []byte(texts[name])})
		must(t, err)
		files = append(files, file)
	}
	batch, err := policy.Combine(files...)
	must(t, err)
	return batch
}

func TestOwnAddresses(t *testing.T) {
	for _, c := range []struct {
		name, own, benign, release, rows string
		limit                            int
		want, knownGood                  string
	}{
		{name: "addresses, blocks and ranges merge with the feed's", rows: "192.0.2.1 9",
			own:  "192.0.2.0\n198.51.100.0/25\n203.0.113.4 - 203.0.113.8\n2001:db8::/48\na.example\nhttp://192.0.2.9/a",
			want: "192.0.2.0/31 198.51.100.0/25 203.0.113.4/30 203.0.113.8/32 | 2001:db8::/48"},
		{name: "a low score does not clear one", own: "192.0.2.1", rows: "192.0.2.1 1", want: "192.0.2.1/32"},
		{name: "they outrank every score", own: "203.0.113.1\n203.0.113.8/30", rows: "192.0.2.1 10, 192.0.2.3 9", limit: 3,
			want: "192.0.2.1/32 203.0.113.1/32 203.0.113.8/30"},
		{name: "a false positive leaves the feed's rows and the blocks", own: "198.51.100.0/30\n192.0.2.9",
			benign: "192.0.2.1\n198.51.100.3\n203.0.113.0/24\n192.0.2.9", rows: "192.0.2.0/31 9, 203.0.113.7 9",
			want: "192.0.2.0/32 198.51.100.0/31 198.51.100.2/32"},
		{name: "they are guarded", own: "8.8.8.8\n8.8.4.4/31\n10.0.0.0/8\n192.168.1.1\n224.0.0.0/4\n198.18.0.1", release: "private",
			want: "8.8.4.5/32", knownGood: "8.8.4.4/32 8.8.8.8/32 198.18.0.1/32"},
		{name: "release frees a value, unless it is on the user's own list", own: "104.21.0.9\n198.18.0.1\n203.0.113.7",
			benign: "203.0.113.0/24", rows: "104.21.0.11 9", release: "104.21.0.9 104.21.0.11 198.18.0.1 203.0.113.7",
			want: "104.21.0.9/32 104.21.0.11/32 203.0.113.7/32", knownGood: "198.18.0.1/32"},
	} {
		t.Run(c.name, func(t *testing.T) {
			policy := intake.Policy{KnownGood: knownGoodFrom(t, "198.18.0.1"), Release: intake.ReleaseOf(strings.Fields(c.release))}
			own, err := AddressesOf(policy, batchOf(t, policy, map[string]string{"own.txt": c.own, "false-positives.txt": c.benign}), false)
			must(t, err)
			var tables []table
			if c.rows != "" {
				tables = tablesOf(t, c.rows)
			}
			lists := merge(tables, Rules{MinScore: 5, Own: own, KnownGood: policy.KnownGood, MaxEntries: c.limit})
			if got, good := written(lists), strings.Trim(fmt.Sprint(lists.KnownGood), "[]"); got != c.want || good != c.knownGood {
				t.Errorf("got %q without %q, want %q without %q", got, good, c.want, c.knownGood)
			}
		})
	}
}

func TestAWideOwnBlockIsAnError(t *testing.T) {
	for text, allowed := range map[string]bool{"198.51.100.0/2": true, "1.0.0.0-9.0.0.0": true, "2000::/3": false} {
		batch := batchOf(t, intake.Policy{}, map[string]string{"own.txt": "192.0.2.1\n" + text})
		if _, err := AddressesOf(intake.Policy{}, batch, false); err == nil || !strings.Contains(err.Error(), "own.txt, line 2") {
			t.Errorf("%s gave %v", text, err)
		}
		if _, err := AddressesOf(intake.Policy{}, batch, true); (err == nil) != allowed {
			t.Errorf("%s gave %v where wide IPv4 blocks are allowed", text, err)
		}
	}
}

func TestAListNeverHoldsAMarkedValue(t *testing.T) {
	for value, refusedBy := range map[string]string{
		"192.0.2.1": "ip", "192.0.2.0/24": "ip", "a.example": "domain", "http://a.example/b": "domain", "CVE-2021-44228": "", "8.8.8.8": "",
	} {
		for _, show := range []tlp.Level{tlp.Unmarked, tlp.Amber} {
			policy := intake.Policy{ShowTLP: show, KnownGood: knownGoodFrom(t)}
			batch := batchOf(t, policy, map[string]string{"a.txt": "TLP:AMBER\n" + value, "b.txt": "203.0.113.1\nb.example"})
			own, ipErr := AddressesOf(policy, batch, false)
			_, domainErr := BuildDomains(t.Context(), nil, DomainQuery{Policy: policy, Own: batch})
			for list, err := range map[string]error{"ip": ipErr, "domain": domainErr} {
				if _, refused := errors.AsType[*MarkedError](err); refused != (list == refusedBy && show != tlp.Amber) {
					t.Errorf("the %s list of %s with show_tlp %s gave %v", list, value, show, err)
				}
			}
			if show != tlp.Amber && strings.Contains(fmt.Sprint(own.Blocks), value) {
				t.Errorf("%s would be shown as known-good", value)
			}
		}
	}
}

func TestOwnDomains(t *testing.T) {
	policy := intake.Policy{KnownGood: knownGoodFrom(t, "shop.partner.example"), Release: intake.ReleaseOf([]string{"bit.ly", "private"})}
	q := DomainQuery{Policy: policy, Own: batchOf(t, policy, map[string]string{
		"own.txt": "z.example\nhttps://y.example/\nhttp://x.example/a\n192.0.2.1\n" +
			"bit.ly\nt.co\npartner.example\ndc.corp\nhttp://fine.example/",
		"false-positives.txt": "fine.example\nhttps://www.mixed.example/\nhttp://c.example/fine\n192.0.2.7",
	})}
	feed := feedOf("a.example", "https://fine.example", "evil.fine.example", "mixed.example", "http://c.example/fine", "http://192.0.2.7/",
		"http://a.example/?user=ann@example.com")
	s := start(t)
	lists, err := s.buildDomains(q, feed, feedOf())
	must(t, err)
	expectValues(t, "Domains", lists.Domains, "a.example bit.ly evil.fine.example y.example z.example")
	expectValues(t, "URLs", lists.URLs, "http://x.example/a")
	expectValues(t, "KnownGood", slices.Sorted(maps.Keys(lists.KnownGood)), "mixed.example partner.example t.co")
	expectValues(t, "Skipped", lists.Skipped, "dc.corp")
	if len(lists.Held) != 1 || lists.Held[0].Rule.Reason != intake.Personal {
		t.Errorf("Held = %v, want the URL with an e-mail address", lists.Held)
	}

	q.MaxEntries = 3
	lists, err = s.buildDomains(q, feed, feedOf())
	must(t, err)
	expectValues(t, "Domains", lists.Domains, "bit.ly y.example z.example")
}

func TestABenignWildcardClearsSubdomains(t *testing.T) {
	batch := batchOf(t, intake.Policy{}, map[string]string{
		"own.txt": "a.example\nb.example\nx.b.example", "false-positives.txt": "*.b.example",
	})
	lists, err := BuildDomains(t.Context(), nil, DomainQuery{Own: batch})
	must(t, err)
	expectValues(t, "Domains", lists.Domains, "a.example")
}

func TestABackwardRangeIsAnError(t *testing.T) {
	for _, name := range []string{"own.txt", "false-positives.txt"} {
		batch := batchOf(t, intake.Policy{}, map[string]string{name: "192.0.2.1\n192.0.2.9-192.0.2.3"})
		if _, err := AddressesOf(intake.Policy{}, batch, false); err == nil || !strings.Contains(err.Error(), name+", line 2") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
