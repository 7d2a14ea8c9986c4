package proxy_test

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

const (
	address   = "threatintel_proxy_identity.test"
	discovery = "https://id.example.com/.well-known/openid-configuration"
)

func planned(name string, want knownvalue.Check) plancheck.PlanCheck {
	return plancheck.ExpectKnownValue(address, tfjsonpath.New(name), want)
}

func texts(want ...string) knownvalue.Check {
	checks := []knownvalue.Check{}
	for _, text := range want {
		checks = append(checks, knownvalue.StringExact(text))
	}
	return knownvalue.ListExact(checks)
}

func TestAccResultsAreKnownAtPlan(t *testing.T) {
	const document = `version: "23.10"
identity:
  oauth:
    - name: "no"
      introspection_endpoint: https://id.example.com/introspect
      client_secret: secret:gateway/token
      ssl:
        certificate:
          - "@ca.pem"
  oidc:
    discovery_endpoint: $DISCOVERY
    client_id: "012"
    client_secret: $CLIENT_SECRET
    redirect_uri_host: app.example.com:8443
`
	digest := sha256.Sum256([]byte(document))
	acctest.Steps(t, resource.TestStep{
		Config: `resource "threatintel_proxy_identity" "test" {
			config_version = "23.10"
			redirect_path  = "/pkmsoidc"
			oauth = [{
				name = "no", introspection_endpoint = "https://id.example.com/introspect"
				client_secret_ref = "secret:gateway/token", ssl = { certificate = ["@ca.pem"] }
			}]
			oidc = {
				discovery_endpoint = "$DISCOVERY", client_id = "012", client_secret_ref = "$CLIENT_SECRET"
				redirect_uri_host = "app.example.com:8443"
			}
		}`,
		ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
			planned("yaml", knownvalue.StringExact(document)),
			planned("redacted_yaml", knownvalue.StringExact(document)),
			planned("json", knownvalue.StringRegexp(acctest.Phrase(`"version": "23.10"`, `"client_id": "012"`))),
			planned("sha256", knownvalue.StringExact(hex.EncodeToString(digest[:]))),
			planned("revision", knownvalue.NotNull()),
			planned("redirect_uri", knownvalue.StringExact("https://app.example.com:8443/pkmsoidc")),
			planned("referenced_env", texts("CLIENT_SECRET", "DISCOVERY")),
			planned("referenced_files", texts("ca.pem")),
			planned("referenced_secrets", texts("gateway/token")),
			plancheck.ExpectSensitiveValue(address, tfjsonpath.New("yaml")),
			plancheck.ExpectSensitiveValue(address, tfjsonpath.New("json")),
		}},
	}, resource.TestStep{
		Config: `resource "threatintel_proxy_identity" "test" {
			oauth = [{ name = "api", introspection_endpoint = "https://id.example.com/introspect" }]
		}`,
		ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
			plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate),
			planned("redirect_uri", knownvalue.Null()),
			planned("referenced_env", texts()),
		}},
	})
}

func TestAccAllMistakesAtOnce(t *testing.T) {
	w := acctest.NewWorkspace(t, `resource "threatintel_proxy_identity" "test" {
		config_version = 23.10
		base_yaml      = "server: {}\npassword: *hunter2\n"
		oauth = [
			{ name = "api", introspection_endpoint = "https://id.example.com/i" },
			{
				name        = "api"
				auth_method = "post"
				attributes  = ["+sub", "email"]
				proxy       = "socks5://me:hunter2@proxy.example.com:1080"
			},
		]
		oidc = { discovery_endpoint = "id.example.com", client_id = "portal" }
	}`)
	w.Run("validate", "-json").
		Fails("config_version is not of the form YY.MM", `"23.10"`).
		Fails("base_yaml cannot be read").
		Fails("oauth[1].name repeats the name of oauth[0]").
		Fails("oauth[1].introspection_endpoint is required").
		Fails("oauth[1].auth_method is not an allowed value").
		Fails("oauth[1].attributes[1] is not a rule").
		Fails("oauth[1].proxy is not an http or https URL").
		Fails("oidc.discovery_endpoint is not a fully qualified URL").
		Fails("oidc.client_secret is required").
		Hides("hunter2")
}

func TestAccTerraformPrintsNoSecretFromTheSource(t *testing.T) {
	acctest.NewWorkspace(t, `resource "threatintel_proxy_identity" "test" {
		base_yaml = <<-YAML
			password: hunter2
			resource_servers: [{identity: {oauth: other}}]
		YAML
		oauth = [{
			name          = "api"
			client_secret = "hunter2\n"
			auth_method   = "post"
			ssl           = { certificate = ["-----BEGIN PRIVATE KEY-----\nhunter2"] }
		}]
	}`).Run("validate", "-json").Hides("hunter2").
		Fails("base_yaml, line 2", `names the undefined endpoint "other"`).
		Fails("oauth[0].introspection_endpoint is required").
		Fails("oauth[0].client_secret holds a control character").
		Fails("oauth[0].auth_method is not an allowed value").
		Fails("oauth[0].ssl.certificate[0] holds a private key")
}

func TestAccUnknownValues(t *testing.T) {
	const config = `
	resource "terraform_data" "late" {
		input = {
			text      = %q
			rules     = ["-exp"]
			endpoint  = { name = "whole", introspection_endpoint = "https://id.example.com/i" }
			endpoints = [{ name = "listed", introspection_endpoint = "https://id.example.com/i" }]
			ssl       = { certificate = ["@ca.pem"] }
			base      = "version: 24.03\n"
		}
	}
	locals { late = terraform_data.late.output }
	resource "threatintel_proxy_identity" "test" {
		base_yaml = local.late.base
		oauth = [local.late.endpoint, {
			name = "parts", introspection_endpoint = %q
			attributes = [local.late.text], ssl = local.late.ssl
		}]
		oidc = { discovery_endpoint = "$D", client_id = "c", client_secret = local.late.text, id_token_attrs = local.late.rules }
	}
	resource "threatintel_proxy_identity" "list" {
		config_version = "24.03"
		oauth          = local.late.endpoints
	}
	output "redacted" { value = threatintel_proxy_identity.test.redacted_yaml }`

	w := acctest.NewWorkspace(t, fmt.Sprintf(config, "-iat", "not a URL"))
	w.Plan().Fails("oauth[1].introspection_endpoint is not a fully qualified URL")

	w.Write("main.tf", fmt.Sprintf(config, "-iat", "https://id.example.com/i"))
	w.Apply().Succeeds().NoWarnings()
	if got := w.Output("redacted"); !acctest.Phrase("24.03", "whole", "+*", "ca.pem", "-iat", "(sensitive)", "-exp").MatchString(got) {
		t.Errorf("redacted_yaml is %s", got)
	}
	w.Plan().Succeeds()

	w.Write("main.tf", fmt.Sprintf(config, "no-sign", "https://id.example.com/i"))
	w.Plan("-out=saved").Exits(2)
	w.Apply("saved").Fails("oauth[1].attributes[0] is not a rule")
}

func TestAccPlanShowsALineDiffAndNoSecret(t *testing.T) {
	const config = `resource "threatintel_proxy_identity" "test" {
		base_yaml = "version: 24.12\nsecrets:\n  obf_key: base-%[1]s\n"
		oauth = [{
			name = "api", introspection_endpoint = "https://id.example.com/i", token_type_hint = %[2]q
			client_secret = "client-%[1]s", proxy = sensitive("http://me:url-%[1]s@proxy.example.com:3128")
			headers = [{ name = "X-Key", source = "text", value = "header-%[1]s" }]
		}]
	}`
	w := acctest.NewWorkspace(t, fmt.Sprintf(config, "hunter2", "access_token"))
	w.Env["TF_LOG"] = "TRACE"
	w.Run("apply", "-auto-approve", "-no-color").Succeeds().Hides("hunter2")
	w.Plan().Succeeds().Warns("oauth[0].proxy holds credentials")

	w.Write("main.tf", fmt.Sprintf(config, "hunter3", "refresh_token"))
	plan := w.Run("plan", "-no-color").Succeeds().Hides("hunter2", "hunter3")
	for _, line := range []string{
		`~ token_type_hint = "access_token" -> "refresh_token"`,
		"- token_type_hint: access_token + token_type_hint: refresh_token",
	} {
		if !acctest.Phrase(line).MatchString(plan.Stdout) {
			t.Errorf("the plan lacks %q:\n%s", line, plan.Stdout)
		}
	}
}

func TestAccEachWarningShowsAndChangesNothing(t *testing.T) {
	w := acctest.NewWorkspace(t, `
	resource "threatintel_proxy_identity" "test" {
		oauth = [
			{
				name = "a", introspection_endpoint = "http://id.example.com/i"
				client_secret = "$hunter2"
			},
			{ name = "b", introspection_endpoint = "http://id.example.com/i" },
		]
	}`)
	applied := w.Run("apply", "-auto-approve", "-no-color").Succeeds().Hides("hunter2")
	for _, summary := range []string{"oauth[0].introspection_endpoint uses plain http",
		"oauth[1].introspection_endpoint uses plain http", "looks like a reference"} {
		if !strings.Contains(applied.Output, summary) {
			t.Errorf("no warning says %q:\n%s", summary, applied.Output)
		}
	}
	w.Plan().Succeeds()
}
