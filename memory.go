package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// These aim at a process of under 500 MB.
const (
	memoryGoal = 400_000_000 // where the collector starts to work harder
	beyondGoal = 450_000_000 // with this much in use the aim is lost, and a limit would only cost time
)

// limitMemory keeps a large run's peak near what it uses. The framework holds several copies of a
// result, and by default the heap may grow to twice that. A fixed limit would stall a run that needs
// more, so the limit is set again after each collection.
func limitMemory() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	limit := int64(math.MaxInt64)
	if inUse := sample[0].Value.Uint64(); inUse < beyondGoal {
		limit = max(memoryGoal, int64(inUse+inUse/4))
	}
	debug.SetMemoryLimit(limit)

	// This runs after the next collection. Smaller objects share an allocation, and may never be freed.
	runtime.AddCleanup(new([32]byte), func(struct{}) { limitMemory() }, struct{}{})
}
