package resources_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func wantRecords(t *testing.T, s *acctest.Service, what string, most int) {
	t.Helper()
	if s.RecordsServed() > most {
		t.Errorf("%s cost %d records, want at most %d", what, s.RecordsServed(), most)
	}
	s.ResetCounters()
}

type storedResource struct {
	Instances []struct{ Attributes, Private json.RawMessage }
}

// storedValues leaves out the state's list of sensitive attributes, whose order Terraform does not keep.
func storedValues(t *testing.T, w *acctest.Workspace) []storedResource {
	t.Helper()
	var state struct{ Resources []storedResource }
	if err := json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state); err != nil || len(state.Resources) == 0 {
		t.Fatal("the state has no resources", err)
	}
	return state.Resources
}

func TestAccAPlanCostsNextToNoQuota(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{Quirks: sandbox.Quirks{AttachmentOrder: sandbox.NewestFirst}})
	w := s.Workspace(reports(private, `sources = ["list.txt"]`) +
		upload(private, `source = "a.xml"`, "depends_on = ["+reportsAddress+"]") + link(private, second))
	w.Write("list.txt", addressList(3000))
	w.Write("a.xml", stixPackage("", "192.0.2.1"))
	w.Apply().Succeeds()
	wantRecords(t, s, "the first apply", 3000+20)

	w.Env["TF_LOG_PROVIDER"] = "INFO"
	logged := 0
	for _, total := range regexp.MustCompile(`Records read.* total=(\d+)`).FindAllStringSubmatch(w.Plan().Succeeds().Output, -1) {
		records, _ := strconv.Atoi(total[1])
		logged = max(logged, records)
	}
	delete(w.Env, "TF_LOG_PROVIDER")
	wantCount(t, "records in the log", logged, s.RecordsServed())
	wantRecords(t, s, "a plan with no change", 10)

	w.Write("list.txt", addressList(3126))
	w.Apply().Succeeds()
	wantRecords(t, s, "adding 126 keys", 126+30)
	// Terraform 1.11 ends a refresh-only plan with exit code 2 for a resource with numbers or sensitive values, so the state must tell.
	applied := storedValues(t, w)
	if w.Apply("-refresh-only").Succeeds(); !reflect.DeepEqual(storedValues(t, w), applied) {
		t.Error("a refresh changed the state")
	}
	wantRecords(t, s, "a refresh", 10)

	s.RemoveKey(private, sandbox.Key{Type: "IP", Value: "198.18.5.5"})
	s.AddKeys(private, sandbox.Key{Type: "IP", Value: "192.0.2.200"})
	wantInOrder(t, planText(t, w, 60).Output, "has lost them", "New in list.txt: 1 key", "198.18.5.5")
	w.Apply().Succeeds()
	wantWritten(t, s, private, append(sandbox.Addresses("198.18.0.1", 3126), "192.0.2.200")...)
}

func TestAccAPlanThatFitsMaxRecordsIsApplied(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	for _, ip := range sandbox.Addresses("240.0.0.0", 100) {
		s.AddKeys(private, sandbox.Key{Type: "IP", Value: ip})
		s.AddKeys(second, sandbox.Key{Type: "IP", Value: ip})
	}
	config := reports(private, `sources = ["list.txt"]`) + upload(second, `source = "a.xml"`)
	w := s.Workspace(s.Config(config, "max_records = 199"))
	w.Write("list.txt", addressList(600))
	w.Write("a.xml", stixPackage("", "192.0.2.1"))
	w.Plan().Fails("max_records is 199", "200 records")
	wantRecords(t, s, "the refusal", 20)

	w.Write("main.tf", s.Config(config+block("stix", "after", private, `source = "a.xml"`, "depends_on = ["+reportsAddress+"]"),
		"max_records = 200"))
	w.Apply().Succeeds()

	w.Write("main.tf", s.Config(config, "max_records = 20"))
	w.Write("list.txt", addressList(900))
	w.Apply().Succeeds()
	w.Plan().Succeeds()
	wantCount(t, "keys", len(s.Keys(private)), 1000)
}

func TestAccABatchThatWasAcceptedAndLostIsSentByTheNextApply(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["list.txt"]`))
	w.Write("list.txt", addressList(1100))
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if strings.Contains(string(r.Body), `"198.18.4.50"`) {
			return &sandbox.Fault{Body: `{"status": "ok"}`}
		}
		return nil
	})
	w.Apply().Succeeds().Warns("does not show", "100 keys")
	s.Inject(nil)
	w.Apply().Succeeds().NoWarnings()
	w.Plan().Succeeds()
	wantWritten(t, s, private, sandbox.Addresses("198.18.0.1", 1100)...)
}

func TestAccANullListChangesNothing(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `ips = ["192.0.2.1"]`) + upload(private, `source = "a.xml"`) + link(private, second))
	w.Write("a.xml", stixPackage("", "192.0.2.2"))
	w.Apply().Succeeds()

	s.ResetCounters()
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		switch {
		case strings.Contains(r.Path, "/attachments/"):
			return &sandbox.Fault{Status: http.StatusNotFound}
		case strings.HasSuffix(r.Path, "/attachments"), strings.HasSuffix(r.Path, "/linkedcasefiles"):
			return &sandbox.Fault{Body: `{"attachments": null, "linkedcasefiles": null}`}
		}
		return nil
	})
	w.Apply().Fails(reportsAddress, "null").Fails(stixAddress, "null").Fails(linkAddress, "null")
	wantNoWrites(t, s)
}

func TestAccTheListsDecideUnclearAnswers(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	seeded := len(s.CollectionIDs())
	w := s.Workspace(collection(`title = "New"`) + reports(private, `ips = ["192.0.2.1"]`) + upload(private, `source = "a.xml"`) +
		link(private, second))
	w.Write("a.xml", stixPackage("", "192.0.2.2"))
	answerWrites := func(afterEffect bool) {
		s.Inject(func(r sandbox.Request) *sandbox.Fault {
			if r.Method == http.MethodGet {
				return nil
			}
			return &sandbox.Fault{Body: `{"status": "Nothing was done"}`, AfterEffect: afterEffect}
		})
	}
	answerWrites(false)
	w.Apply().Fails(collectionAddress).Fails(reportsAddress).Fails(stixAddress).Fails(linkAddress)
	answerWrites(true)
	w.Apply().Succeeds()
	w.Plan().Succeeds()
	w.Plan("-refresh-only", "-target="+collectionAddress).Succeeds()
	wantWritten(t, s, private, "192.0.2.1")
	wantCount(t, "uploads, links and collections", len(s.Uploads(private))+len(s.Links(private))+len(s.CollectionIDs())-seeded, 3)
}
