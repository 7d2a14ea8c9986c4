package proxy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

// The release that wrote this state showed the URLs' query values in redacted_yaml.
func TestAccStateOfVersion1PlansNoChangeAndShowsNoOldSecret(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, "")
	for pinned, name := range map[string]string{"main.tf": "main.tf", "policies.yaml": "policies.yaml", "state.json": "terraform.tfstate"} {
		content, err := os.ReadFile(filepath.Join("testdata", "state-v1", pinned)) //nolint:gosec // The test's own files.
		if err != nil {
			t.Fatal(err)
		}
		w.Write(name, string(content))
	}
	w.Plan().Succeeds()

	w.Write("policies.yaml", strings.Replace(w.Read("policies.yaml"), "anyauth", "exists staff", 1))
	w.Write("main.tf", strings.Replace(w.Read("main.tf"), "?k=hunter2", "", 1))
	plan := w.Run("plan", "-no-color").Succeeds().Hides("hunter2")
	if !acctest.Phrase(`"/portal/*" = "any signed-in user`, `-> "users with exists staff`, "1 to change").MatchString(plan.Stdout) {
		t.Errorf("the plan does not show the change alone:\n%s", plan.Stdout)
	}
}
