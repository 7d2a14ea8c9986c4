package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

func describeMachine(ctx context.Context) string {
	processor, memory := procField("/proc/cpuinfo", `model name\s*: (.*)`), procField("/proc/meminfo", `MemTotal:\s*(\d+)`)
	unit := 1024.0
	if runtime.GOOS == "darwin" {
		processor, memory, unit = sysctl(ctx, "machdep.cpu.brand_string"), sysctl(ctx, "hw.memsize"), 1
	}
	parts := []string{runtime.GOOS + "/" + runtime.GOARCH, fmt.Sprintf("%d cores", runtime.GOMAXPROCS(0))}
	if processor != "" {
		parts = append(parts, processor)
	}
	if size, err := strconv.ParseFloat(memory, 64); err == nil {
		parts = append(parts, fmt.Sprintf("%.0f GiB of memory", size*unit/(1<<30)))
	}
	return strings.Join(append(parts, "built with "+runtime.Version()), ", ")
}

// procField is empty on a system that has no such file or field.
func procField(file, pattern string) string {
	content, _ := os.ReadFile(file) //nolint:gosec // A fixed path.
	if match := regexp.MustCompile(pattern).FindSubmatch(content); match != nil {
		return string(match[1])
	}
	return ""
}

func sysctl(ctx context.Context, name string) string {
	value, _ := exec.CommandContext(ctx, "sysctl", "-n", name).Output() //nolint:gosec // A fixed name.
	return strings.TrimSpace(string(value))
}
