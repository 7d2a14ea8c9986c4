package resources_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// Package faulttest spoils every request of such an apply in every way. This adds what Terraform makes of a failed create.
func TestAccAnApplyResumesAfterEachLostAnswer(t *testing.T) {
	t.Parallel()
	const keys = 600 // two batches
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{RepeatedLinkRefused: true}})
	seeded := len(s.CollectionIDs())
	config := collection(`title = "Interrupted"`) + reports("ID", `sources = ["keys.txt"]`) + upload("ID", `source = "a.xml"`) +
		link("ID", second)
	w := s.Workspace(s.Config(strings.ReplaceAll(config, `"ID"`, collectionAddress+".id"), "max_retries = 0"))
	w.Write("keys.txt", addressList(keys))
	w.Write("a.xml", stixPackage("", "192.0.2.1"))

	// The service goes down after each write, so the apply cannot look for what became of it either.
	var down atomic.Bool
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if down.Load() {
			return &sandbox.Fault{Status: http.StatusServiceUnavailable}
		}
		if r.Method == http.MethodGet {
			return nil
		}
		down.Store(!strings.HasSuffix(r.Path, "/casefiles")) // A new collection that cannot be looked for has to be imported.
		return &sandbox.Fault{Drop: true, AfterEffect: true}
	})
	for range 4 { // two batches, the file and the link
		w.Apply().Exits(1)
		down.Store(false)
	}
	w.Apply().Succeeds()
	w.Plan().Succeeds()

	wantCount(t, "new collections", len(s.CollectionIDs())-seeded, 1)
	id := s.CollectionIDs()[seeded]
	wantWritten(t, s, id, sandbox.Addresses("198.18.0.1", keys)...)
	wantCount(t, "links", len(s.Links(id)), 1)
	wantCount(t, "uploads", len(s.Uploads(id)), 1)
}

func TestAccWritesToOneCollectionAreSerialised(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	var config strings.Builder
	for i := range 5 {
		config.WriteString(block("stix", fmt.Sprint("s", i), private, `source = "a.xml"`))
		config.WriteString(block("reports", fmt.Sprint("r", i), private, `ips = ["192.0.2.1"]`))
	}
	w := s.Workspace(config.String())
	w.Write("a.xml", stixPackage("", "192.0.2.2"))
	s.FailAll(http.MethodPost, "", sandbox.Fault{Delay: 200 * time.Millisecond})
	w.Apply().Succeeds()
	wantWritten(t, s, private, "192.0.2.1")
	wantCount(t, "uploads", len(s.Uploads(private)), 1)
}
