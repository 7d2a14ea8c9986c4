//go:build !unix

package main

import "os"

// peakBytes is 0, which the report shows as not measured.
func peakBytes(*os.ProcessState) int64 { return 0 }
