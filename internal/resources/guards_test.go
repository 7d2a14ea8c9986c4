package resources_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const markedAddress = "198.18.77.77"

func TestAccTLPRule(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	publicAmber := s.AddCollection(sandbox.Collection{Public: true, TLP: "TLP_AMBER"})
	privateWhite := s.AddCollection(sandbox.Collection{TLP: "TLP_WHITE"})
	cases := []struct {
		color, id, extra string
		refused          bool
	}{
		{"GREEN", public, "", true},
		{"GREEN", publicAmber, "", true},
		{"GREEN", privateWhite, "", true},
		{"AMBER", green, "", true},
		{"AMBER", green, "allow_tlp_downgrade = false", true},
		{"RED", public, "allow_tlp_downgrade = true", false},
		{"WHITE", public, "", false},
		{"GREEN", green, "", false},
		{"RED", private, "", false},
		{"RED", second, "", false},
	}
	w := s.Workspace("")
	var config strings.Builder
	for i, c := range cases {
		w.Write(fmt.Sprintf("%d.xml", i), stixPackage(c.color, "192.0.2.1"))
		config.WriteString(block("stix", fmt.Sprint("c", i), c.id, fmt.Sprintf(`source = "%d.xml"`, i), c.extra))
		config.WriteString(block("reports", fmt.Sprint("c", i), c.id, fmt.Sprintf(`sources = ["%d.xml"]`, i), c.extra))
	}
	w.Write("main.tf", config.String())

	refusals := map[string]int{}
	for _, d := range w.Plan().Exits(1).Diagnostics {
		refusals[d.Summary]++
	}
	for i, c := range cases {
		want := 0
		if c.refused {
			want = 2 // one for each resource type
		}
		wantCount(t, fmt.Sprintf("refusals of %+v", c), refusals[fmt.Sprintf("TLP marking forbids sending %d.xml", i)], want)
	}
}

func TestAccMarkedValuesAreNeverShown(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	allow := "allow_tlp_downgrade = true"
	w := s.Workspace(s.Config(reports(public, `sources = ["red.xml", "open.txt"]`, allow)+upload(public, `source = "red.xml"`, allow),
		"max_retries = 0"))
	w.Env["TF_LOG"] = "TRACE"
	w.Write("red.xml", stixPackage("RED", markedAddress, "10.88.0.0/16"))
	w.Write("open.txt", markedAddress+"\n198.18.1.1\n")

	s.FailAll(http.MethodPost, "", sandbox.Fault{Status: http.StatusBadRequest, Body: `{"error": "bad value ` + markedAddress + `"}`})
	w.Apply().Fails("Request refused").Hides(markedAddress, "10.88.0.0").Warns("Values held back in red.xml")

	s.Inject(nil)
	w.Run("apply", "-auto-approve").Succeeds().Hides(markedAddress)
	wantWritten(t, s, public, markedAddress, "198.18.1.1")
	if strings.Contains(w.Read("terraform.tfstate"), markedAddress) {
		t.Error("the state holds a marked value")
	}

	w.Write("open.txt", stixPackage("AMBER", "198.18.1.1"))
	w.Apply().Succeeds()
	if strings.Contains(w.Read("terraform.tfstate"), "198.18.1.1") {
		t.Error("last_added keeps a value whose file has since been marked")
	}
}

const lateValue = "resource \"terraform_data\" \"late\" { input = %q }\n"

func TestAccUnknownsAreCheckedAtApply(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	config := reports("ID", `sources = ["red.xml"]`) + upload("ID", `source = "red.xml"`)
	w := s.Workspace(fmt.Sprintf(lateValue, public) + strings.ReplaceAll(config, `"ID"`, "terraform_data.late.output"))
	w.Write("red.xml", stixPackage("RED", markedAddress))
	w.Run("plan", "-out=saved").Succeeds()
	w.Run("apply", "-json", "saved").Fails("TLP marking", reportsAddress).Fails("TLP marking", stixAddress)
	wantNoWrites(t, s)

	w.Write("main.tf", fmt.Sprintf(lateValue, "red.xml")+
		reports(private, `sources = [terraform_data.late.output]`, `ips = terraform_data.late.output == "" ? [] : ["192.0.2.1"]`)+
		upload(private, "content = file(terraform_data.late.output)"))
	w.Apply().Succeeds()
	wantWritten(t, s, private, markedAddress, "192.0.2.1")
	wantCount(t, "uploads", len(s.Uploads(private)), 1)
	w.Plan().Succeeds()
}

func TestAccCollectionMadePublicAfterThePlan(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["red.xml"]`) + upload(private, `source = "red.xml"`))
	w.Write("red.xml", stixPackage("RED", markedAddress))
	w.Run("plan", "-out=saved").Succeeds()
	s.EditCollection(private, func(c *sandbox.Collection) { c.Public = true })
	w.Run("apply", "-json", "saved").Fails("TLP marking")
	wantNoWrites(t, s)
}

func TestAccFileChangedSinceThePlanIsNeverSent(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(fmt.Sprintf(lateValue, "192.0.2.50") + reports(private, `sources = ["a.xml"]`) + upload(private, `source = "a.xml"`) +
		block("reports", "partly_unknown", second, `sources = ["a.xml"]`, "ips = [terraform_data.late.output]"))
	w.Write("a.xml", stixPackage("", "192.0.2.1"))
	w.Run("plan", "-out=saved").Succeeds()
	w.Write("a.xml", stixPackage("", "192.0.2.2"))
	const message = "Provider produced inconsistent final plan"
	w.Run("apply", "-json", "saved").Fails(message, reportsAddress).Fails(message, stixAddress).Fails(message, "partly_unknown")
	wantNoWrites(t, s)
}

func TestAccOnlyProofOfAbsenceRemovesState(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(s.Config(reports(private, `ips = ["192.0.2.1"]`)+upload(private, `source = "a.xml"`)+link(private, second)+
		`resource "threatintel_collection" "test" { title = "Kept" }`, "max_retries = 0"))
	w.Write("a.xml", stixPackage("", "192.0.2.1"))
	w.Apply().Succeeds()
	inState := func() int { return strings.Count(w.Read("terraform.tfstate"), `"mode":`) }

	for _, fault := range []sandbox.Fault{
		{Status: http.StatusUnauthorized},
		{Status: http.StatusPaymentRequired},
		{Status: http.StatusForbidden},
		{Status: http.StatusServiceUnavailable},
		{Status: http.StatusNotFound, Body: "<!DOCTYPE html><html></html>"},
		{Status: http.StatusNotFound}, // for every path, as under a wrong base_url
		{Body: "{}"},
	} {
		s.FailAll(http.MethodGet, "", fault)
		wantCount(t, fmt.Sprintf("errors for %+v", fault), len(w.Apply("-refresh-only").Exits(1).Diagnostics), 4)
		wantCount(t, "resources in the state", inState(), 4)
	}

	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if strings.Contains(r.Path, "/attachments") {
			return &sandbox.Fault{Status: http.StatusNotFound}
		}
		return nil
	})
	w.Plan().Succeeds()

	s.Inject(nil)
	for _, id := range s.CollectionIDs() {
		s.DeleteCollection(id)
	}
	w.Apply("-refresh-only").Succeeds()
	wantCount(t, "resources in the state", inState(), 0)
}
