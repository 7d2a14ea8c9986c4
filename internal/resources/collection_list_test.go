package resources_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccQueryFindsCollectionsToImport(t *testing.T) {
	t.Parallel()
	acctest.Require(t, acctest.ListResources)
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(`provider "threatintel" {}`)
	search := func(arguments string) acctest.Result {
		w.Write("find.tfquery.hcl", "list \"threatintel_collection\" \"some\" {\n provider = threatintel\n config {\n"+arguments+"\n}\n}")
		return w.Run("query", "-json")
	}
	for arguments, want := range map[string]int{
		`query = "botnet"`: 3, "query = \"botnet\"\nscope = \"public\"": 1, `query = "no such"`: 0,
	} {
		wantCount(t, arguments, strings.Count(search(arguments).Succeeds().Stdout, `"type":"list_resource_found"`), want)
	}
	search(`scope = "all"`).Fails("is not a scope")

	w.Write("find.tfquery.hcl", `list "threatintel_collection" "mine" { provider = threatintel }`)
	w.Run("query", "-generate-config-out=found.tf").Succeeds()
	w.Apply().Succeeds().NoWarnings()
	w.Plan().Succeeds()
	wantCount(t, "imported collections", strings.Count(w.Read("terraform.tfstate"), `"type": "threatintel_collection"`), 5)
	wantCount(t, "wikis in the configuration", strings.Count(w.Read("found.tf"), "invoice phishing campaign"), 1)
	wantNoWrites(t, s)
}
