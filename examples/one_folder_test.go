package examples_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func textOutput(t *testing.T, w *acctest.Workspace, name string) (text string) {
	t.Helper()
	if err := json.Unmarshal([]byte(w.Output(name)), &text); err != nil {
		t.Fatal(err)
	}
	return text
}

// destinations gives what each destination holds as text, and has the real programs check theirs.
func destinations(t *testing.T, service *acctest.Service, w *acctest.Workspace) map[string]string {
	t.Helper()
	held := map[string]string{"collection": fmt.Sprint(service.Keys(sandbox.PrivateCollection))}
	for _, object := range service.Published(sandbox.TAXII2Shared) {
		if !object.Revoked {
			held["taxii"] += object.Pattern + "\n"
		}
	}
	for _, name := range []string{"nftables", "dnsmasq", "csv"} {
		held[name] = textOutput(t, w, name)
		w.Write("threats."+name, held[name])
	}
	checkNftables(t, filepath.Join(w.Dir, "threats.nftables"))
	checkDnsmasq(t, filepath.Join(w.Dir, "threats.dnsmasq"))
	return held
}

// expectPlaces takes, for each value, the destinations that must hold it. No other may.
func expectPlaces(t *testing.T, held, places map[string]string) {
	t.Helper()
	for value, want := range places {
		for name, text := range held {
			if strings.Contains(text, value) != strings.Contains(want, name) {
				t.Errorf("%s belongs in %q, and %s holds:\n%s", value, want, name, text)
			}
		}
	}
}

func TestAccOneFolderGoesEverywhereAndAFalsePositiveLeaves(t *testing.T) {
	t.Parallel()
	service := acctest.Start(t, sandbox.Options{})
	w := open(t, service, "complete/one-folder")
	w.Apply().Succeeds()
	places := map[string]string{
		"198.51.100.7":                          "collection taxii nftables csv",
		"198.51.100.9":                          "collection taxii nftables csv",
		"2001:db8:bad::7":                       "collection taxii nftables csv",
		"updates.example.net":                   "collection taxii dnsmasq csv",
		"login.example.org":                     "collection taxii dnsmasq csv",
		"https://files.example.com/invoice.zip": "collection taxii csv",
		"5d41402abc4b2a76b9719d911017c592":      "collection taxii csv",
		"203.0.113.0/28":                        "nftables",
		"198.51.100.44":                         "", // expired
	}
	expectPlaces(t, destinations(t, service, w), places)

	w.Write("intel/false-positives.txt", "198.51.100.9 # a partner's mail server\nupdates.example[.]net\n2001:db8:bad::7\n")
	plan := w.Run("plan", "-no-color").Succeeds().Stdout
	if !acctest.Phrase("threatintel_collection_reports.archive", "review", "198.51.100.9", "stays in the collection").MatchString(plan) {
		t.Errorf("the review does not say that the false positive stays in the collection:\n%s", plan)
	}
	w.Apply().Succeeds()
	places["198.51.100.9"], places["updates.example.net"], places["2001:db8:bad::7"] = "collection", "collection", "collection"
	expectPlaces(t, destinations(t, service, w), places)
	if breaches := service.Breaches(sandbox.TAXII2Shared); len(breaches) > 0 {
		t.Errorf("the TAXII server was sent what STIX forbids: %q", breaches)
	}
	w.Plan().Succeeds()
}

func TestAccOneFolderKeepsCellsAsText(t *testing.T) {
	t.Parallel()
	w := open(t, acctest.Start(t, sandbox.Options{}), "complete/one-folder")
	want := map[string]string{
		`=HYPERLINK("x","y")`: `'=HYPERLINK("x","y")`, "+1": "'+1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)",
		"loader;=1+1": "loader;'=1+1", `a "quoted", second-stage host`: `a "quoted", second-stage host`,
	}
	file, i := "indicator,description\n", 0
	for description := range want {
		i++
		file += fmt.Sprintf("192.0.2.%d,\"%s\"\n", i, strings.ReplaceAll(description, `"`, `""`))
	}
	w.Write("intel/formulas.csv", file)
	w.Apply().Succeeds()
	rows, err := csv.NewReader(strings.NewReader(textOutput(t, w, "csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	column := slices.Index(rows[0], "description")
	for _, cell := range want {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[column] == cell }) {
			t.Errorf("no description is %s in %q", cell, rows)
		}
	}
}
