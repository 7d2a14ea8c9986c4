// Package parallel shares a long loop among the machine's cores.
package parallel

import (
	"runtime"
	"sync"
)

// Worthwhile is the number of items below which one core is as quick.
const Worthwhile = 1 << 14

// Parts cuts the indexes below count into ranges, runs work on each at once, and waits for all.
func Parts(count int, work func(from, to int)) {
	if count < Worthwhile {
		work(0, count)
		return
	}
	var running sync.WaitGroup
	parts := runtime.GOMAXPROCS(0)
	for part := range parts {
		running.Go(func() { work(count*part/parts, count*(part+1)/parts) })
	}
	running.Wait()
}
