package datasources_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func scoredRows(ips ...string) []sandbox.IPRow {
	rows := make([]sandbox.IPRow, len(ips))
	for i, ip := range ips {
		rows[i] = sandbox.IPRow{IP: ip, Score: 9}
	}
	return rows
}

func domainBlocklistWith(name, arguments string) string {
	return fmt.Sprintf("data \"threatintel_domain_blocklist\" %q {\n%s\n}\n", name, arguments)
}

func TestAccBlocklistsLeaveKnownGoodOut(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.SetBase(sandbox.Spam, scoredRows("1.1.1.1", "192.0.2.0/30", "198.51.100.7"))
	lists := blocklistWith("edge", `categories = ["Spam"]`, `min_score = 5`, `shards = 3`,
		`shard_capacity = 2`, `max_ipv4_addresses = 3`) +
		domainBlocklistWith("dns", `feeds = ["MW", "phishing"]`+"\nshards = 1\n"+`exclude = ["phishing.example.org"]`) + `
		output "edge" { value = [for name in ["ipv4_shards", "ipv6_shards", "ipv4_address_count", "known_good_left_out"] :
		  data.threatintel_ip_blocklist.edge[name]] }
		output "dns" { value = [for name in ["domain_shards", "urls", "known_good_left_out"] :
		  data.threatintel_domain_blocklist.dns[name]] }`
	w := s.Workspace(s.Config(lists, `known_good = ["192.0.2.1", "mw.example.net"]`, `known_good_files = ["partners.json"]`))
	w.Write("partners.json", `{"type": "cidr", "list": ["198.51.100.0/24"]}`)
	w.Apply().Succeeds().
		Warns("left out of the blocklist of Spam", "1.1.1.1/32", "public resolvers", "partners.json").
		Warns("left out of the blocklist of mw, phishing", "mw.example.net")
	w.ExpectOutputs(map[string]string{
		"edge": `[[["192.0.2.0/32"],["192.0.2.2/31"],[]],[[],[],[]],3,["1.1.1.1/32","192.0.2.1/32","198.51.100.7/32"]]`,
		"dns":  `[[["phishing.example.net"]],["http://mw.example.org/a?b=1\u0026c=2","https://mw.example.org/Login"],["mw.example.net"]]`,
	})

	s.ResetCounters()
	later := `resource "terraform_data" "later" { input = "192.0.2.1" }`
	w.Write("main.tf", s.Config(lists+"\n"+later, `known_good = [terraform_data.later.output]`))
	w.Plan().Fails("not known yet", "threatintel_ip_blocklist").Fails("not known yet", "threatintel_domain_blocklist")
	if got := len(s.Requests()); got != 0 {
		t.Errorf("%d requests before the known-good values were known", got)
	}

	w.Write("partners.json", "# partners\n192.0.2.300\n")
	w.Write("main.tf", s.Config(lists, `known_good_files = ["partners.json", "missing.txt"]`))
	w.Plan().Fails("Cannot use partners.json", "ine 2", "192.0.2.300").Fails("Cannot read missing.txt")
	w.Write("main.tf", s.Config(lists, `known_good = ["example.com", "https://example.com/a"]`))
	w.Run("validate", "-json").Fails("known_good[1]", "host alone")
}

func TestAccBlocklistGuards(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.SetBase(sandbox.Spam, sandbox.GenerateIPRows("198.18.0.0", 100))
	s.SetBase(sandbox.Bots, nil)
	cached := func(guard string) string {
		return s.Config(blocklistWith("edge", `categories = ["Spam", "Bots"]`, `min_score = 5`, guard))
	}
	w := s.Workspace(cached(""))
	w.Plan().Succeeds().Warns("Category Bots is empty")

	s.SetBase(sandbox.Spam, scoredRows("192.0.2.1", "192.0.2.4/30"))
	w.Plan().Fails("Spam shrank too much", "100 rows", "there are 2", "max_shrink_percent = 100")
	w.Write("main.tf", cached("max_ipv4_addresses = 4\nmax_shrink_percent = 100")+
		blocklistWith("full", `categories = ["Spam"]`, `min_score = 5`, `shards = 1`, `shard_capacity = 1`, `max_shrink_percent = 100`)+
		domainBlocklistWith("short", `feeds = ["mw"]`+"\nmin_entries = 4"))
	w.Plan().Fails("covers 5 IPv4 addresses").Fails("ipv4_shards[0] would hold 2").
		Fails("too short", "3 domains and URLs")
	w.Write("main.tf", cached(""))
	w.Plan().Fails("Spam shrank too much", "100 rows")

	var everySlash16 []string
	for i := range 1 << 16 {
		everySlash16 = append(everySlash16, fmt.Sprintf("%d.%d.0.0/16", i>>8, i&255))
	}
	s.SetBase(sandbox.Spam, scoredRows(everySlash16...))
	w.Plan().Fails("covers too many addresses", "max_ipv4_addresses (67108864)")
}

func TestAccBlocklistsKeepACacheInTheDataFolder(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(blocklistWith("edge", `categories = ["Spam"]`, `min_score = 5`) + domainBlocklistWith("dns", `feeds = ["mw"]`))
	w.Plan().Succeeds()
	s.FailAll(http.MethodGet, "/mw/url", sandbox.Fault{Body: `{"IndicatorCount":"0","data":[]}`})
	s.ResetCounters()
	w.Plan().Fails("Feed mw shrank too much", "max_shrink_percent = 100")
	if chains, _ := filepath.Glob(filepath.Join(w.Dir, ".terraform/threatintel/*.chain")); len(chains) != 1 || s.RecordsServed() != 0 {
		t.Errorf("the second plan read %d records, and the cache holds %q", s.RecordsServed(), chains)
	}
}

func TestAccBlocklistGuardsNeedTheirArguments(t *testing.T) {
	t.Parallel()
	spam := "categories = [\"Spam\"]\nmin_score = 5"
	acctest.NewWorkspace(t,
		blocklistWith("a", spam, "max_shrink_percent = 101")+blocklistWith("b", spam, "shard_capacity = 10")+
			blocklistWith("c", spam, "shards = 1000000000")+domainBlocklistWith("d", "feeds = []")+
			domainBlocklistWith("e", `feeds = ["benign", "TopAct", "bots"]`)).
		Run("validate", "-json").
		Fails("0 to 100").Fails("needs shards").Fails("Too many shards").Fails("No feeds").
		Fails("feeds[0]", "harmless").Fails("feeds[1]", "harmless").Fails("feeds[2]", "not a choice")
}
