package proxy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

func TestAccKubernetesExample(t *testing.T) {
	acctest.Require(t, acctest.Functions)
	w := acctest.NewWorkspace(t, "")
	// The example brings its own main.tf and terraform block.
	for _, name := range []string{"main.tf", "versions.tf"} {
		if err := os.Remove(filepath.Join(w.Dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.CopyFS(w.Dir, os.DirFS(filepath.Join(samples.Root(t), "examples", "complete", "proxy-kubernetes"))); err != nil {
		t.Fatal(err)
	}

	if result := w.Run("test", "-no-color").Succeeds(); !strings.Contains(result.Stdout, "2 passed, 0 failed") {
		t.Error(result.Output)
	}
	w.Apply().Succeeds().NoWarnings()
	w.ExpectOutputs(map[string]string{"required_secrets": `["gateway-clients/introspection","gateway-clients/portal"]`})

	w.Write("main.tf", strings.Replace(w.Read("main.tf"), `"-https://example.com/claims/hr/*", `, "", 1))
	if result := w.Run("test", "-no-color").Exits(1); !strings.Contains(result.Output, "Only the address and the role") {
		t.Error(result.Output)
	}
}
