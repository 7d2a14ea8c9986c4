package blocklist

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-threatintel/internal/base/radix"
	"terraform-provider-threatintel/internal/client"
)

// rowKey is the first 32 bits of a row's address, with the row's index. Sorting these is several times as fast as sorting rows.
type rowKey = radix.Item[uint32]

// tableOf keeps a pull's newest row for each block, and of equally new ones the last.
func tableOf(rows []client.DeltaRow) (table, error) {
	keys := [2][]rowKey{ipv4: make([]rowKey, 0, len(rows))}
	for i := range rows {
		switch row := &rows[i]; {
		case !row.IP.Valid:
			return table{}, fmt.Errorf("the service sent a row with no address (row %d)", i+1)
		case !row.Score.Valid:
			return table{}, fmt.Errorf("the service sent no score for %s", row.IP.Prefix())
		}
		f, b := storedBlock(&rows[i].IP.Addr, rows[i].IP.Bits)
		start := b.first.low
		if f == ipv6 {
			start = b.first.high >> 32
		}
		keys[f] = append(keys[f], rowKey{Number: uint32(start), With: uint32(i)})
	}
	return table{sortedEntries(rows, keys[ipv4]), sortedEntries(rows, keys[ipv6])}, nil
}

func sortedEntries(rows []client.DeltaRow, keys []rowKey) entries {
	radix.Sort(keys)
	all := make(entries, len(keys))
	for i, key := range keys {
		row := &rows[key.With]
		_, b := storedBlock(&row.IP.Addr, row.IP.Bits)
		all[i] = entry{b, rating{row.Score.Value, row.Created.UnixMicro}}
	}

	// Rows whose addresses start alike are still in the service's order.
	anyAlike := false
	for from, to := 0, 0; from < len(all); from = to {
		for to < len(all) && keys[to].Number == keys[from].Number {
			to++
		}
		if alike := all[from:to]; len(alike) > 1 {
			anyAlike = true
			slices.Reverse(alike)
			slices.SortStableFunc(alike, func(a, b entry) int { return cmp.Or(a.compare(b.block), cmp.Compare(b.created, a.created)) })
		}
	}
	if !anyAlike {
		return all
	}
	return slices.CompactFunc(all, func(a, b entry) bool { return a.block == b.block })
}
