package datasources_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/samples"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccVulnerabilitiesRecorded(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	recordings := map[string]string{}
	for path, name := range map[string]string{
		"": "recent", "/fulltext": "fulltext", "/msid/MS15-065": "msid", "/search/BID-67054": "search-cvss2",
	} {
		recordings["/api/vulnerabilities"+path] = string(samples.Read(t, "responses/vulnerabilities-"+name+".json"))
	}
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if skip := r.Query.Get("skip"); skip != "" && skip != "0" {
			return &sandbox.Fault{Body: "[]"}
		}
		return &sandbox.Fault{Body: recordings[r.Path]}
	})
	expectResults(t, s.Config(`
		data "threatintel_vulnerabilities" "newest" {}
		data "threatintel_vulnerabilities" "text" { query = "wolfSSL" }
		data "threatintel_vulnerabilities" "code" { code = "bid-67054" }
		data "threatintel_vulnerabilities" "bulletin" { bulletin = "ms15-065" }
		data "threatintel_vulnerabilities" "later" {
		  bulletin = "MS15-065"
		  from     = "2016-01-01"
		}`), results{
		"vulnerabilities.newest": {
			"vulnerabilities.0.stdcode": `[]`, "vulnerabilities.0.signatures.0.coverage_date": `"2008-11-11T00:00:00Z"`,
			"vulnerabilities.0.platforms_dependent": `["WordPress WordPress"]`,
		},
		"vulnerabilities.text": {
			"vulnerabilities.#": `1`, "truncated": `false`, "vulnerabilities.0.xfdbid": `161573`, "vulnerabilities.0.risk_level": `9.8`,
			"vulnerabilities.0.references.1.link_name": `"wolfssl GIT Repository"`,
		},
		"vulnerabilities.code": {"vulnerabilities.0.cvss.version": `"2.0"`, "vulnerabilities.0.stdcode.2": `"CVE-2014-2601"`},
		"vulnerabilities.bulletin": {
			"vulnerabilities.1.reference": `"MS15065"`, "vulnerabilities.1.temporal_score": `null`, "vulnerabilities.1.references": `[]`,
		},
		"vulnerabilities.later": {"found": `false`, "vulnerabilities": `[]`},
	})
}

func TestAccSearchesURLsAndCommunity(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Query.Get("q") == "empty" {
			return &sandbox.Fault{Body: "[]"}
		}
		return nil
	})
	expectResults(t, s.Config(`
		data "threatintel_vulnerabilities" "newest" { limit = 2 }
		data "threatintel_vulnerabilities" "one" { xfdbid = 900001 }
		data "threatintel_vulnerabilities" "odd" { code = "VU#1/2?x" }
		data "threatintel_vulnerabilities" "none" { query = "a&q=widget" }
		data "threatintel_signatures" "one" { id = "HTTP_Example_Server_Exec" }
		data "threatintel_signatures" "update" { xpu = "99.010" }
		data "threatintel_signatures" "text" { query = "examplebot" }
		data "threatintel_signatures" "none" { id = "../user/profile" }
		data "threatintel_url_malware" "bad" { url = "hxxp://c2.example[.]net/a?b#c" }
		data "threatintel_url_malware" "none" { url = "www.example.com" }
		data "threatintel_url_history" "bad" { url = "c2.example.net" }
		data "threatintel_url_feed" "all" {
		  category   = "phishing urls"
		  descending = false
		  limit      = 300
		}
		data "threatintel_stix_export" "full" {
		  object       = "203.0.113.10"
		  type         = "ip"
		  full_report  = true
		  stix_version = "2.1"
		}
		data "threatintel_stix_export" "none" {
		  object = "a.example/b"
		  type   = "url"
		}
		data "threatintel_tags" "some" { query = "bot" }
		data "threatintel_tags" "none" { query = "nothing" }
		data "threatintel_tags" "empty" { query = "empty" }
		data "threatintel_extensions" "all" {}
		data "threatintel_extensions" "one" { id = "`+sandbox.ExtensionID+`" }
		data "threatintel_extensions" "none" { brand = "a/b" }
		data "threatintel_user" "me" {}`), results{
		"vulnerabilities.newest": {"vulnerabilities.#": `2`, "truncated": `true`, "vulnerabilities.1.xfdbid": `800000`},
		"vulnerabilities.one":    {"found": `true`, "vulnerabilities.0.stdcode": `["CVE-2099-0001"]`},
		"vulnerabilities.none":   {"found": `false`, "vulnerabilities": `[]`, "truncated": `false`},
		"signatures.one": {
			"signatures.0.pamid": `"2990001"`, "signatures.0.priority": `3`, "signatures.0.covers.rows.0.risk_level": `9.8`,
			"signatures.0.protects_against.xfdbid": `900001`, "signatures.0.products_containing.0.version": `"XPU 99.010"`,
		},
		"signatures.update": {"signatures.#": `2`},
		"signatures.text":   {"signatures.#": `1`, "signatures.0.priority": `null`, "signatures.0.covers.rows": `[]`},
		"signatures.none":   {"found": `false`, "signatures": `[]`},
		"url_malware.bad":   {"found": `true`, "malware.0.ip": `"203.0.113.10"`},
		"url_malware.none":  {"found": `false`, "malware": `[]`, "sighting_count": `null`},
		"url_history.bad":   {"history.0.categories": `["` + sandbox.Botnet + `"]`, "history.1.categories": `[]`, "history.1.score": `1`},
		"url_feed.all":      {"rows.#": `250`, "truncated": `false`, "rows.0.url": `"login-249.example.org/account"`},
		"stix_export.full":  {"indicators.urls": `["` + sandbox.BotnetURL + `"]`, "tlp": `null`},
		"stix_export.none":  {"found": `false`, "content": `null`, "indicators.ips": `[]`},
		"tags.some":         {"json": `"[\"botnet\",\"examplebot\"]"`},
		"tags.none":         {"found": `false`, "json": `null`},
		"tags.empty":        {"found": `false`, "json": `"[]"`},
		"extensions.all":    {"extensions.#": `2`, "extensions.1.name": `"Example Playbooks"`},
		"extensions.one":    {"extensions.#": `1`, "extensions.0.downloads": `1200`, "extensions.0.versions.#": `1`},
		"extensions.none":   {"found": `false`, "extensions": `[]`},
		"user.me":           {"number_of_comments": `2`, "number_of_groups": `null`},
	})
	expectRawPaths(t, s, "/api/vulnerabilities/search/VU%231%2F2%3FX", "/api/signatures/..%2Fuser%2Fprofile",
		"/api/signatures/xpu/XPU%2099.010", "/api/url/malware/http:%2F%2Fc2.example.net%2Fa%3Fb%23c", "/api/hub/extensions/brand/a%2Fb",
		"/api/stix/v2/export/2.1/203.0.113.10/ip/true", "/api/stix/v2/export/a.example%2Fb/url/false")
}

func TestAccReportsByIDNameNoUser(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(`
		data "threatintel_reports" "all" { type = "threatgroup" }
		data "threatintel_report" "it" {
		  for_each = { known = data.threatintel_reports.all.reports[0].report_id, unknown = "none" }
		  id       = each.value
		  type     = "threatgroup"
		  show_tlp = "GREEN"
		}
		data "threatintel_user" "me" {}
		data "threatintel_url_history" "bad" { url = "c2.example.net" }
		data "threatintel_url_feed" "typo" { category = "Fishing URLs" }
		output "reports" { value = [for r in data.threatintel_report.it : [r.found, r.name, r.tlp, r.indicators.ips]] }
		output "history" { value = data.threatintel_url_history.bad.history[0].categories }`)
	for _, older := range []bool{false, true} {
		s.SetQuirks(sandbox.Quirks{OlderReportPaths: older, URLHistoryAsCategories: older})
		w.Apply().Succeeds().Warns("Fishing URLs", "Phishing URLs")
		w.ExpectOutputs(map[string]string{
			"reports": `[[true,"Example Group profile","GREEN",["203.0.113.10"]],[false,null,null,[]]]`,
			"history": `["` + sandbox.Botnet + `"]`,
		})
		if strings.Contains(w.Read("terraform.tfstate"), sandbox.UserName) {
			t.Error("the state names the user")
		}
	}
}

func TestAccSearchArgumentsAreCheckedAtValidate(t *testing.T) {
	t.Parallel()
	acctest.NewWorkspace(t, `
		data "threatintel_vulnerabilities" "a" {
		  query = "a"
		  code  = "b"
		}
		data "threatintel_vulnerabilities" "b" { xfdbid = 0 }
		data "threatintel_signatures" "c" {}
		data "threatintel_signatures" "d" { xpu = ".." }
		data "threatintel_url_feed" "e" { category = " " }
		data "threatintel_report" "f" {
		  id   = "a"
		  type = "novel"
		}
		data "threatintel_extensions" "g" {
		  id    = "a"
		  brand = "b"
		}
		data "threatintel_taxii2_objects" "h" {
		  root          = "https://taxii.example/api"
		  collection_id = ""
		  added_after   = "today"
		  types         = ["indicator,url"]
		}
		data "threatintel_adaptive_risk_events" "i" { group_by = ["application"] }
		data "threatintel_adaptive_risk_events" "j" { group_by = ["city", "username"] }`).Run("validate", "-json").
		Fails("only one of query, code").Fails("for xfdbid").Fails("Give one of id, query, xpu").Fails("for xpu").Fails("for category").
		Fails("for type", "threatgroup").Fails("only one of id, brand").Fails("for root").Fails("for collection_id").
		Fails("for added_after").
		Fails("for types[0]").Fails("for group_by[0]", "application_name").Fails("include_identities = true")
}
