package datasources_test

import (
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccTAXII2ReadsAllPagesAsOneDocument(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{TAXII2: sandbox.TAXII21Reference, TAXII2PageSize: 2}})
	start := time.Date(2025, 1, 1, 0, 0, 0, 123456e3, time.UTC)
	var objects []sandbox.TAXII2Object
	for i, indicator := range []sandbox.Indicator{
		{Pattern: "[ipv4-addr:value = '192.0.2.1']"},
		{Pattern: "[ipv4-addr:value = '192.0.2.2']"},
		{Pattern: "[ipv4-addr:value = '192.0.2.3']", ValidUntil: start},
		{Pattern: "[ipv4-addr:value = '8.8.8.8' OR domain-name:value = 'www.corp.example']"},
		{Pattern: "[ipv4-addr:value = '192.0.2.2']", Modified: start, Revoked: true, Marking: sandbox.AmberMarking},
	} {
		objects = append(objects, sandbox.TAXII2Object{Added: start.Add(time.Duration(i) * time.Second), JSON: indicator.JSON()})
	}
	s.SetTAXII2Objects(objects...)

	expectResults(t, s.Config(`
		data "threatintel_taxii2_collections" "all" { root = "taxii2/" }
		data "threatintel_taxii2_objects" "all" {
		  collection_id = data.threatintel_taxii2_collections.all.collections[0].id
		  show_tlp      = "AMBER"
		}
		data "threatintel_taxii2_objects" "past" {
		  collection_id = "botnet-feed"
		  added_after   = "2025-01-01T01:00:01.123456+01:00"
		  valid_at      = "2024-06-01"
		  types         = ["Indicator"]
		  limit         = 1
		  depends_on    = [data.threatintel_taxii2_objects.all] # This kind of server keeps one place.
		}
		data "threatintel_taxii2_objects" "none" {
		  collection_id = "botnet-feed"
		  added_after   = data.threatintel_taxii2_objects.all.cursor
		  depends_on    = [data.threatintel_taxii2_objects.past]
		}`, `known_good = ["corp.example"]`), results{
		"taxii2_collections.all": {"collections.0.can_read": `true`, "collections.0.media_types.#": `1`},
		"taxii2_objects.all": {
			"indicators.ips": `["192.0.2.1"]`, "indicators.urls": `[]`, "tlp": `"AMBER"`, "object_count": `5`, "truncated": `false`,
			"held_back_counts": `{"expired":1,"known_good":2,"withdrawn":1}`, "cursor": `"2025-01-01T00:00:04.123456Z"`, "content": `null`,
		},
		"taxii2_objects.past": {"indicators.ips": `["192.0.2.3"]`, "truncated": `true`, "cursor": `"2025-01-01T00:00:02.123456Z"`},
		"taxii2_objects.none": {"object_count": `0`, "held_back_counts": `{}`, "tlp": `null`, "cursor": `"2025-01-01T00:00:04.123456Z"`},
	})
}

func TestAccTAXII2SaysWhatWentWrong(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{TAXII2: sandbox.TAXII20Vendor}})
	w := s.Workspace(`
		data "threatintel_taxii2_objects" "cut" {
		  collection_id   = "botnet-feed"
		  limit           = 2
		  include_content = true
		  show_tlp        = "GREEN"
		}
		locals { cut = data.threatintel_taxii2_objects.cut }
		output "cut" { value = [local.cut.cursor, length(jsondecode(local.cut.content).objects)] }`)
	w.Apply().Succeeds().Warns("has not moved", "Raise limit")
	w.ExpectOutputs(map[string]string{"cut": `[null,2]`})

	w.Write("main.tf", `
		data "threatintel_taxii2_collections" "root" { root = "/taxii3" }
		data "threatintel_taxii2_objects" "id" { collection_id = "a/b" }`)
	w.Plan().Fails("Not found", "/taxii3", "base_url) and root").Fails("Not found", "/a%2Fb/objects", "lists the ids")
}
