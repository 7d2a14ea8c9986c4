package acctest

import (
	"log"
	"os"
	"strings"

	"terraform-provider-threatintel/internal/provider"
)

// serveVariable makes the test binary serve as the provider. A Workspace has the CLI start it
// that way, which saves a build and keeps the race detector on in the plugin.
const serveVariable = "ACCTEST_SERVE_PROVIDER"

func init() {
	if os.Getenv(serveVariable) != "" {
		if err := provider.Serve("test", false); err != nil {
			log.Fatal(err)
		}
		os.Exit(0)
	}
	if err := isolate(); err != nil {
		log.Fatal(err)
	}
}

// isolate keeps the developer's account and CLI settings out of the tests.
func isolate() error {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "THREATINTEL_") || strings.HasPrefix(name, "TF_CLI_ARGS") {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	variables := map[string]string{"CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.DevNull}
	if strings.Contains(os.Getenv("TF_ACC_TERRAFORM_PATH"), "tofu") {
		// terraform-plugin-testing offers the provider under Terraform's default address unless told OpenTofu's.
		variables["TF_ACC_PROVIDER_HOST"] = "registry.opentofu.org"
		variables["TF_ACC_PROVIDER_NAMESPACE"] = "hashicorp"
	}
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
