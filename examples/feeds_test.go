package examples_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccFeedIsFollowedEveryNight(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	w := open(t, service, "complete/taxii2-feed")
	lastRun := func() string { return "-var=last_run=" + w.Run("output", "-json").Succeeds().Stdout }
	night := func() acctest.Result { return w.Run("apply", "-auto-approve", "-no-color", lastRun()) }
	expectQuietNight := func() {
		t.Helper()
		service.ResetCounters()
		w.Plan(lastRun()).Succeeds().NoWarnings()
		w.Apply(lastRun()).Succeeds().NoWarnings().Hides(`"planned_change"`)
		if slices.ContainsFunc(service.Requests(), func(r sandbox.Request) bool { return r.Method != http.MethodGet }) {
			t.Error("a quiet night wrote something")
		}
	}

	w.Plan("-var=collection_id=" + sandbox.PublicCollection).Fails("GREEN")
	first := night().Succeeds()
	for _, key := range service.Keys(sandbox.PrivateCollection) {
		first.Hides(key.Value)
	}
	cursor := w.Output("next_added_after")
	expectQuietNight()

	added := sandbox.Indicator{Pattern: "[ipv4-addr:value = '198.51.100.7']", Marking: sandbox.GreenMarking}
	service.SetTAXII2Objects(sandbox.TAXII2Object{Added: time.Now(), JSON: added.JSON()})
	service.FailAll(http.MethodPost, "/createreports", sandbox.Fault{Status: http.StatusBadRequest})
	night().Exits(1).Hides("198.51.100.7")
	w.ExpectOutputs(map[string]string{"next_added_after": cursor})

	service.Inject(nil)
	night().Succeeds().Hides("198.51.100.7")
	if keys := service.Keys(sandbox.PrivateCollection); len(keys) != 4 || w.Output("next_added_after") == cursor {
		t.Errorf("the collection has %v, want four keys, and the cursor is %s", keys, w.Output("next_added_after"))
	}
	expectQuietNight()
}

func TestAccFeedThatIsEmptyAtFirstIsFollowed(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	service.SetTAXII2Objects()
	w := open(t, service, "complete/taxii2-feed")
	w.Apply("-var=last_run=" + w.Run("output", "-json").Succeeds().Stdout).Succeeds().NoWarnings()
	w.Plan("-var=last_run=" + w.Run("output", "-json").Succeeds().Stdout).Succeeds().NoWarnings()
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
