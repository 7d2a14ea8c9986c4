package datasources_test

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccCappedPagesAreReadToTheEnd(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{MaxPage: 37, PublicListLatest: true}})
	s.SetFeed(sandbox.Spam, sandbox.GenerateIPRows("198.18.0.0", 100))
	s.AddCollection(sandbox.Collection{Title: "Newer", Public: true})
	w := s.Workspace(`
		data "threatintel_ip_feed" "spam" { category = "Spam" }
		data "threatintel_collections" "public" { scope = "public" }
		data "threatintel_reports" "all" { type = "industry" }
		output "rows" { value = length(data.threatintel_ip_feed.spam.rows) }
		output "public" { value = length(data.threatintel_collections.public.collections) }`)
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{"rows": "100", "public": "2"})
	for _, r := range s.Requests() {
		if strings.Contains(r.Path, "/reports/") && (r.Query.Has("added_before") || r.Query.Has("added_after")) {
			t.Errorf("a window was sent unasked: %v", r.Query)
		}
	}

	s.SetQuirks(sandbox.Quirks{PublicListLatest: true, PublicListUnpaged: true})
	w.Plan().Exits(2).Warns("may hold only the latest")
}

func TestAccTAXIIPathOfOneRead(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{TAXIIPath: "/taxii"}})
	s.Workspace(`
		data "threatintel_taxii_services" "here" { path = "/taxii" }
		data "threatintel_taxii_collections" "here" { path = "taxii/" }
		data "threatintel_taxii_poll" "here" {
		  path       = "/taxii"
		  collection = "ti.bots.ipv4"
		}
		data "threatintel_taxii_services" "default" {}`).Plan().Fails("Wrong URL", "taxii_services.default", "path")
	if got := s.Count(http.MethodPost, "/taxii"); got != 3 {
		t.Errorf("%d messages went to the path, want 3", got)
	}
}
