package main

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestFlagNamesMatchTheQuirks(t *testing.T) {
	got := parseFlags(strings.Fields("-keys respelled -key-place contents -chain-end unchanged -mutual-links")).Quirks
	want := sandbox.Quirks{
		Keys: sandbox.KeysShownRespelled, KeyPlace: sandbox.KeysInContents, ChainEnd: sandbox.ChainEndsUnchanged,
		MutualLinks: true, LateReads: 2, TAXIIPath: "/ti",
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEnvFileExistsOnlyWhileServing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's here")
	envFile := filepath.Join(dir, "env")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stdout strings.Builder
	done := make(chan error)
	go func() { done <- run(ctx, sandbox.Options{Dir: dir}, &stdout, io.Discard) }()

	var written []byte
	for len(written) == 0 {
		select {
		case err := <-done:
			t.Fatalf("stopped early: %v", err)
		case <-time.After(5 * time.Millisecond):
			written, _ = fs.ReadFile(os.DirFS(dir), "env")
		}
	}
	stop()
	if err := <-done; err != nil {
		t.Fatal(err)
	}
	if string(written) != stdout.String() || !strings.Contains(string(written), `it'\''s here`) {
		t.Errorf("wrote %q and printed %q", written, stdout.String())
	}
	if _, err := os.Stat(envFile); !os.IsNotExist(err) {
		t.Errorf("the env file outlived the sandbox: %v", err)
	}
}
