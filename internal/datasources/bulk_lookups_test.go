package datasources_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccBulkLookups(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	expectResults(t, s.Config(`
		data "threatintel_ip_reports" "blocks" { ips = ["203.0.113.9/30", "203.0.113.10/32", "2001:DB8::/127", "255.255.255.254/31"] }
		data "threatintel_url_reports" "some" { urls = ["hxxp://C2.example[.]net/gate.php", "unknown.example"] }
		data "threatintel_malware_reports" "some" {
		  hashes = ["0123456789ABCDEF0123456789ABCDEF", "ffffffffffffffffffffffffffffffff"]
		}
		data "threatintel_app_profiles" "some" { names = ["Example Drive", "nothing"] }
		data "threatintel_malware_reports" "none" { hashes = [] }
		data "threatintel_ip_report" "spelled" {
		  ip = "203.0.113.8"
		  lifecycle {
		    precondition {
		      condition = alltrue([
		        data.threatintel_url_reports.some.reports["hxxp://C2.example[.]net/gate.php"].score == 10,
		        data.threatintel_ip_reports.blocks.reports["203.0.113.10/32"] == data.threatintel_ip_reports.blocks.reports["203.0.113.10"],
		      ])
		      error_message = "An entry is named as its value was given."
		    }
		  }
		}`), results{
		"ip_reports.blocks": {"reports.#": `9`, "max_score": `10`, "reports.2001:db8::1.found": `false`},
		"url_reports.some":  {"reports.#": `2`, "max_score": `10`},
		"malware_reports.some": {
			"reports.0123456789ABCDEF0123456789ABCDEF.risk": `"high"`, "reports.0123456789ABCDEF0123456789ABCDEF.detection_coverage": `46`,
			"reports.ffffffffffffffffffffffffffffffff": `{"found":false,"risk":null,"type":null,"families":[],"detection_coverage":null}`,
		},
		"app_profiles.some":    {"profiles.Example Drive.score": `4.5`, "profiles.nothing.found": `false`, "max_score": `4.5`},
		"malware_reports.none": {"reports": `{}`},
	})
}

func TestAccBulkLookupsSpendNothingInVain(t *testing.T) {
	t.Parallel()
	s := acctest.Start(t, sandbox.Options{})
	w := s.Workspace(`
		data "threatintel_ip_reports" "wide" { ips = ["192.0.2.0/24", "198.18.0.0/23", "2001:db8::/64"] }
		data "threatintel_malware_reports" "bad" { hashes = ["abc"] }
		data "threatintel_url_reports" "bad" { urls = [""] }`)
	w.Plan().Fails("ips[1]", "more than 256", "/24 or narrower").Fails("ips[2]", "/120 or narrower").Fails("hashes[0]").Fails("urls[0]")

	w.Write("main.tf", s.Config(`data "threatintel_malware_reports" "many" { hashes = [for i in range(20) : md5(i)] }`, "max_records = 19"))
	w.Plan().Fails("max_records", "20 more")
	if got := len(s.Requests()); got != 0 {
		t.Errorf("%d requests, want none", got)
	}
}
