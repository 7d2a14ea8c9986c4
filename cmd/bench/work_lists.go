package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"path"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func shuffled[T any](items []T) []T {
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // Equal in every run.
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// cappedBlocklistScenario compares a firewall's list, cut to its highest scores, with iprange merging the same addresses.
func cappedBlocklistScenario(scaled func(int) int) scenario {
	count, limit := scaled(1_000_000), scaled(10_000)
	title := fmt.Sprintf("Plan a blocklist of %s blocks from %s addresses", short(limit), short(count))
	rows := func() []sandbox.IPRow { return shuffled(sandbox.GenerateIPRows(firstListed, count)) }
	type result struct {
		Blocks []netip.Prefix `json:"ipv4_cidrs"`
	}
	planned := &workload{
		title: title, provider: ours, command: plan,
		arrange: func(t *trial) error {
			t.serveBase(rows())
			return t.configure(`data "threatintel_ip_blocklist" "all" {
				  categories  = [%q]
				  min_score   = %d
				  max_entries = %d
				}`, sandbox.Spam, minScore, limit)
		},
		verify: eachInstance(func(_ *trial, all []result) error {
			return errors.Join(expect("blocks", len(all[0].Blocks), limit), checkHighScores(all[0].Blocks, rows()))
		}),
	}
	native := nativeWork(title, iprange, func() (list []byte) {
		for _, row := range rows() {
			list = append(append(list, row.IP...), '\n')
		}
		return list
	})
	return scenario{workloads: []*workload{planned, native}, targets: append(withinMemory(planned), withinTimesOf(planned, native, 3))}
}

// serveBase writes the answer beforehand, so that the sandbox's own encoding is not on the clock. No two neighbours share a time.
func (t *trial) serveBase(rows []sandbox.IPRow) {
	items, start := make([]string, len(rows)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for i, row := range rows {
		created := start.Add(time.Duration(i) * time.Second).Format("2006-01-02T15:04:05.000Z")
		items[i] = fmt.Sprintf(`{"ip":%q,"created":%q,"score":"%g"}`, row.IP, created, row.Score)
	}
	base := &sandbox.Fault{Body: `{"data":[` + strings.Join(items, ",") + `],"pullID":1}`}
	t.Inject(func(r sandbox.Request) *sandbox.Fault {
		if r.Query.Has("pull_id") {
			return &sandbox.Fault{Body: `{"data":[],"pullID":1}`}
		}
		return base
	})
}

// checkHighScores relies on a fiftieth of the generated rows having each score, so that a hundredth all have 9.9 or more.
func checkHighScores(blocks []netip.Prefix, rows []sandbox.IPRow) error {
	high := map[string]bool{}
	for _, row := range rows {
		if row.Score >= 9.9 {
			high[row.IP] = true
		}
	}
	for _, block := range blocks {
		if !high[block.Addr().String()] {
			return fmt.Errorf("wrong result: %s was kept with a low score", block)
		}
	}
	return nil
}

// knownGoodScenario reads a million keys with and without the user's own list.
func knownGoodScenario(scaled func(int) int) scenario {
	count, entries := scaled(1_000_000), scaled(100_000)
	without := keysAgainstKnownGood(count, 0, 0)
	s := scenario{workloads: []*workload{without}}
	for _, covered := range []int{entries / 100, entries / 2} {
		with := keysAgainstKnownGood(count, entries, covered)
		s.workloads, s.targets = append(s.workloads, with), append(s.targets, target{
			work: with, promise: "under 1 second more than with no known-good entries",
			measure: func() (float64, bool) { return with.median(seconds) - without.median(seconds), true },
			holds:   func(added float64) bool { return added < 1 },
		})
	}
	return s
}

// mixedValues are addresses, domains and hashes in turn.
func mixedValues(count int) []string {
	values := sandbox.Addresses(firstListed, count)
	for i := range values {
		values[i] = []string{values[i], fmt.Sprintf("www.site-%d.com", i), fmt.Sprintf("a%031x", i)}[i%3]
	}
	return shuffled(values)
}

func keysAgainstKnownGood(count, entries, covered int) *workload {
	return &workload{
		title:    fmt.Sprintf("Plan %s keys against %s known-good entries, which cover %s", short(count), short(entries), short(covered)),
		provider: ours, command: plan,
		arrange: func(t *trial) error {
			values := mixedValues(count + entries - covered)
			source, good := listSource(values[:count]), listSource(values[count-covered:])
			return errors.Join(t.write("source", source), t.write("good", good), t.configure(`
				provider "threatintel" {
				  known_good_files   = %[1]t ? ["good"] : []
				  builtin_known_good = %[1]t
				}
				resource "threatintel_collection_reports" "all" {
				  collection_id = %q
				  sources       = ["source"]
				}
				output "keys" { value = sum(values(threatintel_collection_reports.all.key_counts)) }`,
				entries > 0, sandbox.PrivateCollection))
		},
		verify: func(t *trial, _ []byte) error { return t.checkPlannedOutput("keys", count-covered) },
	}
}

// hashLookupScenario allows a tenth for the noise between two runs of equal work.
func hashLookupScenario(scaled func(int) int) scenario {
	addresses, hashes := bulkLookups(scaled(1000)), bulkHashLookups(scaled(1000))
	return scenario{workloads: []*workload{addresses, hashes}, targets: []target{{
		work: hashes, promise: "at most 1.1 times the time of as many addresses",
		measure: func() (float64, bool) { return hashes.median(seconds) / addresses.median(seconds), true },
		holds:   func(times float64) bool { return times <= 1.1 },
	}}}
}

func bulkHashLookups(count int) *workload {
	type result struct {
		Reports map[string]struct{ Families []string }
	}
	return &workload{
		title:    fmt.Sprintf("Plan %s lookups of hashes at %s", short(count), remoteLatency),
		provider: ours, latency: remoteLatency, command: plan,
		arrange: func(t *trial) error {
			t.Inject(func(r sandbox.Request) *sandbox.Fault {
				return &sandbox.Fault{Body: fmt.Sprintf(`{"malware":{"type":"md5","risk":"high","family":[%q]}}`, path.Base(r.Path))}
			})
			hashes := make([]string, count)
			for i := range hashes {
				hashes[i] = fmt.Sprintf("a%031x", i)
			}
			return errors.Join(t.write("hashes.txt", []byte(strings.Join(hashes, "\n"))),
				t.configure(`data "threatintel_malware_reports" "all" { hashes = split("\n", file("hashes.txt")) }`))
		},
		verify: eachInstance(func(_ *trial, all []result) error {
			right := 0
			for hash, report := range all[0].Reports {
				if len(report.Families) == 1 && report.Families[0] == hash {
					right++
				}
			}
			return expect("right reports", right, count)
		}),
	}
}
