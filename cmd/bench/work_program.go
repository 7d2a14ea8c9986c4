package main

import (
	"fmt"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// commandLine is cmd/threatintel, which scripts/bench.sh builds and puts on PATH.
var commandLine = provider{name: "threatintel"}

// programScenario times whole runs, since for an ordinary file most of the time is the program's start.
func programScenario(scaled func(int) int) scenario {
	count := scaled(500)
	table := func() []byte {
		rows := []byte("indicator,description\n")
		for i, address := range sandbox.Addresses(firstListed, count) {
			rows = fmt.Appendf(rows, "%s,Control server %d\nhxxps://login-%[2]d[.]example[.]net/reset,Phishing page\n", address, i)
		}
		return rows
	}
	rows := short(2 * count)
	check := nativeWork("Check a table of "+rows+" rows", commandLine, table, "check")
	why := nativeWork("Find a value in a table of "+rows+" rows", commandLine, table, "why", firstListed)
	return scenario{workloads: []*workload{check, why}, targets: []target{
		under(check, "s", seconds, 0.1),
		under(why, "s", seconds, 0.1),
	}}
}
