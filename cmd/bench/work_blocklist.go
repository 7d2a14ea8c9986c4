package main

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

const (
	firstListed = "240.0.0.0"
	minScore    = 5

	// A warm run meets a day of deltas, which together clear one address in changedShare.
	deltasInADay = 96
	changedShare = 200
)

// blocklistWork serves the rows in no order, and requires blocks that cover exactly what listed returns, in its order.
func blocklistWork(title string, served, listed func() []sandbox.IPRow) *workload {
	type result struct {
		Blocks []netip.Prefix `json:"ipv4_cidrs"`
	}
	return &workload{
		title: title, provider: ours, command: plan,
		arrange: func(t *trial) error {
			rows := served()
			random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // Equal in every run.
			random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			t.SetBase(sandbox.Spam, rows)
			return t.configure(`data "threatintel_ip_blocklist" "all" {
				  categories = [%q]
				  min_score  = %d
				  cache_dir  = "cache"
				}`, sandbox.Spam, minScore)
		},
		verify: eachInstance(func(_ *trial, all []result) error { return checkCover(all[0].Blocks, listed()) }),
	}
}

func checkCover(blocks []netip.Prefix, rows []sandbox.IPRow) error {
	for _, block := range blocks {
		for addr := block.Addr(); block.Contains(addr); addr, rows = addr.Next(), rows[1:] {
			if len(rows) == 0 || rows[0].IP != addr.String() {
				return fmt.Errorf("wrong result: the list differs from the feed at %s", addr)
			}
		}
	}
	return expect("addresses left unlisted", len(rows), 0)
}

func coldBlocklist(count int) *workload {
	rows := func() []sandbox.IPRow { return sandbox.GenerateIPRows(firstListed, count) }
	return blocklistWork(fmt.Sprintf("Plan a blocklist from %s addresses", short(count)), rows, rows)
}

// scatteredBlocklist is the worst case: no two addresses merge.
func scatteredBlocklist(count int) *workload {
	rows := func() []sandbox.IPRow {
		addresses, rows := sandbox.Addresses(firstListed, 2*count), make([]sandbox.IPRow, count)
		for i := range rows {
			rows[i] = sandbox.IPRow{IP: addresses[2*i], Score: minScore}
		}
		return rows
	}
	return blocklistWork(fmt.Sprintf("Plan a blocklist from %s addresses that do not merge", short(count)), rows, rows)
}

func warmBlocklist(count int) *workload {
	all, changed := func() []sandbox.IPRow { return sandbox.GenerateIPRows(firstListed, count) }, count/changedShare
	w := blocklistWork(fmt.Sprintf("Plan a blocklist from %s cached addresses, a day later", short(count)), all,
		func() []sandbox.IPRow { return all()[changed:] })
	arrangeCold := w.arrange
	w.arrange = func(t *trial) error {
		if err := arrangeCold(t); err != nil {
			return err
		}
		cleared := sandbox.GenerateIPRows(firstListed, changed)
		for i := range cleared {
			cleared[i].Score = 1
		}
		_, err := t.run("plan")
		for delta := range slices.Chunk(cleared, changed/deltasInADay+1) {
			t.PublishDelta(sandbox.Spam, delta)
		}
		return err
	}
	return w
}
