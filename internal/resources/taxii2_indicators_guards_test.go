package resources_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccTAXII2UnknownCollectionRevokesNothing(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Inbox)
	p.list("a.example")
	p.Apply().Succeeds()
	fromOutput := strings.Replace(p.Read("main.tf"), fmt.Sprintf("%q", p.collection), "terraform_data.id.output", 1)
	name := func(id string) {
		p.Write("main.tf", fmt.Sprintf("resource \"terraform_data\" \"id\" { input = %q }\n", id)+fromOutput)
	}
	name(p.collection)
	p.Apply().Succeeds().Hides("will be revoked")
	p.expect(1, "a.example")

	name(sandbox.TAXII2Shared)
	p.Apply().Exits(1)
	p.expect(1, "a.example")
	p.Apply().Succeeds().Warns("will be revoked")
	p.expect(1)
}

func TestAccTAXII2GuardsHoldAfterAFailure(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Inbox)
	addresses := sandbox.Addresses("198.18.0.1", 101)
	p.list(addresses...)
	p.behave(sandbox.SharingQuirks{FailsAfterStoring: true})
	p.Apply().Fails("500")
	p.behave(sandbox.SharingQuirks{})

	p.list()
	p.Plan().Fails("revoke 101 of the 101")
	p.configure("max_new_keys = 0")
	p.list(addresses[1:]...)
	p.Apply().Succeeds().Warns("Earlier objects", addresses[0])
	p.expect(101, addresses[1:]...)

	p.configure()
	p.behave(sandbox.SharingQuirks{FailsAfterStoring: true})
	p.destroy().Fails("500")
	p.behave(sandbox.SharingQuirks{})
	p.destroy().Succeeds()
	p.expect(101)
}

func TestAccTAXII2ExpiryHidesNoRevocation(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Inbox)
	const header, later = "indicator,valid_until\n", ",2099-01-01T00:00:00Z\n"
	rest := strings.Join(sandbox.Addresses("198.18.0.1", 100), later) + later
	p.Write("intel.csv", header+"a.example"+later+rest)
	p.Apply().Succeeds()

	p.Write("intel.csv", header+"a.example,"+time.Now().UTC().Format(time.RFC3339Nano)+"\n"+rest)
	p.applyShowing("Revoked, which is final: 1 key a.example")

	p.list()
	p.configure(`valid_at = "2100-01-01"`)
	p.Plan().Fails("revoke 100 of the 100")
}

func TestAccTAXII2ValueThatIsMarkedLaterStaysHidden(t *testing.T) {
	const secret = "secret.example"
	p := newPublisher(t, sandbox.TAXII2Inbox, `max_tlp = "AMBER"`)
	p.list(secret)
	p.Apply().Succeeds()
	p.Write("intel.csv", "indicator,tlp\n"+secret+",AMBER\n")
	if p.Apply().Succeeds().Hides(secret); strings.Contains(p.Read("terraform.tfstate"), secret) {
		t.Error("the state still shows the value")
	}

	// A revocation repeats the value, so it must not go to another server, whose readers may have less.
	other := acctest.Start(t, sandbox.Options{})
	p.Env["THREATINTEL_BASE_URL"], p.Env["THREATINTEL_CA_FILE"] = other.BaseURL, other.CAFile
	p.configure()
	p.list("open.example")
	p.Plan().Fails("max_tlp =", "not known to have them").Hides(secret)
}

func TestAccTAXII2StalePlanOfAReplacementKeepsTheLedger(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Inbox)
	p.list("a.example")
	p.behave(sandbox.SharingQuirks{FailsAfterStoring: true})
	p.Apply().Fails("500")
	p.behave(sandbox.SharingQuirks{})
	p.Plan("-out", "saved").Exits(2)
	p.list("a.example", "b.example")
	p.Apply("saved").Fails("differ from the plan")
	p.expect(1, "a.example")
	p.Apply().Succeeds()
	p.expect(2, "a.example", "b.example")
}

func TestAccTAXII2AdoptsWhatHasExpired(t *testing.T) {
	p := newPublisher(t, sandbox.TAXII2Shared, `valid_at = "2020-01-01"`)
	p.Write("intel.csv", "indicator,valid_until\na.example,2021-01-01\nb.example,\n")
	p.Apply().Succeeds()
	p.Run("state", "rm", publicationAddress).Succeeds()
	p.configure()
	p.Apply().Succeeds()
	p.expect(2, "a.example", "b.example")
	p.Plan().Succeeds()
}
