//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes is the largest resident size that a process had.
func peakBytes(state *os.ProcessState) int64 {
	used, _ := state.SysUsage().(*syscall.Rusage)
	peak := int64(used.Maxrss) //nolint:unconvert // It is an int32 on some systems.
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
