package functions_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

func TestAccProxyPreviews(t *testing.T) {
	acctest.Require(t, acctest.Functions)
	w := acctest.NewWorkspace(t, `
	resource "terraform_data" "late" { input = "-b" }
	output "kept" {
		value = [
			provider::threatintel::credential_attributes(["+https://*/role", "+e?ail", "-*"],
				["sub", "https://example.com/a/role", "email"]),
			provider::threatintel::credential_attributes([], ["b", "a"]),
			provider::threatintel::credential_attributes(["-*"], ["a"]),
			provider::threatintel::credential_attributes([terraform_data.late.output], ["b", "a"]),
		]
	}
	output "principals" {
		value = [
			provider::threatintel::mapped_identity("{iss}/{sub}",
				jsondecode("{\"iss\": \"{sub}\", \"sub\": 123456789012345678901, \"aud\": [\"x\"]}")),
			provider::threatintel::mapped_identity("{sub}", tomap({ sub = "1042" })),
			provider::threatintel::mapped_identity("{ok}{late}", { ok = true, late = terraform_data.late.output }),
		]
	}`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{
		"kept":       `[["https://example.com/a/role","email"],["b","a"],[],["a"]]`,
		"principals": `["{sub}/123456789012345678901","1042","true-b"]`,
	})

	w.Write("main.tf", `
	output "a" { value = provider::threatintel::credential_attributes(["+a", "b"], []) }
	output "b" { value = provider::threatintel::credential_attributes([], ["a", null]) }
	output "c" { value = provider::threatintel::mapped_identity("{sub", {}) }
	output "d" { value = provider::threatintel::mapped_identity("{email}", { sub = "1" }) }
	output "e" { value = provider::threatintel::mapped_identity("{upn}", { upn = null }) }
	output "f" { value = provider::threatintel::mapped_identity("{aud}", { aud = ["x"] }) }
	output "g" { value = provider::threatintel::mapped_identity("{sub}", "text") }
	output "h" { value = provider::threatintel::mapped_identity("$FORMAT", { sub = "1" }) }`)
	w.Plan().Fails("rules[1] is not a rule").Fails("names[1] is null").Fails("do not pair up").
		Fails(`"email"`, "missing").Fails(`"upn"`,
		"missing").Fails(`"aud" is a list`).Fails("must be an object or a map").Fails("only the proxy can resolve")
}
