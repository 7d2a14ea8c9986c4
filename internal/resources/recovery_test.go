package resources_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccPlanWarnsOfATitleThatExists(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Workspace(collection(`title = "Phishing campaign"`)).Plan().Exits(2).Warns("already exists", "import", private)

	w := s.Workspace(collection(`title = "A"`, unprotected))
	w.Apply().Succeeds().NoWarnings()
	w.Write("main.tf", collection(`title = "A"`, `wiki = "New"`, unprotected))
	w.Plan().Exits(2).Warns("will be replaced").Hides("already exists")
}

func TestAccDestroyOfADeletedCollectionSaysWhatToDo(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `ips = ["192.0.2.1"]`) + upload(private, `source = "a.xml"`) + link(private, second) +
		`data "threatintel_collection" "it" { id = "` + private + `" }`)
	w.Write("a.xml", stixPackage("", "192.0.2.1"))
	w.Apply().Succeeds()

	s.DeleteCollection(private)
	w.Apply("-destroy").Fails("threatintel_collection.it", "destroy -refresh=false")
	w.Apply("-destroy", "-refresh=false").Succeeds()
}

func TestAccAnEchoOfAMarkedFileStaysOutOfTheState(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{StatusEchoesUpload: true}})
	w := s.Workspace(block("stix", "marked", private, `source = "marked.xml"`) + block("stix", "open", private, `source = "open.xml"`))
	w.Write("marked.xml", stixPackage("RED", "198.18.7.7"))
	w.Write("open.xml", stixPackage("", "198.18.8.8"))
	w.Apply().Succeeds().Hides("198.18.7.7")
	if state := w.Read("terraform.tfstate"); strings.Contains(state, "198.18.7.7") || !strings.Contains(state, "198.18.8.8") {
		t.Errorf("the state must have only the open file's status:\n%s", state)
	}
}
