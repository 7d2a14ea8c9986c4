package resources_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// planText is the plan as an approver reads it.
func planText(t *testing.T, w *acctest.Workspace, mostLines int) acctest.Result {
	t.Helper()
	result := w.Run("plan", "-no-color").Succeeds()
	if lines := strings.Count(result.Output, "\n"); lines >= mostLines {
		t.Errorf("the plan has %d lines, want under %d:\n%s", lines, mostLines, result.Output)
	}
	t.Log("The plan has", strings.Count(result.Output, "\n"), "lines.")
	return result
}

func wantInOrder(t *testing.T, text string, phrases ...string) {
	t.Helper()
	if !acctest.Phrase(phrases...).MatchString(text) {
		t.Errorf("want %q in this order in:\n%s", phrases, text)
	}
}

// wantNoChange reads the text, since the exit code of -refresh-only in Terraform 1.11 depends on the order of sensitive attributes.
func wantNoChange(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	w.Plan().Succeeds().NoWarnings()
	wantInOrder(t, w.Run("plan", "-refresh-only", "-no-color").Succeeds().Output, "No changes.")
}

func TestAccAPlanShowsOnlyTheChange(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = fileset(path.module, "*.txt")`))
	w.Write("old.txt", addressList(2000)+"\n8.8.4.4\n")
	w.Apply().Succeeds()

	file := ""
	for i := range 100 {
		if i%20 == 0 {
			file += fmt.Sprintf("## Payloads of wave %d\n", i/20)
		}
		file += fmt.Sprintf("%x # a loader\n", sha256.Sum256(fmt.Append(nil, "sample ", i)))
	}
	file += "\n## C2 servers\n" + strings.Join(sandbox.Addresses("192.0.2.1", 26), "\n") + "\n8.8.8.8\n" +
		"10.0.0.5\nbob@example.com\nhttps://example.net/?u=ann@example.com\n203.0.113.250 # false positive\n"
	w.Write("new.txt", file)
	plan := planText(t, w, 200).Hides("198.18.", "8.8.4.4")
	wantInOrder(t, plan.Output, "New in new.txt: 126 keys", "under C2 servers", "line 108", "192.0.2.1",
		"under Payloads", "SHA256:", "Held back in new.txt", "8.8.8.8", "well_known")
	w.Apply().Succeeds()
	wantNoChange(t, w)

	w.Write("old.txt", "203.0.113.9\n"+addressList(2000)+"\n8.8.4.4\n")
	wantInOrder(t, planText(t, w, 60).Hides("198.18.", "192.0.2.", "8.8.").Output, "New in old.txt: 1 key", "line 1", "203.0.113.9")

	w.Write("new.txt", strings.Replace(file, "192.0.2.2\n", "", 1))
	wantInOrder(t, planText(t, w, 70).Output, "203.0.113.9", "Dropped: 1 key", "stays in the collection", "192.0.2.2")

	w.Write("new.txt", file)
	w.Write("old.txt", addressList(1999)+"\n8.8.4.4\n") // No review has shown the last.
	wantInOrder(t, planText(t, w, 70).Output, "Dropped: 1 key", sandbox.Addresses("198.18.0.1", 2000)[1999])
}

func TestAccADroppedKeyIsNamedOnlyIfItWasNeverMarkedOrListed(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["red.txt", "later.txt", "open.txt"]`, `show_tlp = "RED"`,
		`ips = sensitive(["192.0.2.4"])`))
	w.Write("red.txt", "# TLP:RED\n192.0.2.1\n")
	w.Write("later.txt", "192.0.2.2\n192.0.2.22\n")
	w.Write("open.txt", "192.0.2.3\n")
	w.Apply().Succeeds()
	w.Write("later.txt", "# TLP:RED\n192.0.2.2\n192.0.2.22\n")
	w.Apply().Succeeds()

	w.Write("main.tf", reports(private))
	wantInOrder(t, planText(t, w, 90).Hides("192.0.2.1", "192.0.2.2", "192.0.2.4").Output, "Dropped: 5 keys", "192.0.2.3", "and 4 more")
}

func TestAccTheKnownPartOfAnUnknownReviewIsShown(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(fmt.Sprintf(lateValue, "192.0.2.2") + reports(private, `sources = ["a.txt"]`, "ips = [terraform_data.late.output]"))
	w.Write("a.txt", "192.0.2.1 # second stage\n")
	w.Plan().Exits(2).Warns("Part of the review", "New in a.txt: 1 key", "192.0.2.1", "second stage")
	w.Apply().Succeeds()
	wantWritten(t, s, private, "192.0.2.1", "192.0.2.2")
}

func TestAccListedValuesAreNeverPrinted(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	config := func(ips string) string {
		return s.Config("variable \"secret\" { sensitive = true }\n"+reports(private, "ips = "+ips), "max_retries = 0")
	}
	w := s.Workspace(config(`split(",", var.secret)`))
	w.Env["TF_VAR_secret"] = "192.0.2.77,192.0.2.300"
	w.Plan().Fails("ips[1]", "not a valid IP address").Hides("192.0.2.")

	w.Env["TF_VAR_secret"] = "192.0.2.77,192.0.2.78,10.7.7.7"
	wantInOrder(t, planText(t, w, 90).Hides("192.0.2.", "10.7.7.7").Output, "New in ips: 2 keys", "ips[0] to ips[1]", "ips[2]", "private")
	s.FailAll(http.MethodPost, "", sandbox.Fault{Status: http.StatusBadRequest, Body: `{"error": "bad value 192.0.2.77"}`})
	w.Apply().Fails("Request refused").Hides("192.0.2.")
	s.Inject(nil)
	w.Apply().Succeeds()

	w.Env["TF_VAR_secret"] = "192.0.2.79"
	planText(t, w, 90).Hides("192.0.2.", "10.7.7.7")

	w.Write("main.tf", config(`[]`+"\n"+`release = ["http://a b/${var.secret}"]`))
	w.Plan().Fails("release[0]", "holds a space").Hides("192.0.2.")
}

func expiring(rows map[string]time.Time) string {
	table := "value,valid_until\n"
	for value, until := range rows {
		table += value + "," + until.UTC().Format(time.RFC3339) + "\n"
	}
	return table
}

func TestAccTheClockMakesNoDiffAndSendsNothingExpired(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["a.csv"]`) + reviewOutputs)
	now := time.Now()
	rows := map[string]time.Time{"192.0.2.1": now.AddDate(0, 0, 2), "192.0.2.2": now.Add(-time.Second)}
	w.Write("a.csv", expiring(rows))
	wantInOrder(t, planText(t, w, 90).Output, `"expired" = 1`, `"IP"`, "= 1", "New in a.csv: 1 key", "192.0.2.1", "192.0.2.2", "expired")
	w.Apply().Succeeds()

	applyAfterExpiryOf := func(value string) acctest.Result {
		rows[value] = time.Now().Add(8 * time.Second)
		w.Write("a.csv", expiring(rows))
		w.Run("plan", "-out=saved").Succeeds()
		if time.Until(rows[value]) < time.Second {
			t.Skip("the machine is too busy to plan before the expiry")
		}
		time.Sleep(time.Until(rows[value]))
		return w.Apply("saved")
	}
	rows["192.0.2.3"] = now.AddDate(1, 0, 0)
	applyAfterExpiryOf("192.0.2.1").Succeeds() // It was sent earlier.
	w.ExpectOutputs(map[string]string{"counts": `{"expired":2}`})
	applyAfterExpiryOf("192.0.2.4").Fails("inconsistent final plan")
	w.Apply().Succeeds()
	wantWritten(t, s, private, "192.0.2.1", "192.0.2.3")

	rows["192.0.2.3"] = now.AddDate(-1, 0, 0)
	w.Write("a.csv", expiring(rows))
	wantNoChange(t, w)
}

func TestAccANewValidAtIsAChangeOnlyIfAKeyExpires(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	config := func(day string) string {
		return reports(private, `sources = ["a.csv"]`, fmt.Sprintf("valid_at = %q", day)) + reviewOutputs
	}
	w := s.Workspace(config("2020-01-01"))
	w.Write("a.csv", "value,valid_until\n192.0.2.1,2020-06-01\n")
	w.Apply().Succeeds()
	w.Write("main.tf", config("2020-02-01"))
	w.Plan().Succeeds()
	w.Write("main.tf", config("2020-07-01"))
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"counts": `{"expired":1}`})
}

func TestAccAFeedIsSilentOnAQuietNight(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `documents = { feed = file("feed.txt") }`))
	w.Write("feed.txt", "")
	w.Apply().Succeeds().NoWarnings()

	w.Write("feed.txt", "192.0.2.1\n")
	wantInOrder(t, planText(t, w, 60).Output, "New in feed", "192.0.2.1")
	w.Apply().Succeeds().NoWarnings()
	for _, quiet := range []string{"# Exported tonight\n192.0.2.1\n", `{"type": "bundle", "id": "bundle--1", "objects": []}`} {
		w.Write("feed.txt", quiet)
		w.Plan().Succeeds().NoWarnings()
	}

	w.Write("feed.txt", "# TLP:GREEN\n192.0.2.2\n")
	wantInOrder(t, planText(t, w, 60).Hides("192.0.2.2").Output, "New in feed: 1 key", "above show_tlp")
	w.Write("main.tf", reports(private, `documents = { feed = file("feed.txt") }`, `show_tlp = "GREEN"`))
	wantInOrder(t, planText(t, w, 60).Output, "New in feed: 1 key", "192.0.2.2")
	w.Apply().Succeeds().NoWarnings()
	wantWritten(t, s, private, "192.0.2.1", "192.0.2.2")
}

func TestAccOldReviewsAreForgottenSilently(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["a.txt"]`))
	for night := range 3 {
		w.Write("a.txt", strings.Join(sandbox.Addresses(fmt.Sprintf("198.18.%d.1", night*10), 900), "\n"))
		w.Apply().Succeeds()
	}
	wantNoChange(t, w)

	w.Write("a.txt", w.Read("a.txt")+"\n192.0.2.1\n")
	wantInOrder(t, planText(t, w, 60).Hides("198.18.").Output, "change 00004", "192.0.2.1")
	w.Apply().Succeeds()
	if state := w.Read("terraform.tfstate"); strings.Contains(state, "change 00002") {
		t.Error("the state keeps an old entry")
	}
}

func TestAccAPublicCollectionRefusesAnUploadThatLeaks(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(upload(public, `source = "a.json"`) + block("stix", "inside", private, `source = "a.json"`))
	w.Write("a.json", `{"type": "bundle", "id": "bundle--1", "objects": [
	  {"type": "indicator", "id": "indicator--1", "revoked": true, "pattern": "[ipv4-addr:value = '10.1.2.3']"},
	  {"type": "url", "id": "url--1", "value": "https://example.net/?u=ann@example.com"},
	  {"type": "url", "id": "url--2", "value": "ftp://bob:hunter2@example.net/"}]}`)
	w.Plan().Fails(stixAddress, "1 credentials, 1 personal, 1 private", "release").Hides("hunter2", "ann@")

	w.Write("main.tf", upload(public, `source = "a.json"`,
		`release = ["private", "https://example.net/?u=ann@example.com", "ftp://bob:hunter2@example.net/"]`))
	w.Apply().Succeeds()
	wantCount(t, "uploads", len(s.Uploads(public)), 1)
	w.Plan().Succeeds()
}

func TestAccAnUploadIsReviewedUnlessItIsMarked(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(block("stix", "open", public, `source = "a.xml"`) + block("stix", "named", private, `source = "b_TLP-AMBER.xml"`) +
		block("stix", "text", private, `content = file("c.xml")`))
	w.Write("a.xml", stixPackage("", "192.0.2.1"))
	w.Write("b_TLP-AMBER.xml", stixPackage("", "192.0.2.2"))
	w.Write("c.xml", stixPackage("", "192.0.2.3"))
	plan := planText(t, w, 120).Hides("192.0.2.2", "192.0.2.3")
	wantInOrder(t, plan.Output, "New in b_TLP-AMBER.xml: 1 key", "above show_tlp", "New in a.xml: 1 key", "192.0.2.1", "is sensitive")

	w.Write("main.tf", block("stix", "named", public, `source = "a.xml"`, `filename = "TLP-RED.xml"`)+
		block("stix", "assumed", public, `source = "c.xml"`, `assume_tlp = "GREEN"`))
	w.Plan().Fails("forbids sending a.xml", "RED").Fails("forbids sending c.xml", "GREEN")
}

func TestAccAValueThatIsMarkedLaterIsNotPrintedAgain(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(reports(private, `sources = ["a.txt"]`))
	w.Write("a.txt", "192.0.2.1\n")
	w.Apply().Succeeds()

	w.Write("main.tf", reports(private, `sources = ["a.txt"]`, `assume_tlp = "RED"`))
	w.Run("apply", "-auto-approve").Succeeds().Hides("192.0.2.1")
	wantNoChange(t, w)
	w.Run("plan", "-destroy").Succeeds().Hides("192.0.2.1")
}
