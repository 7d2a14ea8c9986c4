package datasources_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// withSeededIDs fills in the ids of the sandbox's collections.
var withSeededIDs = strings.NewReplacer(
	"POPULATED", sandbox.PopulatedCollection, "PRIVATE", sandbox.PrivateCollection, "PUBLIC", sandbox.PublicCollection,
	"READONLY", sandbox.ReadOnlyCollection, "GROUP", sandbox.GroupID, "NOTES", sandbox.AttachmentID,
).Replace

func TestAccCollectionRecordings(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Replay(map[string]string{
		"/api/casefiles": "responses/collections.json",
		"/api/casefiles/eb3336fc49e63c596aec9b5096d650eb": "responses/collection.json",
	})
	owner := `{"name":"Example Owner","user_id":"http://id.example.com/0001","verified":"ibmexpert"}`
	expectResults(t, s.Config(`
		data "threatintel_collections" "mine" {}
		data "threatintel_collection" "titled" { title = "TrojanDownloader:Win32/Upatre.CQ" }`), results{
		"collections.mine": {
			"collections.0.owner": owner, "collections.0.report_counts.IP": `51`, "collections.0.n_people": `20`,
			"collections.0.writable": `null`, "collections.0.tags": `[]`,
		},
		"collection.titled": {
			"id": `"eb3336fc49e63c596aec9b5096d650eb"`, "owner": owner, "writable": `true`, "shared": `"shared"`, "mine": `true`,
			"created": `"2016-02-18T23:50:23.686Z"`, "wiki": `"Wiin Information"`, "reports": `[]`, "tlp_color.name": `null`,
		},
	})
}

func TestAccCollectionListsHaveOneShape(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.AddCollection(sandbox.Collection{Title: "R&D + 100% #1"})
	s.AddCollection(sandbox.Collection{Title: "Partner research", Public: true, OtherOwner: true})
	answers{"/api/casefiles/" + sandbox.SecondPrivateCollection + "/linkedcasefiles": emptyNotFound}.serve(s)
	partner := `"https://id.example.org/research"`
	expectResults(t, s.Config(withSeededIDs(`
		data "threatintel_collections" "mine" {}
		data "threatintel_collections" "shared" { scope = "SHARED" }
		data "threatintel_collections" "public" { scope = "public" }
		data "threatintel_collections" "group" { group_id = "GROUP" }
		data "threatintel_collections" "private_search" { query = "botnet" }
		data "threatintel_collections" "public_search" {
		  scope = "public"
		  query = "botnet"
		}
		data "threatintel_collections" "odd_text" { query = "R&D + 100% #1" }
		data "threatintel_collections" "nothing" { query = "no such words" }
		data "threatintel_collection" "by_id" { id = "READONLY" }
		data "threatintel_collection" "shared_before_public" { title = "Partner research" }
		data "threatintel_collection_links" "some" { collection_id = "POPULATED" }
		data "threatintel_collection_links" "none" { collection_id = "PRIVATE" }
		data "threatintel_collection_links" "none_as_404" { collection_id = "`+sandbox.SecondPrivateCollection+`" }`)), results{
		"collections.mine": {"collections.#": `6`, "collections.0.writable": `true`, "collections.0.shared": `"off"`},
		"collections.shared": {
			"scope": `"SHARED"`, "collections.#": `1`, "collections.0.owner.user_id": partner, "collections.0.writable": `false`,
		},
		"collections.public": {"collections.#": `2`, "collections.0.tlp_color.name": `"TLP_WHITE"`},
		"collections.group":  {"collections.#": `2`, "collections.1.owner": `{"user_id":` + partner + `,"name":null,"verified":null}`},
		"collections.private_search": {
			"collections.#": `3`, "collections.1.shared": `"shared"`, "collections.2.shared": `"off"`, "collections.2.total_votes": `2`,
		},
		"collections.public_search":       {"collections.#": `1`, "collections.0.shared": `"public"`},
		"collections.odd_text":            {"collections.#": `1`},
		"collections.nothing":             {"collections": `[]`},
		"collection.by_id":                {"title": `"Partner research"`, "writable": `false`, "owner.user_id": partner},
		"collection.shared_before_public": {"id": withSeededIDs(`"READONLY"`)},
		"collection_links.some": {
			"collections.#": `2`, "collections.0.id": withSeededIDs(`"PUBLIC"`), "collections.0.link_created_by": `"Example SOC"`,
		},
		"collection_links.none":        {"collections": `[]`},
		"collection_links.none_as_404": {"collections": `[]`},
	})
}

func TestAccMissingCollectionsAreErrors(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	twin := s.AddCollection(sandbox.Collection{Title: "Phishing campaign"})
	answers{"/api/casefiles/group/typo": emptyNotFound}.serve(s)
	config := withSeededIDs(`
		data "threatintel_collection" "id" { id = "typo" }
		data "threatintel_collection" "title" { title = "phishing" }
		data "threatintel_collection" "twins" { title = "Phishing campaign" }
		data "threatintel_collections" "group" { group_id = "typo" }
		data "threatintel_collection_attachment" "collection" {
		  collection_id = "typo"
		  attachment_id = "NOTES"
		}
		data "threatintel_collection_attachment" "attachment" {
		  collection_id = "POPULATED"
		  attachment_id = "typo"
		}`)
	parts := []string{"collection_links", "collection_attachments", "collection_stix"}
	for _, part := range parts {
		config += fmt.Sprintf("\ndata \"threatintel_%s\" \"x\" { collection_id = \"typo\" }", part)
	}
	result := s.Workspace(config).Plan().Fails("More than one", twin, sandbox.PrivateCollection).Fails("Group not found").
		Fails("Attachment not found")
	for _, name := range append(parts, "collection.id", "collection.title", "collection_attachment.collection") {
		result.Fails("Collection not found", "threatintel_"+name)
	}
}
