package main

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestMemoryLimitFollowsWhatIsInUse(t *testing.T) {
	await := func(what string, reached func(limit int64) bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !reached(debug.SetMemoryLimit(-1)); runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatalf("the limit did not %s", what)
			}
		}
	}
	limitMemory()
	held := make([]byte, 2*memoryGoal) // Never touched, so it takes no real memory.
	await("rise above what is held", func(limit int64) bool { return limit > 2*memoryGoal })
	runtime.KeepAlive(held)
	await("return to the goal", func(limit int64) bool { return limit == memoryGoal })
}
