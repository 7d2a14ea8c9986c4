package main

import (
	"slices"
	"time"
)

// scenario is a group of workloads that are compared with each other, and the targets that they are held to.
type scenario struct {
	workloads []*workload
	targets   []target
}

// scenarios are built with a function that scales their sizes.
var scenarios = map[string]func(scaled func(int) int) scenario{
	"lookups":   lookupScenario,
	"keys":      keyScenario,
	"unchanged": unchangedScenario,
	"quota":     quotaScenario,
	"blocklist": blocklistScenario,
	"stix":      stixScenario,
	"events":    eventScenario,
	"proxy":     proxyScenario,
	"grouped":   groupedEventScenario,

	"stix2-source": stix2SourceScenario,
	"stix1-source": stix1SourceScenario,
	"list-source":  listSourceScenario,
	"program":      programScenario,

	"capped-blocklist": cappedBlocklistScenario,
	"known-good":       knownGoodScenario,
	"hash-lookups":     hashLookupScenario,

	"uploads":          uploadScenario,
	"large-collection": largeCollectionScenario,
	"bombs":            bombScenario,
	"memory":           memoryScenario,
	"publishing":       publishingScenario,
}

const (
	// remoteLatency is for the comparisons with peers. The other workloads have none, since a fixed wait would hide growth.
	remoteLatency = 50 * time.Millisecond

	linearLimit   = 12 // times the time, for ten times the size
	memoryLimitMB = 500
)

func lookupScenario(scaled func(int) int) scenario {
	bulk, generic := bulkLookups(scaled(1000)), httpLookups(scaled(1000))
	return scenario{workloads: []*workload{bulk, generic}, targets: []target{
		fasterThan(bulk, generic, 10),
		atMost(bulk, "connections", connections, 32),
	}}
}

func keyScenario(scaled func(int) int) scenario {
	bulk, generic := bulkKeys(scaled(1000)), restAPIKeys(scaled(1000))
	return scenario{workloads: []*workload{bulk, generic}, targets: []target{
		fasterThan(bulk, generic, 40),
		atMost(bulk, "requests", requests, 15),
	}}
}

func unchangedScenario(scaled func(int) int) scenario {
	small, large := unchangedKeys(scaled(10_000)), unchangedKeys(scaled(100_000))
	return scenario{workloads: []*workload{small, large}, targets: []target{
		linear(small, large),
		under(large, "MB of state", stateMB, 4),
	}}
}

func blocklistScenario(scaled func(int) int) scenario {
	size := scaled(1_000_000)
	small, large, warm, scattered := coldBlocklist(scaled(100_000)), coldBlocklist(size), warmBlocklist(size), scatteredBlocklist(size)
	return scenario{workloads: []*workload{small, large, warm, scattered}, targets: slices.Concat(
		[]target{linear(small, large)},
		withinMemory(large, warm, scattered),
		[]target{readsUnder(warm, large, 1)},
	)}
}

func stixScenario(scaled func(int) int) scenario {
	small, large := stixUpload(scaled(5*megabyte)), stixUpload(scaled(50*megabyte))
	return scenario{workloads: []*workload{small, large}, targets: append([]target{linear(small, large)}, withinMemory(large)...)}
}

func eventScenario(scaled func(int) int) scenario {
	small, large := readEvents(scaled(10_000), true), readEvents(scaled(100_000), true)
	return scenario{workloads: []*workload{small, large, readEvents(scaled(100_000), false)}, targets: []target{linear(small, large)}}
}
