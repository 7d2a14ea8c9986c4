package acctest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
)

// Feature is something that older CLIs lack, with the first version of each that has it.
type Feature struct {
	name, terraform, openTofu string
}

// The features that tests can require.
var (
	MockProviders      = Feature{"mock providers", "1.7", "1.8"}
	Functions          = Feature{"provider functions", "1.8", "1.7"}
	EphemeralResources = Feature{"ephemeral resources", "1.10", "1.11"}
	ResourceIdentity   = Feature{"resource identity", "1.12", ""}
	ListResources      = Feature{"list resources", "1.14", ""}
)

type cliInfo struct {
	path     string
	openTofu bool
	version  *version.Version
}

// cli is the program that TF_ACC_TERRAFORM_PATH names, or else terraform on PATH.
var cli = sync.OnceValues(func() (cliInfo, error) {
	path := cmp.Or(os.Getenv("TF_ACC_TERRAFORM_PATH"), "terraform")
	output, err := exec.Command(path, "version").Output() //nolint:gosec // The developer names the CLI.
	words := strings.Fields(string(output))
	if err != nil || len(words) < 2 {
		return cliInfo{}, fmt.Errorf("%s does not run (%w); `make test` finds or fetches a CLI", path, err)
	}
	number, err := version.NewVersion(words[1])
	return cliInfo{path: path, openTofu: words[0] == "OpenTofu", version: number}, err
})

func mustCLI(t testing.TB) cliInfo {
	t.Helper()
	info, err := cli()
	if err != nil {
		t.Fatal(err)
	}
	return info
}

// Has reports whether the CLI under test has the feature.
func Has(t testing.TB, feature Feature) bool {
	t.Helper()
	info, first := mustCLI(t), feature.terraform
	if info.openTofu {
		first = feature.openTofu
	}
	return first != "" && info.version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(first)))
}

// Require skips the test under a CLI that lacks the feature.
func Require(t testing.TB, feature Feature) {
	t.Helper()
	if !Has(t, feature) {
		t.Skipf("this CLI lacks %s", feature.name)
	}
}
