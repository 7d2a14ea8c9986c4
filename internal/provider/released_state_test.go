package provider_test

import (
	"net/http"
	"os"
	"testing"

	"terraform-provider-threatintel/internal/acctest"
	"terraform-provider-threatintel/internal/sandbox"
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
	if keys := s.Keys(sandbox.PrivateCollection); len(keys) != 1 || keys[0].Value != "CVE-2099-0002" || s.Count(http.MethodPost, "/upload") != 0 {
		t.Errorf("sent %v, and %d uploads; want only the new key", keys, s.Count(http.MethodPost, "/upload"))
	}
}
