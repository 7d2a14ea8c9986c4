// Package blocklist keeps each category's scores current, and merges them into CIDR lists.
//
// A category is a table with one score for each address or block that the service has named. The
// lists follow from the tables alone, never from the order in which pulls came, so a table kept
// current by deltas gives the same lists as a fresh base.
package blocklist

import (
	"cmp"
	"fmt"
	"iter"
	"net/netip"
	"slices"

	"go4.org/netipx"

	"terraform-provider-threatintel/internal/client"
)

type entry struct {
	block   netip.Prefix
	score   float64
	created int64 // in microseconds; 0 if not known
}

// table holds each block once, sorted by address, with a block before those inside it. It is never changed.
type table []entry

func compareBlocks(a, b netip.Prefix) int {
	return cmp.Or(a.Addr().Compare(b.Addr()), cmp.Compare(a.Bits(), b.Bits()))
}

// tableOf keeps a pull's newest row for each block, and of equally new ones the last.
func tableOf(rows []client.DeltaRow) (table, error) {
	order := make([]int, len(rows))
	for i, row := range rows {
		switch {
		case !row.IP.Prefix.IsValid():
			return nil, fmt.Errorf("the service sent a row with no address (row %d)", i+1)
		case !row.Score.Valid:
			return nil, fmt.Errorf("the service sent no score for %s", row.IP.Prefix)
		}
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(compareBlocks(rows[a].IP.Prefix, rows[b].IP.Prefix), cmp.Compare(rows[b].Created.UnixMicro, rows[a].Created.UnixMicro), b-a)
	})
	entries := make(table, len(rows))
	for i, at := range order {
		entries[i] = entry{block: rows[at].IP.Prefix, score: rows[at].Score.Value, created: rows[at].Created.UnixMicro}
	}
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.block == b.block }), nil
}

// with returns the table after a later pull, whose entries replace those for the same blocks.
func (t table) with(later table) table {
	if len(later) == 0 {
		return t
	}
	merged := make(table, 0, len(t)+len(later))
	for _, change := range later {
		at, replaces := slices.BinarySearchFunc(t, change.block, func(e entry, block netip.Prefix) int { return compareBlocks(e.block, block) })
		merged = append(append(merged, t[:at]...), change)
		if replaces {
			at++
		}
		t = t[at:]
	}
	return append(merged, t...)
}

// The widest rows that are believed.
const (
	widestIPv4 = 16
	widestIPv6 = 32
)

func (e entry) tooWide() bool {
	if e.block.Addr().Is4() {
		return e.block.Bits() < widestIPv4
	}
	return e.block.Bits() < widestIPv6
}

// scores yields ranges that do not overlap, in order. Where blocks overlap the newest one gives
// the score, and of equally new ones the narrowest.
func (t table) scores() iter.Seq2[netipx.IPRange, float64] {
	return func(yield func(netipx.IPRange, float64) bool) {
		for rest, more := t, true; more && len(rest) > 0; {
			if rest[0].tooWide() {
				rest = rest[1:]
			} else {
				rest, more = rest.scoreFirst(rest[0], yield)
			}
		}
	}
}

// scoreFirst yields the ranges of the first block, given the newest entry that covers all of it.
// It returns the entries after that block.
func (t table) scoreFirst(newest entry, yield func(netipx.IPRange, float64) bool) (rest table, more bool) {
	outer := t[0]
	if outer.created >= newest.created {
		newest = outer
	}
	// A range that ends before it starts is empty; so is one that would pass either end of the address space.
	gap := func(from, to netip.Addr) bool {
		between := netipx.IPRangeFrom(from, to)
		return !between.IsValid() || yield(between, newest.score)
	}
	next := outer.block.Addr()
	for rest = t[1:]; len(rest) > 0 && outer.block.Contains(rest[0].block.Addr()); {
		inner := rest[0].block
		if !gap(next, inner.Addr().Prev()) {
			return nil, false
		}
		if rest, more = rest.scoreFirst(newest, yield); !more {
			return nil, false
		}
		next = netipx.PrefixLastIP(inner).Next()
	}
	return rest, gap(next, netipx.PrefixLastIP(outer.block))
}
