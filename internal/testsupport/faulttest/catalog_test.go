package faulttest

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-threatintel/internal/provider"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const examples = "../../../examples/"

func TestEveryDataSourceGivesTheRightResultOrAnError(t *testing.T) {
	t.Parallel()
	for _, build := range provider.New("test")().DataSources(t.Context()) {
		var meta datasource.MetadataResponse
		build().Metadata(t.Context(), datasource.MetadataRequest{ProviderTypeName: "threatintel"}, &meta)
		t.Run(meta.TypeName, func(t *testing.T) {
			t.Parallel()
			spoilReads(t, open(t, examples+"data-sources/"+meta.TypeName+"/data-source.tf", meta.TypeName))
		})
	}
}

func TestEveryResourceLosesNothingAndDoublesNothing(t *testing.T) {
	t.Parallel()
	for _, build := range provider.New("test")().Resources(t.Context()) {
		if _, getsTheClient := build().(resource.ResourceWithConfigure); !getsTheClient {
			continue // It cannot make a request.
		}
		var meta resource.MetadataResponse
		build().Metadata(t.Context(), resource.MetadataRequest{ProviderTypeName: "threatintel"}, &meta)
		t.Run(meta.TypeName, func(t *testing.T) {
			t.Parallel()
			spoilLifecycle(t, open(t, examples+"resources/"+meta.TypeName+"/resource.tf", meta.TypeName))
		})
	}
}

func open(t *testing.T, file, kind string) *workspace {
	t.Helper()
	server := provider.NewServer("test")
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	must(t, err)
	e := loadExample(t, file, kind)
	return &workspace{example: e, t: t, server: server, schemas: schemas, scratch: t.TempDir()}
}

func (w *workspace) startService(quirks sandbox.Quirks) (stop func()) {
	var err error
	w.service, err = sandbox.Start(sandbox.Options{Quirks: quirks})
	must(w.t, err)
	return w.service.Close
}

func (w *workspace) reset() {
	w.service.ResetCounters()
	w.state = map[string]instance{}
	must(w.t, os.RemoveAll(w.scratch))
}

// results is each attribute of each block, as text.
func (w *workspace) results() map[string]string {
	results := map[string]string{}
	for address, i := range w.state {
		for name, value := range i.value.AsValueMap() {
			results[address+"."+name] = value.GoString()
		}
	}
	return results
}

func spoilReads(t *testing.T, w *workspace) {
	defer w.startService(smallPages)()
	cleanRun := func() map[string]string {
		w.reset()
		must(t, w.apply())
		return w.results()
	}
	want, requests := cleanRun(), w.service.Requests()

	outcomes := map[string]map[string]string{}
	for _, tr := range trialsFor(requests) {
		w.reset()
		met := tr.inject(w.service, requests)
		if err := w.apply(); !met() {
			t.Fatalf("the run never came to %s: %v", tr, err)
		} else if err == nil && !tr.meansNoData(requests) {
			outcomes[tr.String()] = w.results()
		}
		if left, _ := os.ReadDir(w.scratch); len(left) > 0 { // A cache is all that one run can hand to the next.
			if err := w.apply(); err != nil {
				t.Fatalf("after %s, a clean run fails: %v", tr, err)
			}
			outcomes["a clean run after "+tr.String()] = w.results()
		}
	}

	later := cleanRun()
	maps.DeleteFunc(want, func(name, value string) bool { return later[name] != value }) // These follow the clock.
	for what, got := range outcomes {
		for name := range want {
			if got[name] != want[name] {
				t.Errorf("%s gave no error, and %s is\n%.300s\nwant\n%.300s", what, name, got[name], want[name])
				break
			}
		}
	}
}

// lifecycle is the runs that a resource goes through. The third has lost its state, and so meets what the first wrote.
var lifecycle = []func(*workspace) error{
	(*workspace).apply,
	(*workspace).apply,
	func(w *workspace) error { clear(w.state); return w.apply() },
	(*workspace).destroy,
}

func spoilLifecycle(t *testing.T, w *workspace) {
	stop := w.startService(smallPages)
	w.reset()
	var want []string
	for _, run := range lifecycle {
		must(t, run(w))
		want = append(want, w.contents())
	}
	requests := w.service.Requests()
	if stop(); !slices.ContainsFunc(requests, isWrite) {
		t.Fatal("the example wrote nothing")
	}

	for _, tr := range trialsFor(requests) {
		stop := w.startService(smallPages)
		w.reset()
		met := tr.inject(w.service, requests)
		for step, run := range lifecycle {
			metBefore := met()
			err := run(w)
			if err != nil {
				err = run(w)
			}
			if got := w.contents(); err != nil || got != want[step] {
				t.Fatalf("%s: after run %d and its repeat (%v) there is\n%s\nwant\n%s", tr, step+1, err, got, want[step])
			}
			if metBefore {
				break // One more run has shown that nothing is left to go wrong.
			}
		}
		if stop(); !met() {
			t.Fatalf("the runs never came to %s", tr)
		}
	}
}

// contents is which blocks the state has, and every write that the service has taken, with repeats.
func (w *workspace) contents() string {
	lines := slices.Collect(maps.Keys(w.state))
	for i, id := range w.service.CollectionIDs() {
		lines = append(lines, fmt.Sprint("collection ", i, " has the links ", w.service.Links(id)))
		for _, key := range w.service.Keys(id) {
			lines = append(lines, fmt.Sprint("collection ", i, " has the key ", key))
		}
		for _, upload := range w.service.Uploads(id) {
			lines = append(lines, fmt.Sprint("collection ", i, " has the file ", upload.Filename))
		}
	}
	for _, object := range w.service.Published(sandbox.TAXII2Shared) {
		lines = append(lines, fmt.Sprint("the TAXII 2 collection has ", object.Name, ", revoked: ", object.Revoked))
	}
	lines = append(lines, w.service.Breaches(sandbox.TAXII2Shared)...)
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
