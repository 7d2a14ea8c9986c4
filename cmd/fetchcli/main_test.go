package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFetch(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := writer.AddFS(fstest.MapFS{"LICENSE": {}, "tofu": {Data: []byte("the program")}}); err != nil || writer.Close() != nil {
		t.Fatal("the archive could not be made", err)
	}
	name := fmt.Sprintf("tofu_1.2.3_%s_%s.zip", runtime.GOOS, runtime.GOARCH)
	sum := sha256.Sum256(archive.Bytes())

	for title, c := range map[string]struct{ version, sums, problem string }{
		"a good release":          {"1.2.3", fmt.Sprintf("00  other.zip\n%x  %s\n", sum, name), ""},
		"a changed archive":       {"1.2.3", fmt.Sprintf("%x  %s\n", sha256.Sum256(nil), name), "does not match"},
		"another file's checksum": {"1.2.3", fmt.Sprintf("%x  other.zip\n", sum), "does not match"},
		"no such version":         {"9.9.9", "", "404"},
	} {
		t.Run(title, func(t *testing.T) {
			server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
				"1.2.3/tofu_1.2.3_SHA256SUMS": {Data: []byte(c.sums)},
				"1.2.3/" + name:               {Data: archive.Bytes()},
			}))
			defer server.Close()

			dir := filepath.Join(t.TempDir(), "bin")
			err := fetch(t.Context(), server.URL+"/"+c.version, "tofu", c.version, dir)
			program, _ := os.ReadFile(filepath.Clean(filepath.Join(dir, "tofu")))
			if c.problem == "" && (err != nil || string(program) != "the program") {
				t.Errorf("got %q, %v", program, err)
			}
			if c.problem != "" && (err == nil || !strings.Contains(err.Error(), c.problem) || program != nil) {
				t.Errorf("got %q, %v; want nothing written and an error with %q", program, err, c.problem)
			}
		})
	}
}
