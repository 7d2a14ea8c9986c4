package examples_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-threatintel/internal/provider"
	"terraform-provider-threatintel/internal/testsupport/acctest"
	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// TestAccMarkedValueNeverLeaks runs each type's example while everything that it can read holds a value marked TLP:RED.
// The types and their arguments come from the provider, so a new one needs nothing here, unless it reads a new kind of source.
// Then the run with show_tlp = "RED" does not find the value, and plant must learn that source.
func TestAccMarkedValueNeverLeaks(t *testing.T) {
	t.Parallel()
	server := providerserver.NewProtocol6(provider.New("test")())()
	offered, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for name, schema := range offered.DataSourceSchemas {
		tryType(t, typeUnderTest{"data", name, "data-sources/" + name, "data-source.tf", schema})
	}
	for name, schema := range offered.ResourceSchemas {
		tryType(t, typeUnderTest{"resource", name, "resources/" + name, "resource.tf", schema})
	}
	for name, schema := range offered.EphemeralResourceSchemas {
		if (typeUnderTest{schema: schema}).readsValues() {
			t.Errorf("the ephemeral resource %s reads values, and this test does not run that kind of type", name)
		}
	}
	for name := range offered.Functions {
		tryFunction(t, name)
	}
}

type typeUnderTest struct {
	mode, name, folder, file string
	schema                   *tfprotov6.Schema
}

func (u typeUnderTest) takes(argument string) bool {
	return slices.ContainsFunc(u.schema.Block.Attributes, func(a *tfprotov6.SchemaAttribute) bool {
		return a.Name == argument && (a.Required || a.Optional)
	})
}

// readsValues goes by the results that show what was read. A data source with a wiki, at any depth, gives a collection's contents.
func (u typeUnderTest) readsValues() bool {
	givesWiki := u.mode == "data" && strings.Contains(u.schema.ValueType().String(), `"wiki"`)
	return givesWiki || slices.ContainsFunc(u.schema.Block.Attributes, func(a *tfprotov6.SchemaAttribute) bool {
		return slices.Contains([]string{"indicators", "records", "content", "content_base64", "held_back", "review"}, a.Name)
	})
}

// fileArguments has each argument that takes a file, and how it is given one.
var fileArguments = map[string]string{
	"sources": `[%q]`, "text_sources": `[%q]`, "documents": `{ %[1]q = file(%[1]q) }`, "source": `%q`, "content": `file(%q)`,
}

// arguments are HCL expressions by name. One that the type does not take is passed over.
type arguments map[string]string

func (a arguments) with(name, expression string) arguments {
	more := maps.Clone(a)
	more[name] = expression
	return more
}

func tryType(t *testing.T, u typeUnderTest) {
	if (u.readsValues() || u.takes("sources")) && !u.takes("show_tlp") {
		t.Errorf("%s %s shows what it reads, and has no show_tlp", u.mode, u.name)
	}
	routes := map[string]arguments{}
	for argument, form := range fileArguments {
		for file := range markedFiles {
			isProse := file == "advisory.txt" || strings.HasSuffix(file, ".eml")
			// Every kind of file goes through the data source that hands most back. The other types share its reader.
			isTried := file == "package.xml" || file == "advisory.txt" || u.name == "threatintel_indicator_files" && argument != "documents"
			if u.takes("show_tlp") && u.takes(argument) && isTried && isProse == (argument == "text_sources") {
				routes[argument+"="+file] = arguments{argument: fmt.Sprintf(form, file)}
			}
		}
	}
	if len(routes) == 0 {
		routes["service"] = arguments{"include_content": "true"}
	}

	for route, given := range routes {
		t.Run(u.mode+"/"+u.name+"/"+route, func(t *testing.T) {
			t.Parallel()
			// A resource must get as far as a plan, so it writes to a place that fits the marking.
			given := given.with("include_records", "true").with("max_tlp", `"RED"`)
			run := u.apply(t, given.with("show_tlp", "null"))
			run.expectNoLeak(t)
			if !u.takes("show_tlp") {
				return
			}
			if u.mode == "resource" {
				run.Succeeds()
			}
			shown := u.apply(t, given.with("show_tlp", `"RED"`)).Succeeds()
			if isNeverShown := given["content"] != ""; !isNeverShown && !showsPlanted(shown.Output) {
				t.Errorf("the value is not shown even with show_tlp, so the test does not reach what this type reads\n%s", shown.Output)
			}
			if u.mode == "resource" {
				open := given.with("max_tlp", "null")
				if !u.takes("max_tlp") {
					open = open.with("collection_id", acctest.Quote(sandbox.PublicCollection))
				}
				refused := u.apply(t, open)
				refused.Exits(1)
				refused.expectNoLeak(t)
			}
		})
	}
}

// apply runs the type's example with these arguments, and prints all its results. It also sends them to a public collection.
func (u typeUnderTest) apply(t *testing.T, given arguments) markedRun {
	t.Helper()
	service := acctest.Start(t, sandbox.Options{})
	w := open(t, service, u.folder)
	example, problems := hclwrite.ParseConfig([]byte(w.Read(u.file)), u.file, hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	var tried *hclwrite.Block
	for _, block := range example.Body().Blocks() {
		if block.Type() == u.mode && block.Labels()[0] == u.name {
			tried = block
		} else if block.Type() == "output" {
			example.Body().RemoveBlock(block)
		}
	}
	if tried == nil {
		t.Fatalf("%s has no block of its type", u.folder)
	}
	for name := range fileArguments {
		if u.takes("show_tlp") { // Other types give these names other meanings.
			tried.Body().RemoveAttribute(name)
		}
	}
	for name, expression := range given {
		if u.takes(name) {
			tried.Body().SetAttributeRaw(name, hclwrite.TokensForIdentifier(expression))
		}
	}
	address := strings.TrimPrefix(u.mode+".", "resource.") + strings.Join(tried.Labels(), ".")
	if tried.Body().GetAttribute("for_each") != nil {
		address = "values(" + address + ")[0]"
	}
	w.Write(u.file, string(example.Bytes())+u.useResults(address, given["show_tlp"] == "null"))
	return applyMarked(t, service, w)
}

func (u typeUnderTest) useResults(address string, publish bool) (config string) {
	for _, a := range u.schema.Block.Attributes {
		if a.Computed && !a.Sensitive {
			config += fmt.Sprintf("output %[2]q {\nvalue = %[1]s.%[2]s\nsensitive = %[3]t\n}\n", address, a.Name, u.mode == "resource")
		}
		if a.Name == "indicators" && publish {
			config += publishing(address + ".indicators")
		}
	}
	return config
}

func publishing(indicators string) string {
	return fmt.Sprintf("resource \"threatintel_collection_reports\" \"public\" {\ncollection_id = %q\nurls = %s.urls\n}\n",
		sandbox.PublicCollection, indicators)
}

// functionCalls has, for each function that reads indicator files, calls that give it a marked one. The others read no source.
var functionCalls = map[string][]string{
	"parse_indicators": {`provider::threatintel::parse_indicators(file("package.xml"))`},
	"stix_bundle": {`provider::threatintel::parse_indicators(
		provider::threatintel::stix_bundle({ urls = [file("value")] }, "2026-01-01", "RED"))`},
	"normalize_ip": nil, "credential_attributes": nil, "mapped_identity": nil,
}

func tryFunction(t *testing.T, name string) {
	calls, isKnown := functionCalls[name]
	if !isKnown {
		t.Errorf("say in functionCalls whether the function %s reads a source", name)
	}
	for _, call := range calls {
		t.Run("function/"+name, func(t *testing.T) {
			t.Parallel()
			acctest.Require(t, acctest.Functions)
			service := acctest.Start(t, sandbox.Options{})
			w := service.Workspace("output \"read\" { value = " + call + " }\n" + publishing(call))
			w.Write("value", planted)
			run := applyMarked(t, service, w)
			if run.expectNoLeak(t); !strings.Contains(run.Output, "TLP:RED") {
				t.Errorf("the marking was not seen\n%s", run.Output)
			}
		})
	}
}

// markedRun is an apply, with the plan that it printed.
type markedRun struct {
	acctest.Result
	// seenByOthers has each place that must not hold the value.
	seenByOthers map[string]string
}

func applyMarked(t *testing.T, service *acctest.Service, w *acctest.Workspace) markedRun {
	t.Helper()
	plant(t, service, w)
	w.Env["TF_LOG"], w.Env["TF_LOG_PATH"] = "TRACE", filepath.Join(w.Dir, "log")
	result := w.Run("apply", "-auto-approve", "-no-color")
	const public = sandbox.PublicCollection
	run := markedRun{result, map[string]string{
		"the plan and the messages": result.Output,
		"the log":                   w.Read("log"),
		"the public collection":     fmt.Sprintf("%s %s", service.Keys(public), service.Uploads(public)),
	}}
	if _, err := os.Stat(filepath.Join(w.Dir, "terraform.tfstate")); err == nil {
		run.seenByOthers["the outputs"] = w.Run("output", "-json").Succeeds().Stdout
	}
	return run
}

func (r markedRun) expectNoLeak(t *testing.T) {
	t.Helper()
	for place, text := range r.seenByOthers {
		for line := range strings.Lines(text) {
			if showsPlanted(line) {
				t.Errorf("the marked value is in %s: %.500s", place, line)
			}
		}
	}
	if r.ExitCode != 0 && !strings.Contains(r.Output, "RED") {
		t.Errorf("the run failed for another reason than the marking\n%s", r.Output)
	}
}
