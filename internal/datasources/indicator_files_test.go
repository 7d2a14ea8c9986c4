package datasources_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

func TestAccIndicatorFilesReadsEveryCase(t *testing.T) {
	t.Parallel()
	type outcome struct {
		Keys   []string
		Counts map[string]int `json:"held_back_counts"`
		TLP    string
	}
	var want, got map[string]outcome
	if err := json.Unmarshal(samples.Read(t, "../cases/expected.json"), &want); err != nil || len(want) == 0 {
		t.Fatal("there are no cases", err)
	}
	w := acctest.NewWorkspace(t, `
data "threatintel_indicator_files" "case" {
  for_each = fileset("cases", "*")
  sources  = ["cases/${each.key}"]
  show_tlp = "RED"
}
output "cases" {
  value = { for name, read in data.threatintel_indicator_files.case : name => {
    tlp              = read.tlp
    held_back_counts = read.held_back_counts
    keys = concat(
      formatlist("IP %s", read.indicators.ips), formatlist("MAL %s", read.indicators.malware_hashes),
      formatlist("URL %s", read.indicators.urls), formatlist("VUL %s", read.indicators.vulnerabilities),
    )
  } }
}`)
	for name := range want {
		w.Write("cases/"+name, string(samples.Read(t, "../cases/"+name)))
	}
	w.Apply().Succeeds()
	if err := json.Unmarshal([]byte(w.Output("cases")), &got); err != nil {
		t.Fatal(err)
	}
	for name, want := range want {
		if got := got[name]; !slices.Equal(got.Keys, want.Keys) || !maps.Equal(got.Counts, want.Counts) || got.TLP != want.TLP {
			t.Errorf("%s gives %+v, want %+v", name, got, want)
		}
	}
}

func TestAccIndicatorFilesNeedsNoAccount(t *testing.T) {
	t.Parallel()
	config := func(arguments string) string {
		return `provider "threatintel" { known_good = ["ours.example.org"] }
data "threatintel_indicator_files" "all" {
  sources      = ["a.txt", "b.csv"]
  text_sources = ["mail.txt"]
  ` + arguments + `
}
output "held"  { value = [for h in data.threatintel_indicator_files.all.held_back : "${h.source}:${h.line} ${h.reason} ${h.value}"] }
output "files" { value = [for f in data.threatintel_indicator_files.all.files : [f.path, f.format, f.tlp, f.key_counts.IP]] }
output "keys"  { value = data.threatintel_indicator_files.all.indicators }`
	}
	w := acctest.NewWorkspace(t, config(""))
	w.Write("a.txt", "192.0.2.1\n8.8.8.8\n1.1.1.1\nwww.ours.example.org\n192.0.2.300\n")
	w.Write("b.csv", "# TLP:AMBER\ntype,value\nip,192.0.2.2\nip,192.0.2.301\n")
	w.Plan().Fails("a.txt", "ine 5", "192.0.2.300", "hold_bad_values").Fails("b.csv", "ine 4").Fails("Cannot read mail.txt").
		Hides("192.0.2.301")

	w.Write("mail.txt", "It calls home to c2[.]example[.]net, as https://blog.example.com/post explains.\n")
	w.Write("main.tf", config(`hold_bad_values = true
  assume_tlp = "green"
  show_tlp = "amber"
  release = ["1.1.1.1", "www.ours.example.org"]`))
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{
		"held": `["a.txt:2 known_good 8.8.8.8","a.txt:4 known_good www.ours.example.org","a.txt:5 bad_value 192.0.2.300",` +
			`"b.csv:4 bad_value 192.0.2.301","mail.txt:1 doubtful https://blog.example.com/post"]`,
		"files": `[["a.txt","list","GREEN",2],["b.csv","csv","AMBER",1],["mail.txt","text","GREEN",0]]`,
		"keys":  `{"ips":["1.1.1.1","192.0.2.1","192.0.2.2"],"malware_hashes":[],"urls":["c2.example.net"],"vulnerabilities":[]}`,
	})

	w.Write("main.tf", config(`release = ["known_good"]
  valid_at = "soon"
  min_confidence = 101
  documents = { a = null }
  assume_tlp = "purple"`))
	w.Run("validate", "-json").Fails("release[0]").Fails("valid_at").Fails("assume_tlp").Fails("min_confidence").Fails(`documents["a"]`)
}

func TestAccIndicatorFilesGivesRecords(t *testing.T) {
	t.Parallel()
	config := func(showTLP string) string {
		return `data "threatintel_indicator_files" "all" {
  sources         = ["rated.csv", "partner.txt"]
  documents       = { feed = "# TLP:GREEN\ncve-2021-44228  # First access\n" }
  min_confidence  = 50
  include_records = true
  show_tlp        = ` + showTLP + `
}
output "records" { value = data.threatintel_indicator_files.all.records }
output "held"    { value = [for h in data.threatintel_indicator_files.all.held_back : "${h.source}:${h.line} ${h.rule} ${h.value}"] }`
	}
	w := acctest.NewWorkspace(t, config("null"))
	w.Write("rated.csv", "indicator,description,confidence,valid_until\n"+
		"c2[.]example[.]net,Beacon,90,2999-01-01T00:00:00Z\nweak[.]example[.]net,Guess,10,\n")
	w.Write("partner.txt", "# TLP:RED\n10.9.8.7\n")
	w.Plan().Fails("values in feed", `show_tlp = "GREEN"`).Hides("44228", "10.9.8.7")

	w.Write("main.tf", config(`"GREEN"`))
	w.Apply().Succeeds().NoWarnings().Hides("10.9.8.7")
	w.ExpectOutputs(map[string]string{
		"records": `[{"confidence":90,"description":"Beacon","kind":"domain","line":2,"source":"rated.csv","tlp":null,"type":"URL",` +
			`"valid_until":"2999-01-01T00:00:00Z","value":"c2.example.net"},{"confidence":null,` +
			`"description":"First access","kind":"cve","line":2,` +
			`"source":"feed","tlp":"GREEN","type":"VUL","valid_until":null,"value":"CVE-2021-44228"}]`,
		"held": `["rated.csv:3 low_confidence weak.example.net","partner.txt:2 private (hidden: TLP:RED)"]`,
	})
}

func TestAccRecordsKeepAZeroRatingAndNameNoMarkedValue(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, `data "threatintel_indicator_files" "all" {
  documents = {
    a = "indicator,description,confidence,valid_until\n192.0.2.1,Moved on to 10.9.8.7,0,2999-01-01T02:00:00+02:00\n"
    b = "# TLP:RED\n10.9.8.7\n"
  }
  include_records = true
}
data "threatintel_indicator_files" "none" {
  sources         = []
  include_records = true
}
output "some" { value = [for r in data.threatintel_indicator_files.all.records : [r.description, r.confidence, r.valid_until]] }
output "none" { value = data.threatintel_indicator_files.none.records }`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"some": `[[null,0,"2999-01-01T00:00:00Z"]]`, "none": `[]`})
}
