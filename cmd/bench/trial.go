package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// workload is one row of the report.
type workload struct {
	title    string
	provider provider
	latency  time.Duration
	command  []string

	// arrange readies the sandbox and the folder. It is not timed.
	arrange func(t *trial) error
	// verify checks the state that the command made.
	verify func(t *trial, state []byte) error

	samples []sample
}

const planFile = "saved.tfplan"

// A plan is saved, as a pipeline saves it. That is also where its state is read from.
var (
	plan         = []string{"plan", "-out", planFile}
	planNoChange = []string{"plan", "-out", planFile, "-detailed-exitcode"}
	apply        = []string{"apply", "-auto-approve"}
)

// sample is what one run measured.
type sample struct {
	seconds, cliCPU, providerCPU   float64
	requests, connections, records float64
	peakMB, stateMB                float64
}

const megabyte = 1e6

// trial is one run of a workload, with a sandbox and a folder of its own.
type trial struct {
	*sandbox.Server
	dir string

	// run runs the CLI in the folder.
	run func(args ...string) (*exec.Cmd, error)
	// printed is the standard output of the last run.
	printed bytes.Buffer
}

func (t *trial) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(t.dir, name), content, 0o600)
}

func (t *trial) configure(format string, args ...any) error {
	return t.write("main.tf", fmt.Appendf(nil, format, args...))
}

func (ts *tools) measure(ctx context.Context, w *workload) (sample, error) {
	server, err := sandbox.Start(sandbox.Options{Latency: w.latency, GenerateIPReports: true})
	if err != nil {
		return sample{}, err
	}
	defer server.Close()
	t := &trial{Server: server, dir: filepath.Join(ts.scratch, "trial")}
	defer os.RemoveAll(t.dir)
	t.run = func(args ...string) (*exec.Cmd, error) { return ts.runCLI(ctx, t, w.provider, args) }

	if err := t.install(w.provider); err != nil {
		return sample{}, err
	}
	if err := w.arrange(t); err != nil {
		return sample{}, err
	}
	if w.provider.isNative() {
		return t.timedNative(ctx, ts.programs[w.provider], w)
	}
	return t.timed(w)
}

// install puts the meter in the provider's place. As a development override it needs no init.
func (t *trial) install(p provider) error {
	self, err := os.Executable()
	return errors.Join(err, os.Mkdir(t.dir, 0o700),
		os.Symlink(self, filepath.Join(t.dir, p.binary())),
		t.write("cli.tfrc", fmt.Appendf(nil, "provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", p.source, t.dir)),
		t.write("versions.tf",
			fmt.Appendf(nil, "terraform {\n  required_providers {\n    %s = { source = %q }\n  }\n}\n", p.name, p.source)))
}

func (t *trial) usageFolder() string { return filepath.Join(t.dir, "usage") }

func (ts *tools) runCLI(ctx context.Context, t *trial, p provider, args []string) (*exec.Cmd, error) {
	if err := errors.Join(os.RemoveAll(t.usageFolder()), os.Mkdir(t.usageFolder(), 0o700)); err != nil {
		return nil, err
	}
	var problems bytes.Buffer
	command := ts.command(ctx, append([]string{args[0], "-no-color"}, args[1:]...)...)
	t.printed.Reset()
	command.Dir, command.Stdout, command.Stderr = t.dir, &t.printed, &problems
	command.Env = append(command.Env, "TF_CLI_CONFIG_FILE="+filepath.Join(t.dir, "cli.tfrc"),
		meteredVariable+"="+ts.programs[p], usageVariable+"="+t.usageFolder())
	for name, value := range t.Env() {
		command.Env = append(command.Env, name+"="+value)
	}
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%.2000s", args[0], err, &problems)
	}
	return command, nil
}

func (t *trial) timed(w *workload) (sample, error) {
	t.ResetCounters()
	runtime.GC() // The garbage of arranging is not to be collected on the clock.
	started := time.Now()
	command, err := t.run(w.command...)
	elapsed := time.Since(started)
	if err != nil {
		return sample{}, err
	}
	used, err := totalUsage(t.usageFolder())
	if err != nil {
		return sample{}, err
	}
	state, err := t.state(w.command[0])
	if err != nil {
		return sample{}, err
	}
	return sample{
		seconds: elapsed.Seconds(), providerCPU: used.CPUSeconds,
		cliCPU:   cpuSeconds(command.ProcessState) - used.CPUSeconds, // A process's time includes its children's.
		requests: float64(len(t.Requests())), connections: float64(t.Connections()),
		records: float64(t.RecordsServed()),
		peakMB:  float64(used.PeakBytes) / megabyte, stateMB: float64(len(state)) / megabyte,
	}, w.verify(t, state)
}
