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
	// firstOctets are those of all its IPv4 addresses.
	firstOctets [256]bool
}

func setOf[Value any](blocks map[netip.Prefix]Value) addressSet {
	var builder netipx.IPSetBuilder
	for block := range blocks {
		builder.AddPrefix(block)
	}
	var set addressSet
	set.all, _ = builder.IPSet() // It fails only for a block that is not valid, and these were parsed.
	for _, span := range set.all.Ranges() {
		if span.From().Is4() {
			set.firsts, set.lasts = append(set.firsts, number(span.From())), append(set.lasts, number(span.To()))
			for octet := number(span.From()) >> 24; octet <= number(span.To())>>24; octet++ {
				set.firstOctets[octet] = true
			}
		}
	}
	return set
}

func number(ipv4 netip.Addr) uint32 {
	raw := ipv4.As4()
	return binary.BigEndian.Uint32(raw[:])
}

func (s *addressSet) contains(addr netip.Addr) bool {
	if !addr.Is4() {
		return addr.IsValid() && s.all.Contains(addr)
	}
	return s.containsIPv4(number(addr))
}

func (s *addressSet) containsIPv4(wanted uint32) bool {
	i, _ := slices.BinarySearch(s.lasts, wanted)
	return i < len(s.lasts) && s.firsts[i] <= wanted
}

// narrowestAround gives the value of the narrowest block that holds the address, or else the zero value.
func narrowestAround[Value any](addr netip.Addr, blocks map[netip.Prefix]Value) (value Value) {
	for bits, found := addr.BitLen(), false; bits >= 0 && !found; bits-- {
		value, found = blocks[netip.PrefixFrom(addr, bits).Masked()]
	}
	return value
}
