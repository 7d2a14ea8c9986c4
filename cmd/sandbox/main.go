// Command sandbox runs the local stand-in for the services until it is interrupted.
//
// Standard output holds only the export lines; what to try goes to standard error.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/natefinch/atomic"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, parseFlags(os.Args[1:]), os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, options sandbox.Options, stdout, stderr io.Writer) error {
	// Scripts wait for the env file, so it exists only while the sandbox answers.
	envFile, err := filepath.Abs(filepath.Join(options.Dir, "env"))
	if err != nil {
		return err
	}
	if err := removeIfPresent(envFile); err != nil {
		return err
	}
	server, err := sandbox.Start(options)
	if err != nil {
		return err
	}
	defer server.Close()

	lines := exports(server.Env())
	if _, err := io.WriteString(stdout, lines); err != nil {
		return err
	}
	if err := describe(stderr, envFile); err != nil {
		return err
	}
	if err := atomic.WriteFile(envFile, strings.NewReader(lines)); err != nil {
		return err
	}
	<-ctx.Done()
	return removeIfPresent(envFile)
}

func exports(env map[string]string) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		fmt.Fprintf(&lines, "export %s=%s\n", name, shellQuoted(env[name]))
	}
	return lines.String()
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
