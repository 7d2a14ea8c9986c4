package proxy_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

func TestAccEphemeralSecretIsInNeitherStateNorPlan(t *testing.T) {
	acctest.Require(t, acctest.EphemeralResources)
	const secret = "hunter2-ephemeral"
	document := "version: \"24.12\"\nidentity:\n  oidc:\n    discovery_endpoint: " + discovery +
		"\n    client_id: portal\n    client_secret: " + secret + "\n"
	w := acctest.NewWorkspace(t, fmt.Sprintf(`
	variable "secret" {
		type      = string
		ephemeral = true
	}
	locals { oidc = { discovery_endpoint = %q, client_id = "portal" } }
	ephemeral "threatintel_proxy_identity" "test" {
		config_version = "24.12"
		oidc           = merge(local.oidc, { client_secret = var.secret })
	}
	resource "threatintel_proxy_identity" "twin" {
		config_version = "24.12"
		oidc           = merge(local.oidc, { client_secret_ref = "$SECRET" })
	}
	resource "terraform_data" "delivery" {
		input = threatintel_proxy_identity.twin.revision
		lifecycle {
			precondition {
				condition     = sha256(ephemeral.threatintel_proxy_identity.test.yaml) == "%x"
				error_message = "The document is not the expected one."
			}
		}
	}`, discovery, sha256.Sum256([]byte(document))))

	w.Env["TF_VAR_secret"] = "line end\n"
	w.Plan().Fails("oidc.client_secret holds a control character")
	w.Env["TF_VAR_secret"] = "another"
	w.Plan().Fails("not the expected one")

	w.Env["TF_VAR_secret"] = secret
	w.Plan("-out=saved").Exits(2).NoWarnings().Hides(secret)
	w.Run("show", "-json", "saved").Succeeds().Hides(secret)
	w.Apply("saved").Succeeds().Hides(secret)
	for name, content := range map[string]string{"state": w.Read("terraform.tfstate"),
		"plan file": unzip(t, filepath.Join(w.Dir, "saved"))} {
		if strings.Contains(content, secret) || !strings.Contains(content, "client_secret: $SECRET") {
			t.Errorf("the %s must hold the twin's reference and not the secret", name)
		}
	}
}

func unzip(t *testing.T, name string) string {
	t.Helper()
	archive, err := zip.OpenReader(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = archive.Close() })
	var all strings.Builder
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(content)
	}
	return all.String()
}

func TestAccEphemeralWaitsForUnknownValues(t *testing.T) {
	acctest.Require(t, acctest.EphemeralResources)
	acctest.NewWorkspace(t, `
	resource "terraform_data" "late" { input = "LATE" }
	ephemeral "threatintel_proxy_identity" "test" {
		oauth = [{ name = "api", introspection_endpoint = format("$%s", terraform_data.late.output) }]
	}
	resource "terraform_data" "delivery" {
		lifecycle {
			precondition {
				condition     = ephemeral.threatintel_proxy_identity.test.referenced_env == tolist(["LATE"])
				error_message = "The value from apply is missing."
			}
		}
	}`).Apply().Succeeds()
}
