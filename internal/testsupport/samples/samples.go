// Package samples lets tests read the public samples in ../shared/data, beside the checkout.
package samples

import (
	"os"
	"path/filepath"
	"testing"
)

// Root returns the checkout's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the checkout")
	return ""
}

// Path returns the absolute path of a sample, and skips the test where the samples are absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(t), "..", "shared", "data")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("skipped: the samples in ../shared/data are absent")
	}
	return filepath.Join(dir, filepath.FromSlash(name))
}

// Read returns a sample's bytes, and skips the test where the samples are absent.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
