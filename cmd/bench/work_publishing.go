package main

import (
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func publishingScenario(scaled func(int) int) scenario {
	size := scaled(100_000)
	small, large, unchanged, changed := firstPublication(scaled(10_000)), firstPublication(size), publishedPlan(size), oneValueChanged(size)
	return scenario{workloads: []*workload{small, large, unchanged, changed}, targets: append(
		[]target{under(large, "seconds", seconds, 60), linear(small, large), under(large, "MB of state", stateMB, 8)},
		withinMemory(large, unchanged, changed)...,
	)}
}

func (t *trial) configurePublishing(count int) error {
	return errors.Join(t.write("keys.txt", mixedKeys(count)), t.configure(`resource "threatintel_taxii2_indicators" "all" {
		  root          = %q
		  collection_id = %q
		  producer      = "Example CERT"
		  sources       = ["keys.txt"]
		}`, sandbox.SharingRoot, sandbox.TAXII2Shared))
}

func (t *trial) publish(count int) error {
	err := t.configurePublishing(count)
	if err == nil {
		_, err = t.run(apply...)
	}
	return err
}

// checkPublished requires that each value is live exactly once, and that no rule of STIX was broken.
func (t *trial) checkPublished(count int) error {
	return errors.Join(expect("live objects", len(t.LiveValues(sandbox.TAXII2Shared)), count),
		expect("breaches of STIX", len(t.Breaches(sandbox.TAXII2Shared)), 0))
}

func (t *trial) checkWrites(want int) error {
	writes := 0
	for _, r := range t.Requests() {
		if r.Method != http.MethodGet {
			writes++
		}
	}
	return expect("requests of objects", writes, want)
}

func firstPublication(count int) *workload {
	return &workload{
		title: fmt.Sprintf("Publish %s indicators to TAXII 2", short(count)), provider: ours, command: apply,
		arrange: func(t *trial) error { return t.configurePublishing(count) },
		verify:  func(t *trial, _ []byte) error { return t.checkPublished(count) },
	}
}

func publishedPlan(count int) *workload {
	return &workload{
		title: fmt.Sprintf("Plan with no change, %s published", short(count)), provider: ours, command: planNoChange,
		arrange: func(t *trial) error { return t.publish(count) },
		verify:  func(t *trial, _ []byte) error { return errors.Join(t.checkPublished(count), t.checkWrites(0)) },
	}
}

func oneValueChanged(count int) *workload {
	return &workload{
		title: fmt.Sprintf("Replace one of %s published values", short(count)), provider: ours, command: apply,
		arrange: func(t *trial) error {
			if err := t.publish(count); err != nil {
				return err
			}
			return t.write("keys.txt", append(mixedKeys(count-1), "another.example.org\n"...))
		},
		verify: func(t *trial, _ []byte) error { return errors.Join(t.checkPublished(count), t.checkWrites(1)) },
	}
}
