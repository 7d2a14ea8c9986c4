package functions_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

func TestAccNormalizeIP(t *testing.T) {
	t.Parallel()
	acctest.Require(t, acctest.Functions)
	w := acctest.NewWorkspace(t, `
output "canonical" {
  value = distinct([
    for ip in [
      "192.0.2.1", 3221225985, "030000001001", "0xC0000201", "0300.0000.0002.0001", "0xc0.0x00.0x02.0x01", "192[.]0.2.1/32",
      "::ffff:192.0.2.1", "0x00000000000000000000ffffc0000201", "2001:0DB8:0:0:0:0:0:1", "0x20010db8000000000000000000000001",
    ] : provider::threatintel::normalize_ip(ip)
  ])
}`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{"canonical": `["192.0.2.1","2001:db8::1"]`})

	w.Write("main.tf", `
output "padded" { value = provider::threatintel::normalize_ip("192.0.2.010") }
output "block" { value = provider::threatintel::normalize_ip("192.0.2.0/24") }`)
	w.Plan().Fails(`"text"`, "192.0.2.10 in decimal and 192.0.2.8 in octal").Fails("CIDR block")
}
