package examples_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestAccProxyEnvironmentsMountTheirReferencesAndRestartOnRotation(t *testing.T) {
	t.Parallel()
	w := open(t, acctest.Start(t, sandbox.Options{}), "complete/proxy-environments")
	apply := func() (manifests, composeFiles map[string]string) {
		w.Apply().Succeeds().NoWarnings()
		for name, target := range map[string]*map[string]string{"manifests": &manifests, "compose_files": &composeFiles} {
			if err := json.Unmarshal([]byte(w.Output(name)), target); err != nil {
				t.Fatal(err)
			}
		}
		return manifests, composeFiles
	}

	manifests, composeFiles := apply()
	for text, phrases := range map[string][]string{
		manifests["production"]: {`"resourceNames": - "redis"`, `"key": "OIDC_CLIENT_SECRET"`,
			`"key": "tls_server.pem" "path": "tls/server.pem"`},
		composeFiles["dev"]: {
			"client_secret: $$OIDC_CLIENT_SECRET", `"OIDC_CLIENT_SECRET": "${OIDC_CLIENT_SECRET:?`,
			"./files/failover.key:/var/iag/config/failover.key:ro",
		},
	} {
		if !acctest.Phrase(phrases...).MatchString(text) {
			t.Errorf("want %q in\n%s", phrases, text)
		}
	}
	if strings.Contains(manifests["staging"], "resourceNames") || composeFiles["production"] != "" {
		t.Error("only production reads a Kubernetes secret, and so has no compose file")
	}

	w.Write("terraform.tfvars", `secret_versions = { dev = { OIDC_CLIENT_SECRET = "2" } }`)
	if plan := w.Run("plan", "-no-color").Succeeds().Stdout; !acctest.Phrase("~ restarts", "~ dev", "checksum/secrets").MatchString(plan) {
		t.Errorf("the plan does not name the environment:\n%s", plan)
	}
	rotated, rotatedCompose := apply()
	if rotated["dev"] == manifests["dev"] || rotatedCompose["dev"] == composeFiles["dev"] || rotated["staging"] != manifests["staging"] {
		t.Error("a rotation must change its own environment, and no other")
	}
}

func TestAccProxyEnvironmentsFailWithoutTheirAdminPolicies(t *testing.T) {
	t.Parallel()
	const file = "modules/gateway/documents/policies.yaml"
	w := open(t, acctest.Start(t, sandbox.Options{}), "complete/proxy-environments")
	policies := w.Read(file)
	for name, want := range map[string]string{"admins": "/portal/admin/users is deny", "nobody_else": "/portal/admin is permit"} {
		w.Write(file, regexp.MustCompile(`(?s)- name: `+name+`.*?\n\n`).ReplaceAllString(policies, "\n"))
		w.Plan().Fails("expect[", want, "policies.yaml, line")
	}
}
