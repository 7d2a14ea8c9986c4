package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
)

// The CLI starts this program in a provider's place. It then runs the provider as its only
// child, which is how that process's memory and CPU time are told from the CLI's.
const (
	meteredVariable = "BENCH_METERED_PROGRAM"
	usageVariable   = "BENCH_USAGE_FOLDER"
)

type usage struct {
	CPUSeconds float64
	PeakBytes  int64
}

func cpuSeconds(state *os.ProcessState) float64 {
	return (state.UserTime() + state.SystemTime()).Seconds()
}

// meter makes its file first, so that a process that is killed leaves an empty one and is not overlooked.
func meter(program, folder string) (exitCode int) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // The CLI decides when a plugin ends.
	file, err := os.CreateTemp(folder, "")
	if err != nil {
		log.Print(err)
		return 1
	}
	child := exec.Command(program) //nolint:gosec,noctx // The benchmark names the program, and the CLI ends it.
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err = child.Run(); child.ProcessState != nil {
		err = json.NewEncoder(file).Encode(usage{CPUSeconds: cpuSeconds(child.ProcessState), PeakBytes: peakBytes(child.ProcessState)})
	}
	if err := errors.Join(err, file.Close()); err != nil {
		log.Print(err)
		return 1
	}
	return child.ProcessState.ExitCode()
}

// totalUsage joins the several processes that one CLI run starts, one after another.
func totalUsage(folder string) (usage, error) {
	files, err := os.ReadDir(folder)
	if err != nil || len(files) == 0 {
		return usage{}, errors.Join(errors.New("no provider process was measured"), err)
	}
	var total usage
	for _, file := range files {
		var one usage
		content, err := os.ReadFile(filepath.Join(folder, file.Name())) //nolint:gosec // The benchmark's own folder.
		if err := errors.Join(err, json.Unmarshal(content, &one)); err != nil {
			return usage{}, fmt.Errorf("a provider process was killed before it could be measured: %w", err)
		}
		total = usage{CPUSeconds: total.CPUSeconds + one.CPUSeconds, PeakBytes: max(total.PeakBytes, one.PeakBytes)}
	}
	return total, nil
}
