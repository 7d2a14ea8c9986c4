package main

import (
	"net/netip"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func TestReportJudgesMediansAndWorstRuns(t *testing.T) {
	o, err := parseOptions([]string{"-scenarios", "lookups,keys"})
	if err != nil {
		t.Fatal(err)
	}
	lookups, keys := o.scenarios[0].workloads, o.scenarios[1].workloads
	lookups[0].samples = []sample{{seconds: 9, connections: 32}, {seconds: 1, connections: 33}, {seconds: 2, connections: 32}}
	lookups[1].samples = []sample{{seconds: 20}, {seconds: 30}}
	keys[0].samples = []sample{{seconds: 1, requests: 15}}

	page := report(o, "a machine", "a CLI")
	for _, want := range []string{
		"| Plan 1,000 lookups at 50ms | threatintel | 2 (1 to 9) |",
		"as fast as http 3.6.0 | 12.5 | held |",
		"at most 32 connections | 33 | **missed** |",
		"as fast as restapi 3.0.0 |  | not measured |",
		"at most 15 requests | 15 | held |",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q:\n%s", want, page)
		}
	}
	if o.scale = 0.1; strings.Contains(report(o, "", ""), "held") {
		t.Error("a target was judged at another scale")
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for _, argument := range []string{"-scenarios=lookup", "-runs=0", "-scale=0", "keys"} {
		if _, err := parseOptions([]string{argument}); err == nil {
			t.Errorf("%s was accepted", argument)
		}
	}
}

func TestOnlyAnExactCoverPasses(t *testing.T) {
	for block, exact := range map[string]bool{"240.0.0.0/30": true, "240.0.0.0/31": false, "240.0.0.0/29": false, "240.0.0.4/30": false} {
		if err := checkCover([]netip.Prefix{netip.MustParsePrefix(block)}, sandbox.GenerateIPRows(firstListed, 4)); (err == nil) != exact {
			t.Errorf("%s gave %v", block, err)
		}
	}
}
