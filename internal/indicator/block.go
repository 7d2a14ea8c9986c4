package indicator

import (
	"net/netip"
	"strconv"
	"strings"
)

// mappedBits is the length of the prefix that marks an IPv6 address as IPv4-mapped.
const mappedBits = 96

// ParseBlock reads a CIDR block, or an address as a block of one, in any notation that ParseIP takes.
// Host bits are cleared, and an IPv4-mapped block becomes IPv4.
func ParseBlock(text string) (netip.Prefix, error) {
	if !strings.Contains(text, "/") {
		addr, err := ParseIP(text)
		return netip.PrefixFrom(addr, addr.BitLen()), err
	}
	value, length, _ := strings.Cut(restore(text), "/")
	addr, problem := parseAddress(value)
	if problem != nil {
		problem.Text = text
		return netip.Prefix{}, problem
	}
	bits, err := strconv.Atoi(length)
	switch {
	case err != nil || !isDigits(length) || bits > addr.BitLen():
		return netip.Prefix{}, refuse(text, "needs a prefix length from 0 to "+strconv.Itoa(addr.BitLen())+" after its slash")
	case addr.Is4In6() && bits < mappedBits:
		return netip.Prefix{}, refuse(text, "is IPv4-mapped, yet wider than all of IPv4; write it as an IPv4 block")
	case addr.Is4In6():
		addr, bits = addr.Unmap(), bits-mappedBits
	}
	return addr.Prefix(bits)
}
