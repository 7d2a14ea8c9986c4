package datasources_test

import (
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// results maps a data source, such as "dns.host", to the values that it must have.
type results map[string]acctest.Values

// expectResults applies the configuration, checks the state, and checks that a second plan is empty.
func expectResults(t *testing.T, config string, want results) {
	t.Helper()
	step := resource.TestStep{Config: config}
	for name, values := range want {
		step.ConfigStateChecks = append(step.ConfigStateChecks, acctest.Expect("data.threatintel_"+name, values))
	}
	acctest.Steps(t, step)
}

// answers maps a path to what the sandbox sends in place of its own answer.
type answers map[string]sandbox.Fault

func (a answers) serve(s *acctest.Service) {
	s.Inject(func(r sandbox.Request) *sandbox.Fault {
		if fault, ok := a[r.Path]; ok {
			return &fault
		}
		return nil
	})
}

var emptyNotFound = sandbox.Fault{Status: http.StatusNotFound}

func expectRawPaths(t *testing.T, s *acctest.Service, paths ...string) {
	t.Helper()
	sent := map[string]bool{}
	for _, r := range s.Requests() {
		sent[r.RawPath] = true
	}
	for _, path := range paths {
		if !sent[path] {
			t.Errorf("no request for %s among %v", path, sent)
		}
	}
}
