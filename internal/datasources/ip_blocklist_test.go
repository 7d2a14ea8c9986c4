package datasources_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func basesPulled(s *acctest.Service) int {
	bases := 0
	for _, r := range s.Requests() {
		if !r.Query.Has("pull_id") {
			bases++
		}
	}
	return bases
}

func TestAccIPBlocklistResults(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	acctest.Steps(t, resource.TestStep{
		Config: s.Config(`
			locals { cache = ` + acctest.Quote(t.TempDir()) + ` }
			data "threatintel_ip_blocklist" "merged" {
			  cache_dir = local.cache
			  categories = ["botnet command and control server", "MALWARE", "Anonymization Services"]
			  min_score  = 8.6
			  exclude    = ["203.0.113.9", "2001:db8:bad::20/127"]
			}
			data "threatintel_ip_blocklist" "capped" {
			  cache_dir = local.cache
			  categories  = ["Malware", "Botnet Command and Control Server"]
			  min_score   = 1
			  max_entries = 1
			  min_entries = 2
			}
			data "threatintel_ip_blocklist" "empty" {
			  cache_dir = local.cache
			  categories  = ["Dynamic IPs"]
			  min_score   = 5
			  min_entries = 0
			}`),
		ConfigStateChecks: []statecheck.StateCheck{
			acctest.Expect("data.threatintel_ip_blocklist.merged", acctest.Values{
				"ipv4_cidrs": `["198.51.100.200/31","203.0.113.8/32","203.0.113.10/31","203.0.113.12/30","203.0.113.64/30"]`,
				"ipv6_cidrs": `["2001:db8:bad::10/126"]`, "truncated": `false`, "categories.1": `"MALWARE"`,
			}),
			acctest.Expect("data.threatintel_ip_blocklist.capped", acctest.Values{
				"ipv4_cidrs": `["203.0.113.8/29"]`, "ipv6_cidrs": `["2001:db8:bad::10/126"]`, "truncated": `true`,
			}),
			acctest.Expect("data.threatintel_ip_blocklist.empty", acctest.Values{"ipv4_cidrs": `[]`, "ipv6_cidrs": `[]`}),
		},
	})
}

const cachedBlocklists = `
	data "threatintel_ip_blocklist" "each" {
	  count      = 2
	  categories = ["Spam"]
	  min_score  = 5 + count.index
	  cache_dir  = %s
	}
	output "blocks" { value = data.threatintel_ip_blocklist.each[0].ipv4_cidrs }`

func TestAccIPBlocklistCache(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.SetBase(sandbox.Spam, []sandbox.IPRow{{IP: "192.0.2.1", Score: 9}, {IP: "192.0.2.2", Score: 9}})
	w := s.Workspace(fmt.Sprintf(cachedBlocklists, `"cache"`))
	expect := func(blocks string, bases int) {
		t.Helper()
		if got := w.Output("blocks"); got != blocks || basesPulled(s) != bases {
			t.Errorf("got %s from %d bases, want %s from %d", got, basesPulled(s), blocks, bases)
		}
		s.ResetCounters()
	}
	w.Env["TF_LOG_PROVIDER"], w.Env["TF_LOG_PATH"] = "INFO", filepath.Join(w.Dir, "log")
	w.Apply().Succeeds().NoWarnings()
	expect(`["192.0.2.1/32","192.0.2.2/32"]`, 1)
	for _, line := range []string{"Pulling the base", "Pulled scores", "category=Spam", "rows=2", "Merged the blocklist"} {
		if !strings.Contains(w.Read("log"), line) {
			t.Errorf("the log lacks %q", line)
		}
	}
	w.Plan().Succeeds()

	s.PublishDelta(sandbox.Spam, []sandbox.IPRow{{IP: "192.0.2.1", Score: 1}, {IP: "192.0.2.3", Score: 7}, {IP: "198.18.0.0/15", Score: 9}})
	w.Apply().Succeeds().Warns("wider than /16", "198.18.0.0/15")
	expect(`["192.0.2.2/31"]`, 0)

	files, _ := filepath.Glob(filepath.Join(w.Dir, "cache", "*.chain"))
	if len(files) != 1 || os.Truncate(files[0], 70) != nil {
		t.Fatalf("the cache holds %q", files)
	}
	w.Apply().Succeeds().Warns("cache", "damaged")
	expect(`["192.0.2.2/31"]`, 1)

	s.SetBase(sandbox.Spam, []sandbox.IPRow{{IP: "192.0.2.9", Score: 9}})
	w.Apply().Succeeds().NoWarnings()
	expect(`["192.0.2.9/32"]`, 1)

	s.FailAll(http.MethodGet, "/deltas", sandbox.Fault{Status: http.StatusNotFound})
	w.Plan().Fails("category Spam", "404")
}

func TestAccIPBlocklistTwoProcessesShareACache(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Latency: 300 * time.Millisecond})
	config := fmt.Sprintf(cachedBlocklists, acctest.Quote(t.TempDir()))
	first, second := s.Workspace(config), s.Workspace(config)
	background := first.Command("apply", "-auto-approve")
	if err := background.Start(); err != nil {
		t.Fatal(err)
	}
	second.Apply().Succeeds().NoWarnings()
	if err := background.Wait(); err != nil {
		t.Fatal(err)
	}
	if a, b := first.Output("blocks"), second.Output("blocks"); a != `["198.51.100.128/30"]` || a != b || basesPulled(s) != 1 {
		t.Errorf("got %s and %s from %d bases, want one list from one base", a, b, basesPulled(s))
	}
}

func blocklistWith(name string, arguments ...string) string {
	return fmt.Sprintf("data \"threatintel_ip_blocklist\" %q {\n%s\n}\n", name, strings.Join(arguments, "\n"))
}

func TestAccIPBlocklistFailsClosed(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(blocklistWith("none", `categories = ["Dynamic IPs"]`, `min_score = 5`) +
		blocklistWith("few", `categories = ["Spam"]`, `min_score = 5`, `min_entries = 3`) +
		blocklistWith("file", `categories = ["Bots"]`, `min_score = 5`, `cache_dir = "main.tf"`))
	w.Plan().Fails("too short", "0 blocks").Fails("too short", "2 blocks", "min_entries = 3").
		Fails("Unusable cache_dir", `cache_dir = "main.tf"`)
	if got := basesPulled(s); got != 2 {
		t.Errorf("%d bases, want none for the unusable cache", got)
	}

	spam := blocklistWith("spam", `categories = ["Spam"]`, `min_score = 5`, `cache_dir = "new"`)
	w.Write("main.tf", s.Config(spam, "max_records = 4"))
	w.Plan().Fails("Stopped by max_records")
	w.Write("main.tf", s.Config(spam,
		"api_key = "+acctest.Quote(sandbox.FreeAPIKey), "api_password = "+acctest.Quote(sandbox.FreeAPIPassword)))
	w.Plan().Fails("tier too low")
}

func TestAccIPBlocklistBadArguments(t *testing.T) {
	t.Parallel()
	acctest.NewWorkspace(t,
		blocklistWith("a", `categories = ["Spam", "Botnet"]`, `min_score = 70`, `exclude = ["192.0.2.0/33"]`, `max_entries = 0`,
			`cache_dir = "~/cache"`)+
			blocklistWith("b", `categories = []`, `min_score = 5`)+
			blocklistWith("c", `categories = ["Spam"]`, `min_score = 5`, `max_entries = 2`, `min_entries = 5`)+
			blocklistWith("d", `categories = ["Spam"]`)).
		Run("validate", "-json").
		Fails("categories[1]", "Botnet Command and Control Server").Fails("min_score", "0 to 10").Fails("exclude[0]", "0 to 32").
		Fails("max_entries", "at least 1").Fails("cache_dir", "pathexpand").
		Fails("No categories").Fails("Conflicting limits").Fails(`"min_score" is required`)
}
