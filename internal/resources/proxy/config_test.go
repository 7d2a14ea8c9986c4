package proxy_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

func TestAccConfigReportsAllMistakesAtOnceAndNoSecret(t *testing.T) {
	t.Parallel()
	acctest.NewWorkspace(t, `resource "threatintel_proxy_config" "test" {
		documents = { "gateway.yaml" = <<-YAML
			version: 23.10
			secrets: {obf_key: hunter2}
			polices: {}
			resource_servers:
			  - path: /app
			    servers: [{host: app, port: hunter2}]
			YAML
		}
		config = {
			version  = "24.03"
			identity = { oauth = [{ name = "api", introspection_endpoint = "$URL", client_secret = "hunter2", restrict = true }] }
			resource_servers = toset([{ path = "/app" }])
		}
	}`).Run("validate", "-json").Hides("hunter2").
		Fails("gateway.yaml, line 3: polices", `Did you mean "policies"?`).
		Fails("gateway.yaml, line 6: resource_servers[0].servers[0].port has the wrong type").
		Fails("config.version is 24.03, but gateway.yaml, line 1").
		Fails("config.identity.oauth[0].restrict", `Did you mean "restricted"?`).
		Fails("config.resource_servers[0].servers is required").
		Fails("config.resource_servers[0].path repeats the path of gateway.yaml, line 5")
}

func TestAccConfigShowsALineDiffAndNoSecret(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, `resource "threatintel_proxy_config" "test" {
		documents = { for name in fileset(".", "*.yaml") : name => file(name) }
		config    = { secrets = { obf_key = "hunter2", enc_key = null }, logging = { components = [], request_log = {} } }
	}
	output "env"   { value = threatintel_proxy_config.test.referenced_env }
	output "files" { value = threatintel_proxy_config.test.referenced_files }`)
	policies := string(samples.Read(t, "proxy-folders/demo-app-policies/demo-policies.yaml"))
	w.Write("basics.yaml", string(samples.Read(t, "proxy-folders/demo-app-policies/demo-basics.yaml")))
	w.Write("policies.yaml", policies)
	// Terraform's own debug log prints the stored value of any dynamic attribute, which no provider can prevent.
	w.Env["TF_LOG_PROVIDER"] = "TRACE"
	w.Apply().Succeeds().NoWarnings().Hides("hunter2")
	w.ExpectOutputs(map[string]string{
		"env": `["DEMOAPP_HOSTNAME","DEMOAPP_PORT","OIDC_CLIENT_ID","OIDC_DISCOVERY_ENDPOINT",` +
			`"S_DEMOAPP_BASIC_PW","S_OIDC_CLIENT_SECRET"]`,
		"files": `["env_files/demoapp.cert.pem","secret_files/iag.certkey.pem"]`,
	})
	w.Plan().Succeeds()

	w.Write("policies.yaml", strings.Replace(policies, `any groupIds = "admin"`, "anyuser", 1))
	plan := w.Run("plan", "-no-color").Succeeds().Hides("hunter2")
	if !acctest.Phrase(`- rule: any groupIds = "admin" + rule: anyuser`).MatchString(plan.Stdout) {
		t.Errorf("the plan does not show the rule:\n%s", plan.Stdout)
	}
	w.Apply("-destroy").Succeeds()
}

func TestAccConfigChecksUnknownValuesAtApply(t *testing.T) {
	t.Parallel()
	const config = `
	resource "terraform_data" "late" {
		input = { port = %d, server = { http2 = true }, text = "version: 24.12" }
	}
	locals { late = terraform_data.late.output }
	resource "threatintel_proxy_config" "test" {
		accept    = ["open_gateway"]
		documents = { late = local.late.text }
		config = {
			server           = local.late.server
			resource_servers = [{ path = "/app", servers = [{ host = "app", port = local.late.port }] }]
		}
	}
	output "redacted" { value = threatintel_proxy_config.test.redacted_yaml }`

	w := acctest.NewWorkspace(t, fmt.Sprintf(config, 70000))
	w.Plan("-out=saved").Exits(2).NoWarnings()
	w.Apply("saved").Fails("config.resource_servers[0].servers[0].port is out of range")

	w.Write("main.tf", fmt.Sprintf(config, 8080))
	w.Apply().Succeeds().NoWarnings()
	if got := w.Output("redacted"); !acctest.Phrase("24.12", "http2: true", "port: 8080").MatchString(got) {
		t.Errorf("redacted_yaml is %s", got)
	}
}

func TestAccEphemeralConfigStoresNothing(t *testing.T) {
	acctest.Require(t, acctest.EphemeralResources)
	t.Parallel()
	w := acctest.NewWorkspace(t, `
	variable "key" { ephemeral = true }
	ephemeral "threatintel_proxy_config" "test" {
		config = { version = "24.12", secrets = { obf_key = var.key } }
	}
	resource "terraform_data" "delivery" {
		lifecycle {
			precondition {
				condition     = jsondecode(ephemeral.threatintel_proxy_config.test.json).secrets.obf_key == var.key
				error_message = "The document lacks the key."
			}
		}
	}`)
	w.Env["TF_VAR_key"] = "hunter2"
	w.Apply().Succeeds().NoWarnings().Hides("hunter2")
	if strings.Contains(w.Read("terraform.tfstate"), "hunter2") {
		t.Error("the state holds the key")
	}
}
