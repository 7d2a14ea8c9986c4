package provider_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// The service shows nothing here, so only the private state can say what was sent.
func TestAccStateOfVersion1OpensWhole(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever, UploadsUnlisted: true}})
	s.Link(sandbox.PrivateCollection, sandbox.SecondPrivateCollection)
	config, err := os.ReadFile("testdata/state-v1/main.tf")
	if err != nil {
		t.Fatal(err)
	}
	state, err := os.ReadFile("testdata/state-v1/state.json")
	if err != nil {
		t.Fatal(err)
	}
	w := s.Workspace(string(config))
	w.Write("terraform.tfstate", string(state))
	w.Plan().Succeeds()

	w.Write("more_override.tf", `resource "threatintel_collection_reports" "kept" { vulnerabilities = ["CVE-2099-0001", "CVE-2099-0002"] }`)
	w.Apply().Succeeds()
	keys := s.Keys(sandbox.PrivateCollection)
	if len(keys) != 1 || keys[0].Value != "CVE-2099-0002" || s.Count(http.MethodPost, "/upload") != 0 {
		t.Errorf("sent %v, and %d uploads; want only the new key", keys, s.Count(http.MethodPost, "/upload"))
	}
}

func TestAccStateOfVersion1MeetsTheRulesForFiles(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever, UploadsUnlisted: true}})
	w := releasedWorkspace(t, s, "state-v1-files")

	w.Write("provider.tf", `provider "threatintel" { builtin_known_good = false }`)
	w.Plan().Succeeds().Warns("TLP marking of marked.txt").Warns("TLP marking of marked.json")

	w.Write("provider.tf", "")
	w.Apply().Succeeds().Warns("Values held back in resolver.txt", "sent 1 of them")
	state := strings.ReplaceAll(w.Read("terraform.tfstate"), " ", "") // OpenTofu writes it with no spaces.
	if strings.Contains(state, "192.0.2.1") || !strings.Contains(state, `"tlp":"RED"`) {
		t.Errorf("the state does not heed the markings:\n%s", state)
	}
	w.Write("provider.tf", `provider "threatintel" { builtin_known_good = false }`)
	w.Apply().Succeeds()
	if writes := s.Count(http.MethodPost, ""); writes != 0 {
		t.Errorf("%d writes, want none", writes)
	}
}

func TestAccStateOfVersion1LosesItsPasswords(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever}})
	w := releasedWorkspace(t, s, "state-v1-password")
	w.Apply().Succeeds().Warns("Values held back in list.txt", "1 credentials")
	if state := w.Read("terraform.tfstate"); strings.Contains(state, "hunter2") {
		t.Errorf("the state holds the password:\n%s", state)
	}
}

func TestAccAListedKeyThatIsNowHeldBackIsNotSentAgain(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever}})
	w := releasedWorkspace(t, s, "state-v1-typed")
	w.Apply().Succeeds().Warns("Values held back in ips", "sent 1 of them")
	w.Write("more_override.tf", `resource "threatintel_collection_reports" "list" { release = ["1.1.1.1"] }`)
	w.Apply().Succeeds().NoWarnings()
	if writes := s.Count(http.MethodPost, ""); writes != 0 {
		t.Errorf("%d writes, want none", writes)
	}
}

func TestAccStateWithHeldBackValuesOpensWhole(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever, UploadsUnlisted: true}})
	w := releasedWorkspace(t, s, "state-v1-held")
	same := []string{"-target=threatintel_collection_reports.same", "-target=threatintel_collection_stix.same"}
	w.Plan(same...).Succeeds()
	w.Write("output.tf", `output "held" { value = threatintel_collection_reports.same.held_back_counts }`)
	w.Apply(same...).Succeeds()
	w.ExpectOutputs(map[string]string{"held": `{"known_good":1}`}) // The key that has expired still counts as one.
	w.Write("output.tf", "")

	w.Apply().Succeeds().Warns("Values held back in now-held.txt", "1 personal, 1 private", "sent 2 of them").Hides("ann@")
	if state := w.Read("terraform.tfstate"); strings.Contains(state, "ann@") || !strings.Contains(state, `"well_known"`) {
		t.Errorf("the state holds an e-mail address, or held_back has no rule:\n%s", state)
	}
	w.Plan().Succeeds().NoWarnings()

	w.Write("more_override.tf", `resource "threatintel_collection_reports" "now_held" { release = ["private"] }`)
	w.Write("same.csv", w.Read("same.csv")+"192.0.2.9,\n")
	w.Apply().Succeeds().NoWarnings()
	if keys := s.Keys(sandbox.PrivateCollection); len(keys) != 1 || keys[0].Value != "192.0.2.9" || s.Count(http.MethodPost, "") != 1 {
		t.Errorf("sent %v in %d writes; want only the new key", keys, s.Count(http.MethodPost, ""))
	}
}

// releasedWorkspace holds a folder of testdata, with its state in place.
func releasedWorkspace(t *testing.T, s *acctest.Service, folder string) *acctest.Workspace {
	t.Helper()
	w := s.Workspace("")
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*"))
	for _, path := range paths {
		content, err := os.ReadFile(path) //nolint:gosec // The test's own files.
		if err != nil {
			t.Fatal(err)
		}
		w.Write(strings.Replace(filepath.Base(path), "state.json", "terraform.tfstate", 1), string(content))
	}
	return w
}
