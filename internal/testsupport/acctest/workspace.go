package acctest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-threatintel/internal/provider"
)

// Workspace is a folder in which the CLI runs the provider as a real plugin. It needs no init.
type Workspace struct {
	Dir string
	Env map[string]string // added to every command's environment

	t testing.TB
}

// NewWorkspace makes a folder with config as main.tf, beside a versions.tf that requires the provider.
func NewWorkspace(t testing.TB, config string) *Workspace {
	t.Helper()
	plugins := t.TempDir()
	self, err := os.Executable()
	must(t, err)
	must(t, os.Symlink(self, filepath.Join(plugins, "terraform-provider-threatintel")))
	settings := filepath.Join(plugins, "cli.tfrc")
	overrides := fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", provider.Address, plugins)
	must(t, os.WriteFile(settings, []byte(overrides), 0o600))

	w := &Workspace{Dir: t.TempDir(), t: t, Env: map[string]string{
		"TF_CLI_CONFIG_FILE": settings, "TF_INPUT": "0", "TF_IN_AUTOMATION": "1", serveVariable: "1",
		"GORACE": "halt_on_error=1 atexit_sleep_ms=0",
	}}
	w.Write("versions.tf",
		fmt.Sprintf("terraform {\n  required_providers {\n    threatintel = { source = %q }\n  }\n}\n", provider.Address))
	w.Write("main.tf", config)
	return w
}

// Write puts a file in the workspace and returns its absolute path.
func (w *Workspace) Write(name, content string) string {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(w.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns a file of the workspace.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, name)) //nolint:gosec // The test's own folder.
	must(w.t, err)
	return string(content)
}

// Command prepares a run of the CLI, for a test that must signal it.
func (w *Workspace) Command(args ...string) *exec.Cmd {
	command := exec.CommandContext(w.t.Context(), mustCLI(w.t).path, args...) //nolint:gosec // The test's own arguments.
	command.Dir = w.Dir
	command.Env = os.Environ()
	for name, value := range w.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// Run runs the CLI. With -json among the arguments, the result has its diagnostics.
func (w *Workspace) Run(args ...string) Result {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	command := w.Command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		w.t.Fatal(err)
	}
	result := Result{t: w.t, ExitCode: command.ProcessState.ExitCode(), Stdout: stdout.String(), Output: stdout.String() + stderr.String()}
	if slices.Contains(args, "-json") {
		result.Diagnostics = diagnosticsIn(stdout.Bytes())
	}
	return result
}

// Plan runs plan. Its exit code is 0 with no changes, 2 with some, and 1 on an error.
func (w *Workspace) Plan(args ...string) Result {
	w.t.Helper()
	return w.Run(append([]string{"plan", "-json", "-detailed-exitcode"}, args...)...)
}

// Apply runs apply without asking.
func (w *Workspace) Apply(args ...string) Result {
	w.t.Helper()
	return w.Run(append([]string{"apply", "-json", "-auto-approve"}, args...)...)
}

// Output returns an output's value as compact JSON with sorted keys.
func (w *Workspace) Output(name string) string {
	w.t.Helper()
	var state struct {
		Outputs map[string]struct{ Value json.RawMessage }
	}
	must(w.t, json.Unmarshal([]byte(w.Read("terraform.tfstate")), &state))
	var compact bytes.Buffer
	if err := json.Compact(&compact, state.Outputs[name].Value); err != nil {
		w.t.Fatalf("the state has no output %q", name)
	}
	return compact.String()
}

// ExpectOutputs checks outputs against their values, written as Output gives them.
func (w *Workspace) ExpectOutputs(want map[string]string) {
	w.t.Helper()
	for name, value := range want {
		if got := w.Output(name); got != value {
			w.t.Errorf("output %s = %s, want %s", name, got, value)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
