// Package acctest runs the provider under the real CLI, for tests.
//
// Run and Steps use terraform-plugin-testing. A Workspace serves where that cannot look:
// warnings, exit codes, logs, plan files and the other commands.
package acctest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-threatintel/internal/provider"
)

// Run runs a test case with the provider plugged in, whether or not TF_ACC is set.
func Run(t *testing.T, testCase resource.TestCase) {
	t.Helper()
	testCase.ProtoV6ProviderFactories = map[string]func() (tfprotov6.ProviderServer, error){
		"threatintel": func() (tfprotov6.ProviderServer, error) { //nolint:unparam // The library fixes the signature.
			return provider.NewServer("test"), nil
		},
	}
	resource.UnitTest(t, testCase)
}

// Steps is Run for a case that has only steps.
func Steps(t *testing.T, steps ...resource.TestStep) {
	t.Helper()
	Run(t, resource.TestCase{Steps: steps})
}

// Phrase matches the phrases in order, however the CLI wraps their lines.
func Phrase(phrases ...string) *regexp.Regexp {
	patterns := make([]string, len(phrases))
	for i, phrase := range phrases {
		patterns[i] = strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), `\s+`)
	}
	return regexp.MustCompile("(?s)" + strings.Join(patterns, ".*"))
}

// Quote writes text as an HCL string.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "${", "$${", "%{", "%%{").Replace(text) + `"`
}
