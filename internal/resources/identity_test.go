package resources_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccImportByIdentity(t *testing.T) {
	t.Parallel()
	acctest.Require(t, acctest.ResourceIdentity)
	s := acctest.Start(t, sandbox.Options{})
	s.Link(private, second)
	acctest.Steps(t, resource.TestStep{
		Config: s.Config(link(private, second) + reports(private) + collection(`title = "Phishing campaign"`, unprotected) +
			strings.NewReplacer("FROM", private, "TO", second).Replace(`
			import {
			  to       = threatintel_collection_link.test
			  identity = { collection_id = "FROM", linked_collection_id = "TO" }
			}
			import {
			  to       = threatintel_collection_reports.test
			  identity = { collection_id = "FROM" }
			}
			import {
			  to       = threatintel_collection.test
			  identity = { id = "FROM" }
			}`)),
		Check: then(func() { wantNoWrites(t, s) }),
		ConfigStateChecks: []statecheck.StateCheck{
			statecheck.ExpectIdentity(linkAddress, map[string]knownvalue.Check{
				"collection_id": knownvalue.StringExact(private), "linked_collection_id": knownvalue.StringExact(second),
			}),
			statecheck.ExpectIdentity(reportsAddress, map[string]knownvalue.Check{"collection_id": knownvalue.StringExact(private)}),
			statecheck.ExpectIdentity(collectionAddress, map[string]knownvalue.Check{"id": knownvalue.StringExact(private)}),
		},
	})
}

func TestAccQueryFindsLinksToImport(t *testing.T) {
	t.Parallel()
	acctest.Require(t, acctest.ListResources)
	s := acctest.Start(t, sandbox.Options{})
	s.Link(private, second)
	w := s.Workspace(`provider "threatintel" {}`)

	w.Write("links.tfquery.hcl", "list \"threatintel_collection_link\" \"one\" {\n provider = threatintel\n config {\n "+
		"collection_id = \""+private+"\"\n }\n}")
	wantCount(t, "links of one collection", strings.Count(w.Run("query", "-json").Succeeds().Stdout, `"type":"list_resource_found"`), 1)

	w.Write("links.tfquery.hcl", `list "threatintel_collection_link" "all" { provider = threatintel }`)
	w.Run("query", "-generate-config-out=found.tf").Succeeds()
	w.Apply().Succeeds()
	wantCount(t, "imported links", strings.Count(w.Read("terraform.tfstate"), `"type": "threatintel_collection_link"`), 3)
	wantNoWrites(t, s)
}
