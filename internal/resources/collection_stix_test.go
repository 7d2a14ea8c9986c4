package resources_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccSTIXUploadsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	dir := t.TempDir()
	source := func(name, content string) string {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return s.Config(upload(private, "source = "+acctest.Quote(filepath.Join(dir, name))))
	}
	unix := stixPackage("WHITE", "192.0.2.1")
	windows := "\uFEFF" + strings.ReplaceAll(unix, "\n", "\r\n")

	acctest.Steps(t,
		resource.TestStep{
			Config: source(`a "1".xml`, windows),
			ConfigStateChecks: []statecheck.StateCheck{acctest.Expect(stixAddress, acctest.Values{
				"stix_version": `"1.2"`, "tlp": `"WHITE"`, "key_counts": `{"IP":1,"URL":0,"MAL":0,"VUL":0}`,
			})},
			Check: resource.ComposeTestCheckFunc(
				resource.TestCheckResourceAttrSet(stixAddress, "attachment_id"),
				resource.TestCheckResourceAttrSet(stixAddress, "status"),
				then(func() {
					if got := s.Uploads(private); len(got) != 1 || string(got[0].Content) != windows || got[0].Filename != `a "1".xml` {
						t.Errorf("uploads = %q", got)
					}
				})),
		},
		resource.TestStep{Config: source("moved.xml", unix), Check: then(func() { wantCount(t, "uploads", len(s.Uploads(private)), 1) })},
		resource.TestStep{
			Config:            s.Config(upload(private, "content = "+acctest.Quote(stix2Bundle))),
			Check:             then(func() { wantCount(t, "uploads", len(s.Uploads(private)), 2) }),
			ConfigStateChecks: []statecheck.StateCheck{acctest.Expect(stixAddress, acctest.Values{"stix_version": `"2.1"`, "tlp": `null`})},
		},
	)
}

func TestAccSTIXAdoptsAndNoticesLoss(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	file := stixPackage("", "192.0.2.1")
	id := s.AddUpload(private, sandbox.Upload{Filename: "theirs.xml", Content: []byte(strings.ReplaceAll(file, "\n", "\r\n"))})
	w := s.Workspace(upload(private, `source = "a.xml"`) +
		`output "got" { value = [threatintel_collection_stix.test.status, threatintel_collection_stix.test.attachment_id] }`)
	w.Write("a.xml", file)
	w.Apply().Succeeds().NoWarnings()
	wantNoWrites(t, s)
	w.ExpectOutputs(map[string]string{"got": `["adopted","` + id + `"]`})

	s.RemoveUploads(private, "theirs.xml")
	s.FailAll(http.MethodPost, "/upload", sandbox.Fault{Drop: true, AfterEffect: true})
	w.Apply().Succeeds()
	wantCount(t, "uploads", s.Count(http.MethodPost, "/upload"), 1)

	w.Write("a.xml", stix2Bundle)
	w.Plan().Exits(2).Warns("earlier upload of a.xml stays").Warns("may not take STIX 2 in a.xml")
	w.Plan("-destroy").Exits(2).Warns("earlier upload of a.xml stays")
}

func TestAccSTIXBadInput(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(block("stix", "neither", private) + block("stix", "name", private, `content = "x"`, `filename = "../a.xml"`))
	w.Plan().Fails("source", "content").Fails("Invalid value for filename")

	w.Write("main.tf", block("stix", "page", private, `source = "page.xml"`)+block("stix", "cut", private, `source = "cut.xml"`)+
		block("stix", "list", private, `source = "list.txt"`)+block("stix", "mirror", private, `source = "mirror.json"`))
	w.Write("mirror.json", `{"stix_header": {}}`)
	w.Write("page.xml", "<html></html>")
	w.Write("cut.xml", strings.TrimSuffix(stixPackage("", "192.0.2.1"), "Package>\n"))
	w.Write("list.txt", "192.0.2.1\n")
	w.Plan().Fails("page.xml", "<html>").Fails("cut.xml", "ine 8").Fails("list.txt", "STIX").Fails("mirror.json", "as XML")
	wantNoWrites(t, s)
}

func TestAccSTIXFailedReadBackIsAWarning(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Method == http.MethodGet && len(s.Uploads(private)) > 0 {
			return &sandbox.Fault{Status: http.StatusPaymentRequired}
		}
		return nil
	})
	w := s.Workspace(upload(private, `source = "a.xml"`) +
		`output "known" { value = threatintel_collection_stix.test.attachment_id != null }`)
	w.Write("a.xml", stixPackage("", "192.0.2.1"))
	w.Apply().Succeeds().Warns("not read back", "Quota")

	s.Inject(nil)
	w.Apply().Succeeds()
	wantCount(t, "uploads", len(s.Uploads(private)), 1)
	if w.Output("known") != "true" {
		t.Error("the refresh did not find the attachment")
	}
}
