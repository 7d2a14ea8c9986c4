package knowngood

import (
	"encoding/binary"
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// addressSet also keeps its IPv4 ranges as plain numbers, which are several times as fast to search.
type addressSet struct {
	all           *netipx.IPSet
	firsts, lasts []uint32
}

func setOf(blocks []netip.Prefix) addressSet {
	var builder netipx.IPSetBuilder
	for _, block := range blocks {
		builder.AddPrefix(block)
	}
	var set addressSet
	set.all, _ = builder.IPSet() // It fails only for a block that is not valid, and these were parsed.
	for _, span := range set.all.Ranges() {
		if span.From().Is4() {
			set.firsts, set.lasts = append(set.firsts, number(span.From())), append(set.lasts, number(span.To()))
		}
	}
	return set
}

func number(ipv4 netip.Addr) uint32 {
	raw := ipv4.As4()
	return binary.BigEndian.Uint32(raw[:])
}

func (s addressSet) contains(addr netip.Addr) bool {
	if !addr.Is4() {
		return addr.IsValid() && s.all.Contains(addr)
	}
	wanted := number(addr)
	i, _ := slices.BinarySearch(s.lasts, wanted)
	return i < len(s.lasts) && s.firsts[i] <= wanted
}
