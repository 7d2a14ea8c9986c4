package datasources_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// listsOfFiles gives both blocklists the same reading arguments.
func listsOfFiles(reading, ipArguments, domainArguments string) string {
	return blocklistWith("edge", reading, ipArguments) + domainBlocklistWith("dns", reading+"\n"+domainArguments) + `
		output "blocks" { value = data.threatintel_ip_blocklist.edge.ipv4_cidrs }
		output "held" { value = data.threatintel_ip_blocklist.edge.held_back_counts }
		output "domains" { value = data.threatintel_domain_blocklist.dns.domains }`
}

func TestAccBlocklistsOfFilesNeedNoAccount(t *testing.T) {
	t.Parallel()
	const reading = `sources = ["own.csv"]
		documents = { "more.txt" = "203.0.113.4-203.0.113.7\nb.example" }`
	w := acctest.NewWorkspace(t, listsOfFiles(reading, "", ""))
	w.Write("own.csv", "value,valid_until\n198.51.100.0/25,\n192.0.2.1,\n192.0.2.9,2020-01-31\n192.0.2.64/26,2020-01-31\na.example,\n")
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{
		"blocks": `["192.0.2.1/32","198.51.100.0/25","203.0.113.4/30"]`, "held": `{"expired":2}`, "domains": `["a.example","b.example"]`,
	})

	w.Write("own.csv", "value\n198.18.0.0/15\n")
	w.Plan().Fails("too wide", "own.csv, line 2", "max_ipv4_addresses")

	w.Write("own.csv", "TLP:AMBER\nvalue\n198.18.0.0/15\nsecret.example\n")
	w.Plan().Fails("threatintel_ip_blocklist", "own.csv", "show_tlp").Fails("threatintel_domain_blocklist", "own.csv", "show_tlp").
		Hides("198.18.0.0").Hides("secret.example")
	w.Write("main.tf", listsOfFiles(reading+"\n"+`show_tlp = "AMBER"`, "max_ipv4_addresses = 200000", ""))
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"blocks": `["198.18.0.0/15","203.0.113.4/30"]`, "domains": `["b.example","secret.example"]`})
}

func TestAccAFalsePositiveLeavesTheFeedsToo(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.SetBase(sandbox.Spam, scoredRows("192.0.2.0/31"))
	w := s.Workspace(listsOfFiles(`sources = ["own.txt", "false-positives.txt"]`,
		"categories = [\"Spam\"]\nmin_score = 5", `feeds = ["mw"]`))
	w.Write("own.txt", "192.0.2.9\na.example\n")
	w.Write("false-positives.txt", "# none yet\n")
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{"blocks": `["192.0.2.0/31","192.0.2.9/32"]`, "domains": `["a.example","mw.example.net"]`})

	w.Write("false-positives.txt", "192.0.2.1\nMW[.]example[.]net\n")
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{"blocks": `["192.0.2.0/32","192.0.2.9/32"]`, "domains": `["a.example"]`})
}
