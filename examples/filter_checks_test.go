package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// checkNftables has the real nft parse a file and try it on the kernel, which changes nothing.
func checkNftables(t *testing.T, path string) {
	t.Helper()
	t.Run("nft", func(t *testing.T) {
		needsProgram(t, "nft")
		if output, err := run(t, ".", "nft", "-c", "add table inet probe"); err != nil {
			skipOutsideCI(t, "nft -c needs root and a kernel with nftables: "+output)
		}
		if output, err := run(t, filepath.Dir(path), "nft", "-c", "-f", path); err != nil {
			t.Errorf("nft refuses %s: %v\n%s", path, err, output)
		}
	})
}

// checkDnsmasq has the real dnsmasq parse each file.
func checkDnsmasq(t *testing.T, paths ...string) {
	t.Helper()
	t.Run("dnsmasq", func(t *testing.T) {
		needsProgram(t, "dnsmasq")
		for _, path := range paths {
			if output, err := run(t, ".", "dnsmasq", "--test", "--conf-file="+path); err != nil {
				t.Errorf("dnsmasq refuses %s: %v\n%s", path, err, output)
			}
		}
	})
}

func run(t *testing.T, dir, program string, args ...string) (string, error) {
	command := exec.CommandContext(t.Context(), program, args...) //nolint:gosec // The test's own command.
	command.Dir = dir
	output, err := command.CombinedOutput()
	return string(output), err
}

func needsProgram(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		skipOutsideCI(t, name+" is not installed")
	}
}

func skipOutsideCI(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("REQUIRE_FILTER_CHECKS") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
