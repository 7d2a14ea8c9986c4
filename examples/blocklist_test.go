package examples_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// delivered maps each file that the example wrote to its content.
func delivered(t *testing.T, w *acctest.Workspace) map[string]string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(filepath.Join(w.Dir, "out")), "*/*")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, name := range names {
		files[name] = w.Read("out/" + name)
	}
	return files
}

func TestAccBlocklistDeliversAndPaysOnlyForChanges(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	w := open(t, service, "complete/blocklist")
	w.Apply().Succeeds().NoWarnings()
	before := delivered(t, w)
	for want, text := range map[string]string{
		"  203.0.113.8/29,\n":              before["nftables/ipv4_0.nft"] + before["nftables/ipv4_1.nft"],
		"  2001:db8:bad::10/126,\n":        before["nftables/ipv6_0.nft"] + before["nftables/ipv6_1.nft"],
		"ip6 saddr @ipv6_1 drop\n":         before["nftables/rules.nft"],
		"address=/phishing.example.net/\n": before["dnsmasq/domains_0.conf"] + before["dnsmasq/domains_1.conf"],
	} {
		if strings.Count(text, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, text)
		}
	}

	checkNftables(t, filepath.Join(w.Dir, "out/nftables/rules.nft"))
	checkDnsmasq(t, filepath.Join(w.Dir, "out/dnsmasq/domains_0.conf"), filepath.Join(w.Dir, "out/dnsmasq/domains_1.conf"))

	service.ResetCounters()
	service.PublishDelta(sandbox.Malware, []sandbox.IPRow{{IP: "192.0.2.77", Score: 9}})
	w.Apply().Succeeds()
	var changed []string
	for name, content := range delivered(t, w) {
		if content != before[name] {
			changed = append(changed, content)
		}
	}
	if len(changed) != 1 || !strings.Contains(changed[0], "192.0.2.77/32") {
		t.Errorf("the files that changed hold %q, want one with the new address", changed)
	}
	const feedRows = 6
	if records := service.RecordsServed(); records != 1+feedRows {
		t.Errorf("%d records, want the new address and the URL feeds", records)
	}
	w.Plan("-var=max_entries=2", "-var=allow_truncation=false", "-var=feeds=[]").Fails("no longer fits in 2 blocks")
}

func TestAccBlocklistWorksAtItsFullCapacity(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	names := make([]string, 2000)
	for i := range names {
		names[i] = strings.Repeat(strings.Repeat("a", 63)+".", 3) + fmt.Sprintf("_%052d.example", i) // 253 bytes, the most that DNS allows
	}
	feed, _ := json.Marshal(map[string][]string{"data": names})
	service.FailAll(http.MethodGet, "/mw/url", sandbox.Fault{Body: string(feed)})
	w := open(t, service, "complete/blocklist")
	w.Apply("-var=shards=1", `-var=feeds=["mw"]`).Succeeds()
	if got := w.Read("out/dnsmasq/domains_0.conf"); got != "address=/"+strings.Join(names, "/\naddress=/")+"/\n" {
		t.Errorf("the file has %d bytes, and not the 2,000 names", len(got))
	}
	checkDnsmasq(t, filepath.Join(w.Dir, "out/dnsmasq/domains_0.conf"))
}
