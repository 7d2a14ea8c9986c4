package proxy_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

const testedGateway = `
resource "terraform_data" "late" { input = "app" }
resource "threatintel_proxy_config" "test" {
	config_version = "26.06"
	strict         = true
	documents = {
		"policies.yaml" = <<-YAML
			policies:
			  authorization:
			    - {name: public, paths: [/app/static/*], rule: anyuser, action: permit}
			    - {name: admins, paths: [/app/admin*], rule: any groups = "admin", action: permit}
			    - {name: closed, paths: ["*"], rule: anyuser, action: deny}
			YAML
		"servers.yaml" = yamlencode({ resource_servers = [{ path = "/app", servers = [{ host = terraform_data.late.output }] }] })
	}
	config = { identity = { oauth = [{ name = "api", introspection_endpoint = "$URL" }] } }

	expect {
		path     = "/app/admin"
		user     = { groups = ["staff"] }
		decision = "deny"
	}
	dynamic "expect" {
		for_each = toset([terraform_data.late.output])
		content {
			path     = "/${expect.key}/static/a.css"
			decision = "permit"
		}
	}
}`

func TestAccAccessIsKnownWhileAHostIsNot(t *testing.T) {
	t.Parallel()
	const gateway = "threatintel_proxy_config.test"
	acctest.Steps(t, resource.TestStep{
		Config: testedGateway,
		ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
			plancheck.ExpectUnknownValue(gateway, tfjsonpath.New("redacted_yaml")),
			plancheck.ExpectKnownValue(gateway, tfjsonpath.New("public_paths"), texts("/app/static/*")),
			plancheck.ExpectKnownValue(gateway, tfjsonpath.New("access").AtMapKey("/app/admin*"),
				knownvalue.StringExact(`users with any groups = "admin"; nobody else`)),
		}},
	}, resource.TestStep{
		Config:      strings.Replace(testedGateway, `any groups = "admin"`, "anyauth", 1),
		ExpectError: acctest.Phrase("expect[0] fails", "GET /app/admin is permit", `"admins"`, "policies.yaml, line 4"),
	}, resource.TestStep{Config: testedGateway})
}

func TestAccAMalformedExpectationFailsValidation(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, strings.NewReplacer(`"/app/admin"`, `"app/admin"`, `"deny"`, `"refuse"`).
		Replace(strings.Split(testedGateway, `dynamic "expect"`)[0])+"}")
	w.Run("validate", "-json").Fails("expect[0].path is not the path of a request", `"app/admin"`).
		Fails("expect[0].decision is not an allowed value")
}
