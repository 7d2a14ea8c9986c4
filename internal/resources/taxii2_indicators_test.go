package resources_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const publicationAddress = "threatintel_taxii2_indicators.test"

// publisher is a workspace that publishes intel.csv to one collection of its own sandbox.
type publisher struct {
	*acctest.Workspace
	service    *acctest.Service
	collection string
	t          *testing.T
}

func publication(name, collection string, lines ...string) string {
	return fmt.Sprintf(`resource "threatintel_taxii2_indicators" %q {
	  root = %q
	  collection_id = %q
	  producer = "Example CERT"
	  %s
	}
	`, name, sandbox.SharingRoot, collection, strings.Join(lines, "\n"))
}

func newPublisher(t *testing.T, collection string, lines ...string) *publisher {
	t.Helper()
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	p := &publisher{service.Workspace(""), service, collection, t}
	p.Write("provider.tf", `provider "threatintel" { max_retries = 0 }`)
	p.Write("false-positives.txt", "")
	p.configure(lines...)
	return p
}

func (p *publisher) configure(lines ...string) {
	p.Write("main.tf", publication("test", p.collection, append(lines, `sources = ["intel.csv", "false-positives.txt"]`)...)+
		`output "counts" { value = [`+publicationAddress+`.key_counts, `+publicationAddress+`.held_back_counts] }`)
}

func (p *publisher) list(values ...string) {
	p.Write("intel.csv", "indicator\n"+strings.Join(values, "\n")+"\n")
}

func (p *publisher) behave(quirks sandbox.SharingQuirks) {
	p.service.SetQuirks(sandbox.Quirks{Sharing: quirks})
}

func (p *publisher) destroy() acctest.Result { return p.Run("destroy", "-json", "-auto-approve") }

// expect requires these live values, this many ids in all, and that no rule of STIX was ever broken.
func (p *publisher) expect(ids int, live ...string) {
	p.t.Helper()
	got, all := p.service.LiveValues(p.collection), p.service.Published(p.collection)
	if !slices.Equal(got, slices.Sorted(slices.Values(live))) || len(all) != ids {
		p.t.Fatalf("%q are live among %d ids, want %q among %d", got, len(all), live, ids)
	}
	if breaches := p.service.Breaches(p.collection); len(breaches) > 0 {
		p.t.Fatal(breaches)
	}
}

// applyShowing saves a plan that must show the phrases, and applies it.
func (p *publisher) applyShowing(phrases ...string) acctest.Result {
	p.t.Helper()
	plan := p.Run("plan", "-no-color", "-out", "saved").Succeeds()
	if !acctest.Phrase(phrases...).MatchString(plan.Output) {
		p.t.Errorf("the plan lacks %q:\n%s", phrases, plan.Output)
	}
	p.service.ResetCounters()
	p.Apply("saved").Succeeds()
	return plan
}

func onBothKinds(t *testing.T, test func(*publisher)) {
	t.Parallel()
	for _, collection := range []string{sandbox.TAXII2Shared, sandbox.TAXII2Inbox} {
		t.Run(collection, func(t *testing.T) { test(newPublisher(t, collection)) })
	}
}

func TestAccTAXII2WholeLife(t *testing.T) {
	onBothKinds(t, func(p *publisher) {
		const header = "indicator,description,confidence,valid_until\n192.0.2.1,Scanner,60,\n"
		p.Write("intel.csv", header+"evil.example,Login page,80,2099-01-01T00:00:00Z\n10.0.0.1,Relay,,\n")
		p.applyShowing("New in intel.csv: 2 keys", "evil.example", "Login page", "Held back in intel.csv", "10.0.0.1")
		p.expect(2, "192.0.2.1", "evil.example")
		p.ExpectOutputs(map[string]string{"counts": `[{"IP":1,"MAL":0,"URL":1,"VUL":0},{"private":1}]`})
		if o := p.service.Published(p.collection)[1]; o.Description != "Login page" || o.Confidence == nil || *o.Confidence != 80 ||
			o.ValidUntil != "2099-01-01T00:00:00.000Z" {
			p.t.Errorf("published %s", o.JSON)
		}
		p.Plan().Succeeds()
		p.Run("plan", "-json", "-refresh-only").Succeeds().Hides("resource_drift")

		p.Write("intel.csv", header+"evil.example,Payload host,30,\n10.0.0.1,Relay,,\n")
		p.Write("false-positives.txt", "192.0.2.1\n")
		p.applyShowing("Revoked, which is final: 1 key 192.0.2.1", "New versions in intel.csv",
			"Payload host (description changed, confidence 80 -> 30, expiry 2099-01-01T00:00:00.000Z -> none)", "benign").Hides("10.0.0.1")
		if p.expect(2, "evil.example"); p.service.Count(http.MethodPost, "/objects/") != 1 {
			p.t.Error("the change took more than one request")
		}

		p.Write("false-positives.txt", "")
		p.Apply().Succeeds()
		p.expect(3, "192.0.2.1", "evil.example")

		p.destroy().Succeeds().Warns("will be revoked", "2 objects")
		p.expect(3)
		p.Apply().Succeeds()
		p.expect(5, "192.0.2.1", "evil.example")
	})
}

func TestAccTAXII2FailedAppliesDoubleNothing(t *testing.T) {
	onBothKinds(t, func(p *publisher) {
		p.list("a.example", "b.example")
		p.behave(sandbox.SharingQuirks{FailsAfterStoring: true})
		p.Apply().Fails("500")
		p.list("a.example", "c.example")
		p.Apply().Fails("500")
		p.behave(sandbox.SharingQuirks{})
		p.Apply().Succeeds()
		p.expect(3, "a.example", "c.example")
		p.Plan().Succeeds()

		p.list("a.example", "d.example", "e.example")
		p.behave(sandbox.SharingQuirks{Rejects: "d.example"})
		p.Apply().Fails("Objects refused", "d.example")
		p.behave(sandbox.SharingQuirks{PendingPolls: 1})
		p.applyShowing("Sent again", "d.example")
		p.expect(5, "a.example", "d.example", "e.example")

		p.behave(sandbox.SharingQuirks{FailsAfterStoring: true})
		p.destroy().Fails("500")
		p.behave(sandbox.SharingQuirks{})
		p.destroy().Succeeds()
		p.expect(5)
	})
}

func TestAccTAXII2ReplacementRevokesOnlyWhatHasNoSuccessor(t *testing.T) {
	onBothKinds(t, func(p *publisher) {
		p.list("a.example")
		p.Apply().Succeeds()
		p.Apply("-replace", publicationAddress).Succeeds()
		p.expect(1, "a.example")

		// A replacement that fails must keep the ledger, and not make the destroy after it hand over too.
		p.Run("taint", publicationAddress).Succeeds()
		p.Plan("-out", "saved").Exits(2)
		p.service.FailAll(http.MethodGet, "/", sandbox.Fault{Status: http.StatusBadGateway})
		p.Apply("saved").Fails("502")
		p.service.Inject(nil)
		p.destroy().Succeeds()
		p.expect(1)

		p.configure("lifecycle { create_before_destroy = true }")
		p.Apply().Succeeds()
		p.Apply("-replace", publicationAddress).Succeeds()
		if live := p.service.LiveValues(p.collection); len(live) != 1 {
			p.t.Errorf("%q are live after a replacement that creates first", live)
		}

		p.Write("main.tf", strings.Replace(p.Read("main.tf"), "Example CERT", "Another CERT", 1))
		p.Apply().Succeeds().Warns("Example CERT", "will be revoked")
		all := p.service.Published(p.collection)
		if live := p.service.LiveValues(p.collection); len(live) != 1 || !all[len(all)-1].Revoked {
			p.t.Errorf("%q are live after a change of producer", live)
		}
	})
}

func TestAccTAXII2MendsDriftAndAdopts(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Shared, "max_new_keys = 3")
	p.list("a.example", "b.example", "c.example")
	p.Apply().Succeeds()
	p.service.LoseObjects(p.collection, "b.example")
	p.applyShowing("Sent again", "b.example")
	p.expect(3, "a.example", "b.example", "c.example")

	p.Run("state", "rm", publicationAddress).Succeeds()
	p.list("a.example", "b.example", "d.example", "e.example")
	p.Apply().Succeeds().Warns("Earlier objects", "c.example")
	p.expect(5, "a.example", "b.example", "d.example", "e.example")
	p.Plan().Succeeds()

	p.configure("drift_detection = false")
	p.Apply().Succeeds()
	p.service.ResetCounters()
	if p.Plan().Succeeds(); len(p.service.Requests()) > 0 {
		t.Errorf("with no drift detection, a plan asked for %s", p.service.Requests()[0].Path)
	}
}

func TestAccTAXII2RefusesAtPlan(t *testing.T) {
	p := newPublisher(t, "no-such-collection")
	addresses := sandbox.Addresses("198.18.0.1", 100)
	p.list(addresses...)
	p.Plan().Fails("Collection not found", "collection_id =")
	p.collection = sandbox.TAXII2Archive
	p.configure()
	p.Plan().Fails("not writable", "collection_id =")

	p.collection = sandbox.TAXII2Shared
	p.configure("max_new_keys = 99")
	p.Plan().Fails("Too many new keys")
	p.configure(`assume_tlp = "AMBER"`, `max_tlp = "GREEN"`)
	p.Plan().Fails("max_tlp =", "intel.csv is marked TLP:AMBER").Hides(addresses[0])
	p.configure()
	p.Write("second.tf", publication("second", p.collection, `sources = ["intel.csv"]`))
	p.Plan().Fails("Two resources for one producer")
	p.Write("second.tf", "")
	p.expect(0)

	p.Apply().Succeeds()
	p.list(addresses[:50]...)
	p.Plan().Exits(2)
	p.list(addresses[:49]...)
	p.Plan().Fails("revoke 51 of the 100", "max_shrink_percent = 51")
	p.Run("state", "rm", publicationAddress).Succeeds()
	p.Plan().Fails("revoke 51 of the 100")
	p.configure("max_shrink_percent = 51")
	p.Apply().Succeeds()
	p.expect(100, addresses[:49]...)
}

func TestAccTAXII2HidesMarkedValues(t *testing.T) {
	const secret = "secret.example"
	p := newPublisher(t, sandbox.TAXII2Shared, `assume_tlp = "AMBER"`, `max_tlp = "AMBER"`)
	p.Env["TF_LOG_PROVIDER"] = "TRACE"
	p.list(secret)
	p.behave(sandbox.SharingQuirks{Rejects: secret, Rejection: sandbox.RejectsBatch})
	p.Apply().Fails("a hidden value", "400").Hides(secret)
	p.behave(sandbox.SharingQuirks{})
	p.applyShowing("1 not shown").Hides(secret)
	if o := p.service.Published(p.collection)[0]; len(o.Markings) != 1 || !strings.Contains(o.Markings[0], "f88d31f6") {
		t.Errorf("published %s, want TLP:AMBER", o.JSON)
	}
	p.Run("show", "-json").Succeeds().Hides(secret)

	p.configure() // Only the ledger now knows the marking.
	p.list("open.example")
	p.behave(sandbox.SharingQuirks{Rejects: secret, Rejection: sandbox.RejectsBatch})
	p.Run("apply", "-auto-approve").Exits(1).Hides(secret)
	p.destroy().Fails("a hidden value").Hides(secret)
}

func TestAccTAXII2TakesWhatIsUnknownUntilApply(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Inbox)
	config := func(text string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"feed\" { input = %q }\n", text) +
			publication("test", p.collection, "documents = { feed = terraform_data.feed.output }")
	}
	p.Write("main.tf", config("a.example"))
	p.Apply().Succeeds()
	p.Write("main.tf", config("# TLP:RED\nb.example"))
	p.Apply().Fails("Marking above max_tlp")
	p.Write("main.tf", config("b.example"))
	p.Apply().Succeeds()
	p.expect(2, "b.example")
	p.Plan().Succeeds()
}

func TestAccTAXII2SavedPlanIsTiedToItsFiles(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Inbox, "review_limit = 0")
	p.list("a.example")
	p.Plan("-out", "saved").Exits(2)
	p.list("b.example")
	p.Apply("saved").Fails("change_sha256")
	p.expect(0)
}

func TestAccTAXII2ExpiryMakesNoDiff(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Shared)
	const header = "indicator,valid_until\n"
	justNow := time.Now().UTC().Add(-time.Second).Format(time.RFC3339)
	p.Write("intel.csv", header+"a.example,2099-01-01T00:00:00Z\nover.example,"+justNow+"\n")
	p.Apply().Succeeds()
	p.expect(1, "a.example")
	p.ExpectOutputs(map[string]string{"counts": `[{"IP":0,"MAL":0,"URL":1,"VUL":0},{"expired":1}]`})
	p.Plan().Succeeds()

	p.configure(`valid_at = "2100-01-01"`) // as the clock will
	var plan struct {
		Changes []struct {
			Change struct{ Before, After map[string]json.RawMessage }
		} `json:"resource_changes"`
	}
	p.Plan("-out", "saved").Exits(2)
	if err := json.Unmarshal([]byte(p.Run("show", "-json", "saved").Stdout), &plan); err != nil {
		t.Fatal(err)
	}
	for name, before := range plan.Changes[0].Change.Before {
		if after := plan.Changes[0].Change.After[name]; name != "valid_at" && string(after) != string(before) {
			t.Errorf("expiry changes %s from %s to %s", name, before, after)
		}
	}
	p.Write("false-positives.txt", "a.example\n")
	p.Apply().Succeeds()
	p.expect(1)
}
