package functions_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

func TestAccSTIXBundle(t *testing.T) {
	t.Parallel()
	acctest.Require(t, acctest.Functions)
	w := acctest.NewWorkspace(t, `
locals {
  some  = { ips = toset(["192.0.2[.]1"]), urls = ["A.example", "http://a.example/a-b"], vulnerabilities = null }
  text  = provider::threatintel::stix_bundle(local.some, "2026-01-31", "tlp:clear")
  again = provider::threatintel::stix_bundle(provider::threatintel::parse_indicators(local.text), "2026-01-31T01:00:00+01:00", "CLEAR")
}
output "read" { value = provider::threatintel::parse_indicators(local.text) }
output "same" { value = local.text == local.again }
output "mark" { value = jsondecode(local.text).objects[0].name }
output "none" { value = keys(jsondecode(provider::threatintel::stix_bundle({}, "2026-01-31", null))) }`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{
		"read": `{"ips":["192.0.2.1"],"malware_hashes":[],"urls":["a.example","http://a.example/a-b"],"vulnerabilities":[]}`,
		"same": `true`, "mark": `"TLP:CLEAR"`, "none": `["id","type"]`,
	})

	w.Write("main.tf", `
output "a" { value = provider::threatintel::stix_bundle({ domains = [] }, "2026-01-31", null) }
output "b" { value = provider::threatintel::stix_bundle({ ips = ["192.0.2.1", "192.0.2.300"] }, "2026-01-31", null) }
output "c" { value = provider::threatintel::stix_bundle({ ips = "192.0.2.1" }, "2026-01-31", null) }
output "d" { value = provider::threatintel::stix_bundle({ urls = ["ftp://me:pw@a.example/"] }, "2026-01-31", null) }
output "e" { value = provider::threatintel::stix_bundle({ urls = [null] }, "2026-01-31", null) }
output "f" { value = provider::threatintel::stix_bundle(["192.0.2.1"], "2026-01-31", null) }
output "g" { value = provider::threatintel::stix_bundle({}, "yesterday", null) }
output "i" { value = provider::threatintel::parse_indicators(provider::threatintel::stix_bundle({}, "2026-01-31", "RED")) }
output "h" { value = provider::threatintel::stix_bundle({}, "2026-01-31", "PURPLE") }`)
	w.Plan().Fails(`"domains" is not one of the lists`).Fails(`ips[1]: "192.0.2.300"`).Fails("ips must be a list").
		Fails("urls[0]: the URL holds a password").Fails("urls[0]: a null").Fails("give an object").
		Fails(`"created"`, "is not a time").Fails(`"tlp"`, "is not a TLP marking").Fails("marked TLP:RED", "threatintel_indicator_files")
}
