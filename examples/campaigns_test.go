package examples_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccCampaignsPassWithAMockProvider(t *testing.T) {
	t.Parallel()
	acctest.Require(t, acctest.MockProviders)
	service := acctest.Start(t, sandbox.Options{})
	result := open(t, service, "complete/campaigns").Run("test", "-no-color").Succeeds()
	if !strings.Contains(result.Stdout, "1 passed, 0 failed") || len(service.Requests()) > 0 {
		t.Errorf("after %d requests:\n%s", len(service.Requests()), result.Output)
	}
}

func TestAccCampaignsAreMovedAndRetired(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever}})
	w := open(t, service, "complete/campaigns")
	for _, note := range []string{"README.md", "readme.txt", "analysis.md"} {
		w.Write("campaigns/fake-updates/"+note, "wiki.example.org\n")
	}
	w.Run("apply", "-auto-approve").Succeeds().Hides("wiki.example.org")
	collections := len(service.CollectionIDs())
	service.ResetCounters()

	w.Write("main.tf", strings.Replace(w.Read("main.tf"), `_reports" "campaign"`, `_reports" "keys"`, 1)+
		"moved {\n from = threatintel_collection_reports.campaign\n to = threatintel_collection_reports.keys\n}\n")
	w.Run("state", "rm", `threatintel_collection.campaign["invoice-fraud"]`).Succeeds()
	if err := os.RemoveAll(filepath.Join(w.Dir, "campaigns", "invoice-fraud")); err != nil {
		t.Fatal(err)
	}
	w.Apply().Succeeds()
	if writes, left := service.Count(http.MethodPost, ""), len(service.CollectionIDs()); writes != 0 || left != collections {
		t.Errorf("%d writes, and %d of %d collections are left", writes, left, collections)
	}
}
