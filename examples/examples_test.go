// Package examples_test keeps the examples true: each applies against the sandbox, and nothing lacks one.
package examples_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-threatintel/internal/provider"
	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestEverythingHasAnExample(t *testing.T) {
	server := providerserver.NewProtocol6(provider.New("test")())()
	offered, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil || len(offered.Diagnostics) > 0 {
		t.Fatal("the provider has no schema", err)
	}
	expect := func(path, use string) {
		if text, err := fs.ReadFile(os.DirFS("."), path); err != nil || !strings.Contains(string(text), use) {
			t.Errorf("examples/%s must exist and hold %s", path, use)
		}
	}
	for name := range offered.ResourceSchemas {
		expect("resources/"+name+"/resource.tf", `resource "`+name+`"`)
	}
	for name := range offered.DataSourceSchemas {
		expect("data-sources/"+name+"/data-source.tf", `data "`+name+`"`)
	}
	for name := range offered.EphemeralResourceSchemas {
		expect("ephemeral-resources/"+name+"/ephemeral-resource.tf", `ephemeral "`+name+`"`)
	}
	for name := range offered.ListResourceSchemas {
		expect("list-resources/"+name+"/list-resource.tfquery.hcl", `list "`+name+`"`)
	}
	for name := range offered.Functions {
		expect("functions/"+name+"/function.tf", "provider::threatintel::"+name+"(")
	}
}

func TestAccExamples(t *testing.T) {
	for _, pattern := range []string{
		"provider", "demo", "complete/*", "resources/*", "ephemeral-resources/*", "list-resources/*", "data-sources/*", "functions/*",
	} {
		dirs, err := filepath.Glob(pattern)
		if err != nil || len(dirs) == 0 {
			t.Errorf("no example matches %s", pattern)
		}
		for _, dir := range dirs {
			t.Run(dir, func(t *testing.T) {
				t.Parallel()
				w := open(t, acctest.Start(t, sandbox.Options{}), dir)
				if strings.HasPrefix(dir, "list-resources") {
					w.Run("query", "-json").Succeeds()
					return
				}
				w.Apply().Succeeds()
				expectEmptyPlan(t, w, clockOutputs[filepath.Base(dir)])
			})
		}
	}
}

// clockOutputs names each example's output that holds the time of the run, and so changes in every plan.
var clockOutputs = map[string]string{
	"threatintel_adaptive_risk_events": "console_report",
	"threatintel_taxii_poll":           "next_from",
}

func expectEmptyPlan(t *testing.T, w *acctest.Workspace, clockOutput string) {
	t.Helper()
	if clockOutput == "" {
		w.Plan().Succeeds()
		return
	}
	plan := w.Run("plan", "-json").Succeeds().Hides(`"planned_change"`).Stdout
	for _, change := range changedOutput.FindAllStringSubmatch(plan, -1) {
		if change[1] != clockOutput {
			t.Errorf("the second plan changes the output %s", change[1])
		}
	}
}

var changedOutput = regexp.MustCompile(`"([\w-]+)":\{[^{}]*"action":"(create|update|delete)"`)

// featureSigns maps text in a configuration to what the CLI needs to read it.
var featureSigns = map[string]acctest.Feature{
	"provider::":  acctest.Functions,
	`ephemeral "`: acctest.EphemeralResources,
	`list "`:      acctest.ListResources,
}

// open copies an example to a workspace, with sandbox.tfvars as its variables.
// It skips the test under a CLI that lacks a feature of the example.
func open(t *testing.T, service *acctest.Service, dir string) *acctest.Workspace {
	t.Helper()
	w, files := service.Workspace(""), os.DirFS(dir)
	w.Env["TF_VAR_idp_url"] = service.IDPURL
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || leftOut(name) {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".hcl") {
			prepareFor(t, w, string(content))
		}
		w.Write(strings.Replace(name, "sandbox.tfvars", "terraform.tfvars", 1), string(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fs.Stat(files, "modules"); err == nil {
		w.Run("get").Succeeds()
	}
	return w
}

// leftOut is true for what a run by hand leaves behind, and for import blocks, which stand in for the resource's own example.
func leftOut(name string) bool {
	return strings.HasPrefix(name, ".terraform") || strings.HasPrefix(name, "terraform.tfstate") || strings.HasPrefix(name, "import-by-")
}

func prepareFor(t *testing.T, w *acctest.Workspace, hcl string) {
	t.Helper()
	for sign, feature := range featureSigns {
		if strings.Contains(hcl, sign) {
			acctest.Require(t, feature)
		}
	}
	if strings.Contains(hcl, "required_providers") {
		w.Write("versions.tf", "") // The example brings its own.
	}
}
