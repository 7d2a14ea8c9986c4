package faulttest

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// chain makes a collection and fills it in one apply, which no example of a single type does.
const chain = `
resource "threatintel_collection" "new" { title = "Interrupted" }

resource "threatintel_collection_reports" "two_batches" {
  collection_id = threatintel_collection.new.id
  sources       = ["${path.module}/keys.txt"]
  review_limit  = 5
}

resource "threatintel_collection_stix" "file" {
  collection_id = threatintel_collection.new.id
  source        = "../../../examples/resources/threatintel_collection_stix/campaign.xml"
}

resource "threatintel_collection_link" "link" {
  collection_id        = threatintel_collection.new.id
  linked_collection_id = "` + sandbox.SecondPrivateCollection + `"
}`

func TestASecondApplyFinishesAnInterruptedOne(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(chain), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "keys.txt"), []byte(strings.Join(sandbox.Addresses("198.18.0.1", 600), "\n")), 0o600))

	for name, test := range map[string]struct {
		quirks    sandbox.Quirks
		mayDouble bool // a write whose answer is lost cannot be found again
	}{
		"showing": {quirks: sandbox.Quirks{RepeatedLinkRefused: true}},
		"silent":  {quirks: sandbox.Quirks{Keys: sandbox.KeysShownNever, UploadsUnlisted: true, EmptyBodies: true}, mayDouble: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := open(t, filepath.Join(dir, "main.tf"), "threatintel_collection_link")
			contents := func() string {
				if test.mayDouble {
					return strings.Join(slices.Compact(strings.Split(w.contents(), "\n")), "\n")
				}
				return w.contents()
			}
			stop := w.startService(test.quirks)
			w.reset()
			must(t, w.apply())
			want, requests := w.contents(), w.service.Requests()
			if stop(); strings.Count(want, "the key {IP 198.18.") != 600 {
				t.Fatalf("a clean apply leaves\n%.2000s", want)
			}

			for _, tr := range trialsFor(requests) {
				// Each type meets the other kinds of fault by itself, and what the service hides matters only after a write.
				isOutage := tr.fault.Drop || tr.fault.Status >= http.StatusInternalServerError
				if !isOutage || test.mayDouble && !isWrite(tr.request) {
					continue
				}
				stop := w.startService(test.quirks)
				w.reset()
				met := tr.inject(w.service, requests)
				if err := w.apply(); !met() {
					t.Fatalf("the run never came to %s: %v", tr, err)
				}
				if err := w.apply(); err != nil || contents() != want {
					t.Fatalf("%s: after the second apply (%v) there is\n%.2000s", tr, err, contents())
				}
				if err := w.apply(); err != nil || w.changes > 0 {
					t.Fatalf("%s: a third apply made %d changes (%v)", tr, w.changes, err)
				}
				stop()
			}
		})
	}
}
