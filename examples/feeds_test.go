package examples_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccFeedIsFiledFromItsCursor(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	w := open(t, service, "complete/taxii2-feed")
	w.Plan("-var=collection_id=" + sandbox.PublicCollection).Fails("GREEN")
	w.Apply().Succeeds()
	cursor := w.Output("next_added_after")
	fromCursor := "-var=added_after=" + strings.Trim(cursor, `"`)
	w.Apply(fromCursor).Succeeds()

	added := sandbox.Indicator{Pattern: "[ipv4-addr:value = '198.51.100.7']"}
	service.SetTAXII2Objects(sandbox.TAXII2Object{Added: time.Now(), JSON: added.JSON()})
	service.FailAll(http.MethodPost, "/createreports", sandbox.Fault{Status: http.StatusBadRequest})
	w.Apply(fromCursor).Exits(1)
	w.ExpectOutputs(map[string]string{"next_added_after": cursor})

	service.Inject(nil)
	w.Apply(fromCursor).Succeeds()
	if keys := service.Keys(sandbox.PrivateCollection); len(keys) != 4 || w.Output("next_added_after") == cursor {
		t.Errorf("the collection has %v, want four keys, and the cursor is %s", keys, w.Output("next_added_after"))
	}
}

func TestAccExistingCollectionComesIntoGitWithNoWrite(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{KeyPlace: sandbox.KeysInContents, Keys: sandbox.KeysShownRespelled}})
	export := open(t, service, "complete/existing-collection/export")
	export.Apply("-var=collection_id=" + sandbox.PopulatedCollection).Succeeds()

	w := open(t, service, "complete/existing-collection")
	w.Write("keys.csv", export.Run("output", "-raw", "keys_csv").Succeeds().Stdout)
	w.Write("outputs.tf", `output "keys" { value = sum(values(threatintel_collection_reports.botnet.key_counts)) }`)
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{"keys": `5`})
	if slices.ContainsFunc(service.Requests(), func(r sandbox.Request) bool { return r.Method != http.MethodGet }) {
		t.Error("something was written")
	}
}
