package proxy_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

const importBlock = "import {\n  to = threatintel_proxy_identity.test\n  id = \"proxy.yaml\"\n}\n"

func TestAccImportOfReferencesPlansNoChange(t *testing.T) {
	w := acctest.NewWorkspace(t, importBlock)
	w.Write("proxy.yaml", "version: 23.10\nidentity:\n  oidc:\n    discovery_endpoint: $D\n    client_id: "+
		"0123\n    client_secret: $S\n    scopes: [groups]\n")
	plan := w.Run("plan", "-no-color", "-generate-config-out=generated.tf").Succeeds()
	if !strings.Contains(plan.Stdout, "1 to import, 0 to add, 0 to change") {
		t.Errorf("the plan changes something:\n%s", plan.Stdout)
	}
	for _, line := range []string{`config_version = "23.10"`, `client_id = "0123"`, `client_secret_ref = "$S"`} {
		if generated := w.Read("generated.tf"); !acctest.Phrase(line).MatchString(generated) {
			t.Errorf("no %s in:\n%s", line, generated)
		}
	}
	w.Apply().Succeeds().NoWarnings()
}

func TestAccImportAsksForSecretsAgain(t *testing.T) {
	const document = `version: "24.12"
identity:
  oauth:
    - name: api
      introspection_endpoint: https://id.example.com/i
      attributes:
        - "-exp"
      headers:
        - name: X-Host
          source: header
          value: host
        - name: X-Key
          source: text
          value: hunter2
  oidc:
    discovery_endpoint: $D
    client_id: portal
    client_secret: hunter2
`
	w := acctest.NewWorkspace(t, importBlock)
	w.Write("proxy.yaml", document+"server:\n  password: hunter2\n")
	w.Plan("-generate-config-out=generated.tf").Exits(2).Hides("hunter2").
		Warns("oidc.client_secret was not imported").
		Warns("oauth[0].headers[1].value was not imported").
		Warns("base_yaml must be supplied again", "(server)")
	w.Plan().Exits(2).Warns("oidc.client_secret must be supplied again")
	w.Apply().Fails("oidc.client_secret has not been supplied").Fails("oauth[0].headers[1].value has not been supplied").
		Fails("base_yaml has not been supplied")
	generated := w.Read("generated.tf")
	if strings.Contains(w.Read("terraform.tfstate")+generated, "hunter2") {
		t.Error("a literal secret was imported")
	}

	generated = regexp.MustCompile(`(?s)("X-Key".*?value +=) null`).ReplaceAllString(generated, `$1 "hunter2"`)
	generated = regexp.MustCompile(`(?s)("portal".*?client_secret +=) null`).ReplaceAllString(generated, `$1 "hunter2"`)
	generated = regexp.MustCompile(`(?s)("X-Host".*?value +=) null`).ReplaceAllString(generated, `$1 "host"`)
	generated = regexp.MustCompile(`(base_yaml +=) null`).ReplaceAllString(generated, `$1 "version: \"24.12\""`)
	w.Write("generated.tf", generated+fmt.Sprintf("output \"yaml\" {\n  value = %s.yaml\n  sensitive = true\n}\n", address))
	w.Apply().Succeeds().NoWarnings()
	if want, _ := json.Marshal(document); w.Output("yaml") != string(want) {
		t.Errorf("yaml is %s, want %s", w.Output("yaml"), want)
	}
}

func TestAccPublicConfigurationsGenerateOneThatPlans(t *testing.T) {
	var imports strings.Builder
	for _, name := range []string{"env-references", "oauth-headers", "oidc-list", "resource-servers"} {
		file := samples.Path(t, "proxy-configs/"+name+".yaml")
		fmt.Fprintf(&imports, "import {\n  to = threatintel_proxy_identity.%s\n  id = %s\n}\n", name, acctest.Quote(file))
	}
	w := acctest.NewWorkspace(t, imports.String())
	w.Plan("-generate-config-out=generated.tf").Exits(2).
		Warns("oauth[0].client_secret was not imported").
		Warns("oidc_providers[1].client_secret was not imported").
		Warns("base_yaml must be supplied again", "resource_servers")
	w.Plan().Exits(2)
}

func TestAccImportNamesWhatIsWrongWithTheFile(t *testing.T) {
	w := acctest.NewWorkspace(t, importBlock+`resource "threatintel_proxy_identity" "test" {
		oauth = [{ name = "api", introspection_endpoint = "$URL" }]
	}`)
	w.Plan().Fails("Cannot import proxy.yaml", "no such file")
	w.Write("proxy.yaml", "identity:\n  oauth:\n    - client_secret: @hunter2\n")
	w.Plan().Fails("Cannot import proxy.yaml", "line 3").Hides("hunter2")
}
