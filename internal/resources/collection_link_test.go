package resources_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccLinkLifecycle(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	linksAre := func(want ...string) resource.TestCheckFunc {
		return then(func() {
			if got := s.Links(private); !slices.Equal(got, want) {
				t.Errorf("links = %q, want %q", got, want)
			}
		})
	}
	acctest.Run(t, resource.TestCase{
		CheckDestroy: linksAre(),
		Steps: []resource.TestStep{
			{
				Config: s.Config(link(private, second)),
				Check: resource.ComposeTestCheckFunc(linksAre(second),
					resource.TestCheckResourceAttr(linkAddress, "id", private+"/"+second)),
			},
			{ResourceName: linkAddress, ImportState: true, ImportStateVerify: true},
			{
				ResourceName: linkAddress, ImportState: true, ImportStateId: private,
				ExpectError: acctest.Phrase("<collection_id>/<linked_collection_id>"),
			},
			{
				ResourceName: linkAddress, ImportState: true, ImportStateId: private + "/" + green,
				ExpectError: acctest.Phrase("non-existent"),
			},
			{PreConfig: func() { s.Unlink(private, second) }, Config: s.Config(link(private, second)), Check: linksAre(second)},
			{Config: s.Config(link(private, public)), Check: linksAre(public)},
		},
	})
}

func TestAccLinkRefusedAtPlan(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(link(private, private))
	w.Plan().Fails("linked to itself", "linked_collection_id")
	w.Write("main.tf", link(sandbox.ReadOnlyCollection, private)+block("link", "b", private, `linked_collection_id = "`+missing+`"`))
	w.Plan().Fails("Collection not found", "linked_collection_id").Fails("Collection not writable")
}

func TestAccLinkToHiddenCollectionStays(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(link(private, second))
	w.Apply().Succeeds()
	s.EditCollection(second, func(c *sandbox.Collection) { c.Hidden = true })
	w.Plan().Succeeds().Warns("Cannot tell whether the link")

	s.FailAll(http.MethodDelete, "", sandbox.Fault{Status: http.StatusBadGateway})
	w.Apply("-destroy").Fails("Server fault")
}

func TestAccLinkSurvivesItsPredecessorsDestroy(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(block("link", "test", private, `linked_collection_id = "`+second+`"`, "lifecycle { create_before_destroy = true }"))
	w.Apply().Succeeds()
	w.Apply("-replace=" + linkAddress).Succeeds()
	wantCount(t, "links", len(s.Links(private)), 1)
}

func TestAccMutualLinkSurvivesBeingTurnedRound(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{MutualLinks: true}})
	w := s.Workspace("")
	for _, ends := range [][2]string{{private, second}, {second, private}} {
		w.Write("main.tf", block("link", "test", ends[0], `linked_collection_id = "`+ends[1]+`"`,
			"lifecycle { create_before_destroy = true }"))
		w.Apply().Succeeds()
		wantCount(t, "links", len(s.Links(ends[0])), 1)
	}
}

func TestAccFiftyLinksShareOneList(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	var config strings.Builder
	for i := range 50 {
		config.WriteString(block("link", fmt.Sprint("l", i), private,
			fmt.Sprintf("linked_collection_id = %q", s.AddCollection(sandbox.Collection{}))))
	}
	w := s.Workspace(config.String())
	w.Apply().Succeeds()
	wantCount(t, "links", len(s.Links(private)), 50)
	wantCount(t, "lists to apply", s.Count(http.MethodGet, "/linkedcasefiles"), 1)

	s.ResetCounters()
	w.Plan().Succeeds()
	wantCount(t, "requests to refresh", len(s.Requests()), 1)
}

func TestAccMutualLinksInBothDirections(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{MutualLinks: true, RepeatedLinkRefused: true}})
	acctest.Run(t, resource.TestCase{
		CheckDestroy: then(func() { wantCount(t, "links", len(s.Links(private))+len(s.Links(second)), 0) }),
		Steps: []resource.TestStep{{
			Config: s.Config(link(private, second) + block("link", "back", second, `linked_collection_id = "`+private+`"`)),
			Check:  then(func() { wantCount(t, "PUTs", s.Count(http.MethodPut, ""), 1) }),
		}},
	})
}
