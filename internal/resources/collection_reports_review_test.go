package resources_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const reviewOutputs = `
output "added"  { value = nonsensitive(threatintel_collection_reports.test.last_added) }
output "held"   { value = [for h in nonsensitive(threatintel_collection_reports.test.held_back) :
  [h.source, h.line, h.reason, h.value]] }
output "counts" { value = threatintel_collection_reports.test.held_back_counts }
`

//nolint:gosec // The password is made up.
func TestAccReportsShowWhatIsHeldBack(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever}})
	w := s.Workspace(reports(private, `sources = ["a.txt", "b.txt"]`) + reviewOutputs)
	const list = "192.0.2.1\n8.8.8.8\nftp://user:hunter2@files.example.net/\n"
	w.Write("a.txt", list)
	w.Write("b.txt", "192.0.2.2\n192.0.2.3\n")
	first := w.Plan().Exits(2).Warns("Values held back in a.txt", "1 credentials, 1 known_good").Hides("hunter2")
	wantCount(t, "warnings", len(first.Diagnostics), 1)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{
		"held":   `[["a.txt",2,"known_good","8.8.8.8"],["a.txt",3,"credentials","ftp://user:***@files.example.net/"]]`,
		"counts": `{"credentials":1,"known_good":1}`,
	})

	w.Write("a.txt", "# the lines move\n"+list)
	w.Plan().Succeeds().NoWarnings()

	w.Write("b.txt", "192.0.2.2\n")
	w.Apply().Succeeds().Warns("Dropped keys stay").Hides("held back in a.txt")
	w.ExpectOutputs(map[string]string{"added": `["192.0.2.1","192.0.2.2","192.0.2.3"]`})

	// A key that was sent is held back, and then freed again.
	w.Write("provider.tf", `provider "threatintel" { known_good = ["192.0.2.2"] }`)
	w.Apply().Succeeds().Warns("Values held back in b.txt", "sent 1 of them").Hides("Dropped keys")
	w.Write("provider.tf", "")
	w.Write("main.tf", reports(private, `sources = ["a.txt", "b.txt"]`, `release = ["8.8.8.8"]`)+reviewOutputs)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"added": `["8.8.8.8"]`, "counts": `{"credentials":1}`})
	wantWritten(t, s, private, "192.0.2.1", "192.0.2.2", "192.0.2.3", "8.8.8.8")
}

func TestAccReportsLimitsOfReviewAndOfNewKeys(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	config := func(most int) string {
		return reports(private, `sources = ["a.txt"]`, "review_limit = 3", fmt.Sprint("max_new_keys = ", most)) + reviewOutputs
	}
	w := s.Workspace(config(51))
	w.Write("a.txt", addressList(50)+"\nbad.example.net\nCVE-2099-0001\n8.8.8.8\n8.8.4.4\n1.1.1.1\n9.9.9.9\nanalyst@example.net\n")
	w.Plan().Fails("Too many new keys", "52 keys", "a.txt has 52")

	w.Write("main.tf", config(52))
	w.Apply().Succeeds().Warns("3 of 52 new keys", "3 of 5 values")
	w.ExpectOutputs(map[string]string{
		"added": `["198.18.0.1","bad.example.net","CVE-2099-0001"]`,
		"held": `[["a.txt",53,"known_good","8.8.8.8"],["a.txt",54,"known_good","8.8.4.4"],` +
			`["a.txt",57,"unsupported","analyst@example.net"]]`,
		"counts": `{"known_good":4,"unsupported":1}`,
	})
	w.Write("main.tf", config(0))
	w.Apply().Succeeds().NoWarnings()
}

func TestAccKnownGoodInListsAndUploads(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	const own = `known_good = ["198.51.100.0/24"]`
	w := s.Workspace(s.Config(reports(private, `ips = ["8.8.8.8", "198.51.100.7"]`)+upload(private, `source = "a.xml"`)+reviewOutputs, own))
	w.Write("a.xml", stixPackage("", "1.1.1.1", "198.51.100.9"))
	w.Plan().Fails("Known-good values in a.xml", "198.51.100.9")

	w.Write("a.xml", `{"type": "url", "id": "url--1", "value": "http://198.51.100.8/blog", "labels": ["misp:type=\"link\""]}`)
	w.Plan().Fails("Known-good values in a.xml", "198.51.100.8")

	w.Write("a.xml", stixPackage("", "1.1.1.1"))
	w.Apply().Succeeds().Warns("Values held back in ips", "2 known_good").Warns("Known-good values in a.xml", "1.1.1.1")
	w.ExpectOutputs(map[string]string{"added": `[]`,
		"held": `[["ips",null,"known_good","8.8.8.8"],["ips",null,"known_good","198.51.100.7"]]`})
}

func TestAccUnknownKnownGoodIsCheckedAtApply(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	config := fmt.Sprintf(lateValue, "192.0.2.2") + reports(private, `sources = ["a.xml"]`) + upload(private, `source = "a.xml"`)
	w := s.Workspace(s.Config(config, "known_good = [terraform_data.late.output]"))
	w.Write("a.xml", stixPackage("", "192.0.2.1", "192.0.2.2"))
	w.Run("plan", "-out=saved").Succeeds()
	w.Run("apply", "-json", "saved").Fails("Known-good values in a.xml", stixAddress)
	wantWritten(t, s, private, "192.0.2.1")
	wantCount(t, "uploads", len(s.Uploads(private)), 0)
}

func TestAccAMarkingRefusesOnlyWhatIsAboutToBeSent(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(public, `sources = ["a.txt"]`, `urls = ["http://10.0.0.8/admin", "wiki.corp"]`))
	w.Write("a.txt", "192.0.2.1\n")
	w.Apply().Succeeds().Warns("Values held back in urls", "2 private")
	wantWritten(t, s, public, "192.0.2.1")

	w.Write("a.txt", "# TLP:RED\n192.0.2.1\n8.8.4.4\n")
	w.Apply().Succeeds().Warns("TLP marking of a.txt").Hides("8.8.4.4", "192.0.2.1")
	if state := w.Read("terraform.tfstate"); strings.Contains(state, "8.8.4.4") || strings.Contains(state, "192.0.2.1") {
		t.Error("the state holds a marked value")
	}

	w.Write("a.txt", "# TLP:RED\n192.0.2.1\n192.0.2.2\n")
	w.Write("more.tf", block("reports", "assumed", green, `ips = ["192.0.2.3"]`, `assume_tlp = "amber"`))
	w.Plan().Fails("TLP marking forbids sending a.txt").Fails("TLP marking forbids sending ips", "AMBER")
}

func TestAccACollectionOfUnknownSharingCountsAsPublic(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["red.xml"]`) + upload(private, `source = "red.xml"`))
	w.Write("red.xml", stixPackage("RED", markedAddress))
	for _, sharing := range []string{"", `, "shared": "community"`} {
		record := `{"caseFileID": "` + private + `", "title": "A"` + sharing + `}`
		s.FailAll(http.MethodGet, "/casefiles/"+private, sandbox.Fault{Body: record})
		w.Plan().Fails("may be public", reportsAddress).Fails("may be public", stixAddress)
	}
}

func TestAccAMarkingThatIsUnknownAtPlanHidesValues(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(fmt.Sprintf(lateValue, "RED") +
		reports(private, `sources = ["a.txt", "a.txt"]`, "assume_tlp = terraform_data.late.output"))
	w.Plan().Fails("Cannot read a.txt").Hides("destroy the resource")
	w.Write("a.txt", "192.0.2.1\nanalyst@secret.example\n")
	plan := w.Plan().Exits(2).Warns("Values held back in a.txt", "1 unsupported").Hides("secret.example").Hides("name it in release")
	plan.Warns("Part of the review", "above show_tlp").Hides("192.0.2.1")
}
