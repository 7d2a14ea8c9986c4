package acctest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/samples"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// Service is a sandbox that lives as long as its test.
type Service struct {
	*sandbox.Server
	t testing.TB
}

// Start starts a freshly seeded sandbox.
func Start(t testing.TB, options sandbox.Options) *Service {
	t.Helper()
	server, err := sandbox.Start(options)
	must(t, err)
	t.Cleanup(server.Close)
	return &Service{Server: server, t: t}
}

// Config puts a provider block for this sandbox before the HCL. Each setting is
// a line such as `max_retries = 0`, which replaces the block's own.
func (s *Service) Config(hcl string, settings ...string) string {
	arguments := map[string]string{}
	for variable, value := range s.Env() {
		arguments[strings.ToLower(strings.TrimPrefix(variable, "THREATINTEL_"))] = Quote(value)
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, " = ")
		arguments[name] = value
	}
	var block strings.Builder
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		fmt.Fprintf(&block, "  %s = %s\n", name, arguments[name])
	}
	return "provider \"threatintel\" {\n" + block.String() + "}\n" + hcl
}

// Workspace is NewWorkspace with this sandbox's environment variables.
func (s *Service) Workspace(hcl string) *Workspace {
	s.t.Helper()
	w := NewWorkspace(s.t, hcl)
	maps.Copy(w.Env, s.Env())
	return w
}

// Replay answers each path, such as /api/ipr/1.2.3.4, with a recording from the shared samples.
func (s *Service) Replay(recordings map[string]string) {
	s.t.Helper()
	bodies := map[string]string{}
	for path, name := range recordings {
		bodies[path] = string(samples.Read(s.t, name))
	}
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if body, ok := bodies[r.Path]; ok {
			return &sandbox.Fault{Body: body}
		}
		return nil
	})
}

// FailAll meets every request for a path with this ending with the fault.
func (s *Service) FailAll(method, pathSuffix string, fault sandbox.Fault) {
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Method == method && strings.HasSuffix(r.Path, pathSuffix) {
			return &fault
		}
		return nil
	})
}

// Count returns how many logged requests had this method and a path with this ending.
func (s *Service) Count(method, pathSuffix string) int {
	count := 0
	for _, r := range s.Requests() {
		if r.Method == method && strings.HasSuffix(r.Path, pathSuffix) {
			count++
		}
	}
	return count
}
