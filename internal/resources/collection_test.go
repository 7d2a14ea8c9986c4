package resources_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const (
	collectionAddress = "threatintel_collection.test"
	unprotected       = "deletion_protection = false"
)

func collection(lines ...string) string {
	return "resource \"threatintel_collection\" \"test\" {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func TestAccCollectionLifecycle(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	seeded := len(s.CollectionIDs())
	keys := strings.Replace(reports("ID", `ips = ["192.0.2.1"]`), `"ID"`, collectionAddress+".id", 1)
	holdsTheKey := then(func() {
		wantCount(t, "new collections", len(s.CollectionIDs())-seeded, 1)
		wantWritten(t, s, s.CollectionIDs()[seeded], "192.0.2.1")
	})
	acctest.Run(t, resource.TestCase{
		CheckDestroy: then(func() { wantCount(t, "collections", len(s.CollectionIDs()), seeded) }),
		Steps: []resource.TestStep{
			{
				Config: s.Config(collection(`title = "A"`, `wiki = "Notes"`) + keys), Check: holdsTheKey,
				ConfigStateChecks: []statecheck.StateCheck{
					acctest.Expect(collectionAddress, acctest.Values{"deletion_protection": `true`}),
				},
			},
			{ResourceName: collectionAddress, ImportState: true, ImportStateVerify: true},
			{
				Config: s.Config(collection(`title = "A"`, unprotected) + keys),
				Check:  then(func() { wantCount(t, "deletions", s.Count(http.MethodDelete, ""), 0) }),
			},
			{
				Config: s.Config(collection(`title = "B"`, unprotected) + keys),
				Check: resource.ComposeTestCheckFunc(holdsTheKey,
					then(func() { wantCount(t, "deletions", s.Count(http.MethodDelete, ""), 1) })),
			},
		},
	})
}

func TestAccCollectionProtection(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(collection(`title = "A"`))
	w.Apply().Succeeds().NoWarnings()
	s.ResetCounters()

	w.Plan("-destroy").Fails("Collection is protected", "destroyed")
	w.Plan("-replace="+collectionAddress).Fails("Collection is protected", "replaced")
	w.Write("main.tf", collection(`title = "A"`, `wiki = "New"`, unprotected))
	w.Plan().Fails("Collection is protected", "change of wiki", "replaced", "state rm").Hides("removed block")

	w.Write("main.tf", collection(`title = "A"`))
	w.Run("taint", collectionAddress).Succeeds()
	w.Apply().Fails("Collection is protected")
	wantNoWrites(t, s)
}

func TestAccCollectionChangedElsewhere(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(collection(`title = "A"`))
	w.Apply().Succeeds()
	ids := s.CollectionIDs()
	id := ids[len(ids)-1]
	s.ResetCounters()

	s.EditCollection(id, func(c *sandbox.Collection) { c.Title = "Renamed" })
	w.Plan().Succeeds().Warns("edited elsewhere")
	w.Write("main.tf", collection(`title = "Renamed"`))
	w.Apply().Succeeds()
	w.Plan().Succeeds().NoWarnings()
	wantNoWrites(t, s)

	s.DeleteCollection(id)
	w.Apply().Succeeds()
	wantCount(t, "collections", len(s.CollectionIDs()), len(ids))
}

func TestAccCollectionEndpointsGone(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(collection(`title = "A"`, unprotected))
	w.Apply().Succeeds()

	s.FailAll(http.MethodDelete, "", sandbox.Fault{Status: http.StatusNotFound})
	w.Apply("-destroy").Fails("does not delete collections")

	s.SetQuirks(sandbox.Quirks{CreateDeleteGone: true})
	s.Workspace(collection(`title = "B"`)).Apply().Fails("does not create collections", "web console")
}
