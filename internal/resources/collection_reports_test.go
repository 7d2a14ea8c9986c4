package resources_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccReportsCanonicalKeysAndReviewResults(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.AddKeys(private, sandbox.Key{Type: "VUL", Value: "CVE-2099-0001"})
	rest := []string{
		`urls = ["hxxps://Bad[.]example.com/Path"]`,
		`malware_hashes = ["0123456789ABCDEF0123456789ABCDEF", "md5:0123456789abcdef0123456789abcdef"]`,
		`vulnerabilities = ["cve-2099-0001"]`,
	}
	config := func(ips string) string { return s.Config(reports(private, append(rest, "ips = "+ips)...)) }
	first := []string{"192.0.2.1", "2001:db8::1", "https://bad.example.com/Path", "MD5:0123456789abcdef0123456789abcdef", "CVE-2099-0001"}

	acctest.Steps(t,
		resource.TestStep{
			Config: config(`["192.0.2.1/32", "0xC0000201", "2001:DB8:0::1"]`),
			Check:  then(func() { wantWritten(t, s, private, first...) }),
			ConfigStateChecks: []statecheck.StateCheck{acctest.Expect(reportsAddress, acctest.Values{
				"key_counts": `{"IP":2,"URL":1,"MAL":1,"VUL":1}`, "last_added_count": `5`, "ips.0": `"192.0.2.1/32"`,
				"last_added": `["` + strings.Join(first, `","`) + `"]`,
			})},
		},
		resource.TestStep{ // Another spelling and order is no change of keys.
			PreConfig:         s.ResetCounters,
			Config:            config(`["2001:db8::1", "192.0.2.1"]`),
			Check:             then(func() { wantNoWrites(t, s) }),
			ConfigStateChecks: []statecheck.StateCheck{acctest.Expect(reportsAddress, acctest.Values{"last_added_count": `5`})},
		},
		resource.TestStep{
			Config: config(`["192.0.2.2", "192.0.2.1"]`),
			Check:  then(func() { wantWritten(t, s, private, append(first, "192.0.2.2")...) }),
			ConfigStateChecks: []statecheck.StateCheck{acctest.Expect(reportsAddress, acctest.Values{
				"last_added": `["192.0.2.2"]`, "last_added_count": `1`, "key_counts.IP": `2`,
			})},
		},
	)
}

func TestAccReportsFromFilesInBatches(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["a.txt", "b.csv", "c.xml", "empty.txt"]`, "review_limit = 50") +
		`output "shown" { value = [length(nonsensitive(threatintel_collection_reports.test.last_added)),
		  threatintel_collection_reports.test.last_added_count] }`)
	w.Write("a.txt", addressList(1000))
	w.Write("b.csv", "Weekly export\r\n\r\nType;IOC;Note\r\nipv4;198.18.0.1;seen again\r\nDomain;bad[.]example.net;\r\n")
	w.Write("c.xml", stixPackage("", "192.0.2.9", "192.0.2.0/24"))
	w.Write("empty.txt", "# nothing yet\n")

	w.Apply().Succeeds().Warns("Values held back in c.xml", "1 unsupported").Warns("No indicators in empty.txt")
	wantWritten(t, s, private, append(sandbox.Addresses("198.18.0.1", 1000), "bad.example.net", "192.0.2.9")...)
	wantCount(t, "batches", s.Count(http.MethodPost, "/createreports"), 3)
	if got, requests := w.Output("shown"), len(s.Requests()); got != "[50,1002]" || requests > 15 {
		t.Errorf("shown = %s after %d requests", got, requests)
	}
	if strings.Contains(w.Read("terraform.tfstate"), "198.18.3.200") {
		t.Error("the state lists the keys of a file")
	}

	w.Write("a.txt", "\uFEFF# resaved\r\n"+strings.ReplaceAll(addressList(1000), "\n", "\r\n"))
	w.Plan().Succeeds()
	w.Write("a.txt", addressList(990))
	w.Plan().Exits(2).Warns("Dropped keys stay", "10.")
	w.Write("a.txt", "192.0.2.1\n192.0.2.300\n")
	w.Plan().Fails("a.txt", "ine 2", "192.0.2.300", "add -refresh=false")
	w.Plan("-destroy", "-refresh=false").Exits(2).Warns("Dropped keys stay", "1002.")
}

func TestAccReportsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `ips = ["192.0.2.1", "192.0.2.0/24", null]`,
		`malware_hashes = ["abc"]`, `vulnerabilities = ["2021-1"]`))
	w.Plan().Fails("ips[1]").Fails("ips[2]", "null").Fails("malware_hashes[0]").Fails("vulnerabilities[0]")

	w.Write("main.tf", block("reports", "a", missing, `ips = ["192.0.2.1"]`)+
		block("reports", "b", sandbox.ReadOnlyCollection, `ips = ["192.0.2.1"]`)+
		block("reports", "c", private, `sources = ["absent.csv"]`))
	w.Plan().Fails("Collection not found", missing).Fails("Collection not writable").Fails("Cannot read absent.csv")
	wantNoWrites(t, s)
}

func TestAccReportsDrift(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	ips := `ips = ["192.0.2.1", "192.0.2.2"]`
	w := s.Workspace(reports(private, ips) + `output "added" { value = nonsensitive(threatintel_collection_reports.test.last_added) }`)
	w.Apply().Succeeds().NoWarnings()

	s.RemoveKey(private, sandbox.Key{Type: "IP", Value: "192.0.2.2"})
	w.Run("plan", "-out=saved").Succeeds()
	w.Run("apply", "saved").Succeeds()
	wantWritten(t, s, private, "192.0.2.1", "192.0.2.2")
	w.ExpectOutputs(map[string]string{"added": `["192.0.2.2"]`})

	w.Write("main.tf", reports(private, ips, "drift_detection = false"))
	w.Apply().Succeeds()
	s.RemoveKey(private, sandbox.Key{Type: "IP", Value: "192.0.2.2"})
	s.ResetCounters()
	w.Plan().Succeeds()
	wantCount(t, "list requests", s.Count(http.MethodGet, "/attachments"), 0)
}

func TestAccReportsFailedUpdateResumes(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever}})
	w := s.Workspace(reports(private, `sources = ["list.txt"]`))
	w.Write("list.txt", addressList(10))
	w.Apply().Succeeds()

	batches := 0
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Method == http.MethodPost {
			if batches++; batches == 2 {
				return &sandbox.Fault{Status: http.StatusBadGateway}
			}
		}
		return nil
	})
	w.Write("list.txt", addressList(1200))
	w.Apply().Fails("Server fault", "500 of 1190 were sent")
	w.Apply().Succeeds()
	wantWritten(t, s, private, sandbox.Addresses("198.18.0.1", 1200)...)
	w.Plan().Succeeds()
}

func TestAccReportsSplitRefusedBatches(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever, RepeatedKeyRefused: true, MaxBatch: 200}})
	s.AddKeys(private, sandbox.Key{Type: "IP", Value: "198.18.0.77"})
	w := s.Workspace(reports(private, `sources = ["list.txt"]`))
	w.Write("list.txt", addressList(700))
	w.Apply().Succeeds().Warns("already held", "1.")
	wantWritten(t, s, private, sandbox.Addresses("198.18.0.1", 700)...)

	w.Write("list.txt", addressList(701))
	for _, notADuplicate := range []string{`{"error": "an import is already running"}`, ""} {
		s.FailAll(http.MethodPost, "/createreports", sandbox.Fault{Status: http.StatusConflict, Body: notADuplicate})
		w.Apply().Fails("409")
	}
}

func TestAccReportsImportAdoptsNoKeys(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.AddKeys(private, sandbox.Key{Type: "IP", Value: "192.0.2.1"}, sandbox.Key{Type: "IP", Value: "192.0.2.99"})
	config := s.Config(reports(private, `ips = ["192.0.2.1", "192.0.2.2"]`))
	acctest.Steps(t,
		resource.TestStep{
			Config: config, ResourceName: reportsAddress, ImportState: true, ImportStateId: missing,
			ExpectError: acctest.Phrase("non-existent"),
		},
		resource.TestStep{
			Config:            config + "import {\n to = " + reportsAddress + "\n id = \"" + private + "\"\n}",
			Check:             then(func() { wantWritten(t, s, private, "192.0.2.1", "192.0.2.2", "192.0.2.99") }),
			ConfigStateChecks: []statecheck.StateCheck{acctest.Expect(reportsAddress, acctest.Values{"key_counts.IP": `2`})},
		},
	)
}
