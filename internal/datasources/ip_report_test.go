package datasources_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccIPReportRecordings(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Replay(map[string]string{
		"/api/ipr/1.2.3.4":                      "responses/ip-report-2016.json",
		"/api/ipr/1.1.1.1":                      "responses/ip-report-history.json",
		"/api/ipr/2001:db8:85a3::8a2e:370:7334": "responses/ip-report-ipv6-sparse.json",
	})
	acctest.Steps(t, resource.TestStep{
		Config: s.Config(`
			data "threatintel_ip_report" "full" { ip = "1.2.3.4" }
			data "threatintel_ip_report" "history" { ip = "1.1.1.1" }
			data "threatintel_ip_report" "sparse" {
			  ip = "2001:0DB8:85A3:0:0:8A2E:0370:7334"
			  lifecycle {
			    postcondition {
			      condition     = !(self.score > 6.9) && !(self.score < 6.9)
			      error_message = "A score must compare as its decimal digits do."
			    }
			  }
			}`),
		ConfigStateChecks: []statecheck.StateCheck{
			acctest.Expect("data.threatintel_ip_report.full", acctest.Values{
				"found": `true`, "score": `7.1`, "country_code": `"AU"`, "country": `"Australia"`, "history": `[]`, "tags": `[]`,
				"categories":       `{"Anonymization Services":57,"Malware":71,"Botnet Command and Control Server":71}`,
				"subnets.0.subnet": `"1.2.3.0/24"`, "subnets.0.created": `"2012-03-22T07:26:00Z"`, "subnets.0.categories": `{}`,
			}),
			acctest.Expect("data.threatintel_ip_report.history", acctest.Values{
				"history.#": `3`, "history.1.categories": `{"Dynamic IPs":100}`, "subnets.1.country_code": `null`,
				"subnets.0.asns": `{"8359":{"company":"MTS, RU","cidr":14,"removed":null}}`,
			}),
			acctest.Expect("data.threatintel_ip_report.sparse", acctest.Values{
				"ip": `"2001:0DB8:85A3:0:0:8A2E:0370:7334"`, "canonical_ip": `"2001:db8:85a3::8a2e:370:7334"`,
				"score": `6.9`, "country_code": `null`, "reason": `null`, "subnets": `[]`, "category_descriptions": `{}`,
			}),
		},
	})
}

func TestAccIPReportNotationsCostOneRequest(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(`
		data "threatintel_ip_report" "each" {
		  for_each = toset(["203.0.113.10", "3405803786", "0xCB00710A", "0xcb.0x00.0x71.0x0a", "0313.0.0161.012", "031300070412",
		    "::ffff:203.0.113.10", "::FFFF:cb00:710a", "0x00000000000000000000ffffcb00710a"])
		  ip = each.key
		}
		output "seen" { value = distinct([for r in data.threatintel_ip_report.each : "${r.canonical_ip} ${r.score}"]) }`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"seen": `["203.0.113.10 10"]`})
	if got := len(s.Requests()); got != 1 {
		t.Errorf("%d requests, want 1", got)
	}
}

func TestAccLookupsWithAndWithoutData(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	acctest.Steps(t, resource.TestStep{
		Config: s.Config(`
			data "threatintel_ip_report" "none" { ip = "192.0.2.254" }
			data "threatintel_ip_reports" "some" { ips = ["198.51.100.23", "0xC6336417", "192.0.2.254", "192.0.2.10"] }
			data "threatintel_ip_reports" "empty" { ips = [] }
			data "threatintel_asn_networks" "known" { asn = "as64500" }
			data "threatintel_asn_networks" "none" { asn = 65551 }`),
		ConfigStateChecks: []statecheck.StateCheck{
			acctest.Expect("data.threatintel_ip_report.none", acctest.Values{
				"found": `false`, "score": `null`, "categories": `{}`, "subnets": `[]`, "canonical_ip": `"192.0.2.254"`,
			}),
			acctest.Expect("data.threatintel_ip_reports.some", acctest.Values{
				"max_score": `7.1`, "reports.#": `4`, "reports.0xC6336417.score": `7.1`,
			}),
			acctest.Expect("data.threatintel_ip_reports.empty", acctest.Values{"max_score": `null`, "reports": `{}`}),
			acctest.Expect("data.threatintel_asn_networks.known", acctest.Values{
				"found": `true`, "asn": `"as64500"`, "networks": `["192.0.2.0/24","2001:db8:100::/48"]`,
				"ipv4_networks": `["192.0.2.0/24"]`, "ipv6_networks": `["2001:db8:100::/48"]`,
			}),
			acctest.Expect("data.threatintel_asn_networks.none", acctest.Values{"found": `false`, "networks": `[]`}),
		},
	})
}

func TestAccBadLookupArgumentsSendNothing(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	s.Workspace(`
		data "threatintel_ip_report" "a" { ip = "192.0.2.300" }
		data "threatintel_ip_reports" "b" { ips = ["192.0.2.1", "../version", null] }
		data "threatintel_asn_networks" "c" { asn = "AS4294967296" }
		data "threatintel_malware" "d" { hash = "abc" }
		data "threatintel_app_profile" "e" { name = ".." }`).Plan().
		Fails("Invalid value for ip", "192.0.2.300").Fails("ips[1]").Fails("ips[2]", "null").
		Fails("Invalid value for asn").Fails("Invalid value for hash").Fails("Invalid value for name")
	if got := len(s.Requests()); got != 0 {
		t.Errorf("%d requests, want none", got)
	}
}

const manyLookups = `data "threatintel_ip_reports" "many" { ips = [for i in range(%d) : cidrhost("198.18.0.0/15", i)] }
	output "found" { value = length([for r in data.threatintel_ip_reports.many.reports : r if r.found]) }`

func TestAccIPReportsStayWithinConcurrency(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{GenerateIPReports: true})
	w := s.Workspace(s.Config(fmt.Sprintf(manyLookups, 300), "max_concurrency = 4"))
	w.Apply().Succeeds()
	if found, requests := w.Output("found"), len(s.Requests()); found != "300" || requests != 300 {
		t.Errorf("found %s in %d requests, want 300 in 300", found, requests)
	}
	if s.PeakConcurrency() > 4 || s.Connections() > 4 {
		t.Errorf("%d requests at once over %d connections, want at most 4", s.PeakConcurrency(), s.Connections())
	}
}

func TestAccIPReportsGuardTheQuota(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{GenerateIPReports: true})
	w := s.Workspace(s.Config(fmt.Sprintf(manyLookups, 300), "max_records = 299"))
	w.Plan().Fails("max_records", "300 more")
	if got := len(s.Requests()); got != 0 {
		t.Errorf("%d requests for a read that cannot fit", got)
	}

	s.FailAll(http.MethodGet, "", sandbox.Fault{Status: http.StatusPaymentRequired})
	w.Write("main.tf", s.Config(fmt.Sprintf(manyLookups, 300), "max_concurrency = 4"))
	w.Plan().Fails("Quota spent")
	if got := len(s.Requests()); got > 4 {
		t.Errorf("%d requests, want only the 4 that were under way at the 402", got)
	}
}
