package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func stix2SourceScenario(scaled func(int) int) scenario {
	return sourceScenario("STIX 2 indicators", scaled(160_000), stix2Source, 1.25, jq, "-r", ".objects[].pattern")
}

func stix1SourceScenario(scaled func(int) int) scenario {
	return sourceScenario("STIX 1 observables", scaled(170_000), stix1Source, 4, xmllint, "--stream")
}

func listSourceScenario(scaled func(int) int) scenario {
	return sourceScenario("listed addresses", scaled(1_000_000), listSource, 3, iprange)
}

// sourceScenario compares the plan of a first apply, for a file of count addresses, with a native tool that reads the file.
func sourceScenario(kind string, count int, file func([]string) []byte, times float64, tool provider, args ...string) scenario {
	title := fmt.Sprintf("Plan %s %s in sources", short(count), kind)
	content := func() []byte {
		addresses := sandbox.Addresses(firstListed, count)
		random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // Equal in every run.
		random.Shuffle(count, func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
		return file(addresses)
	}
	planned := &workload{
		title: title, provider: ours, command: plan,
		arrange: func(t *trial) error {
			return errors.Join(t.write("source", content()), t.configure(`
				resource "threatintel_collection_reports" "all" {
				  collection_id = %q
				  sources       = ["source"]
				}
				output "addresses" { value = threatintel_collection_reports.all.key_counts["IP"] }`, sandbox.PrivateCollection))
		},
		verify: func(t *trial, _ []byte) error { return t.checkPlannedOutput("addresses", count) },
	}
	native := nativeWork(title, tool, content, args...)
	return scenario{
		workloads: []*workload{planned, native},
		targets:   append([]target{withinTimesOf(planned, native, times)}, withinMemory(planned)...),
	}
}

func (t *trial) checkPlannedOutput(name string, want int) error {
	_, err := t.run("show", "-json", planFile)
	if err != nil {
		return err
	}
	var shown struct {
		Outputs map[string]struct{ After int } `json:"output_changes"`
	}
	if err := json.Unmarshal(t.printed.Bytes(), &shown); err != nil {
		return err
	}
	return expect(name, shown.Outputs[name].After, want)
}

func listSource(addresses []string) []byte { return []byte(strings.Join(addresses, "\n") + "\n") }

func stix1Source(addresses []string) []byte {
	observable := strings.Replace(stixObservable, "<cybox:Observable>", `<cybox:Observable id="bench:o-%d">`, 1)
	file := []byte(stixStart)
	for i, address := range addresses {
		file = fmt.Appendf(file, observable, i, address)
	}
	return append(file, stixEnd...)
}

const stix2Indicator = `{"type": "indicator", "spec_version": "2.1", "id": "indicator--00000000-0000-4000-8000-%012d", ` +
	`"created": "2025-01-01T00:00:00.000Z", "modified": "2025-01-01T00:00:00.000Z", "indicator_types": ["malicious-activity"], ` +
	`"pattern": "[ipv4-addr:value = '%s']", "pattern_type": "stix", "valid_from": "2025-01-01T00:00:00Z"}`

func stix2Source(addresses []string) []byte {
	file := []byte(`{"type": "bundle", "id": "bundle--00000000-0000-4000-8000-000000000000", "objects": [`)
	for i, address := range addresses {
		file = fmt.Appendf(file, "\n"+stix2Indicator+",", i, address)
	}
	return append(bytes.TrimSuffix(file, []byte(",")), "]}\n"...)
}
