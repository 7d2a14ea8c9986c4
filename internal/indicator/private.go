package indicator

import (
	"net/netip"
	"slices"
	"strings"
)

// PrivateBlocks is the space that means something only inside one network or host. The documentation ranges are not private.
var PrivateBlocks = MustParseBlocks(
	"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7", // private
	"100.64.0.0/10",          // shared by a carrier's customers
	"127.0.0.0/8", "::1/128", // loopback
	"169.254.0.0/16", "224.0.0.0/24", "fe80::/10", "ff02::/16", // link-local
	"0.0.0.0/32", "::/128", // unspecified
)

// internalDomains are reserved for use inside one network, or so widely used there that they will never be delegated.
var internalDomains = []string{"localhost", "localdomain", "local", "internal", "intranet", "private", "corp", "home", "lan", "home.arpa"}

// MustParseBlocks reads CIDR blocks that are written in the program.
func MustParseBlocks(texts ...string) []netip.Prefix {
	blocks := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		blocks[i] = netip.MustParsePrefix(text)
	}
	return blocks
}

// IsPrivate reports whether addr is in one of the PrivateBlocks.
func IsPrivate(addr netip.Addr) bool {
	addr = addr.Unmap()
	return slices.ContainsFunc(PrivateBlocks, func(block netip.Prefix) bool { return block.Contains(addr) })
}

// mayBePrivate tells by its first octet whether an IPv4 address needs the search.
func mayBePrivate(octet byte) bool {
	return slices.Contains([]byte{0, 10, 100, 127, 169, 172, 192, 255}, octet) || octet >= 224 && octet < 240
}

// IsPrivate reports whether the key is a private, multicast or broadcast address or an internal name, or a URL on any of them.
func (k Key) IsPrivate() bool {
	if octet, isIPv4 := k.FirstOctet(); isIPv4 && !mayBePrivate(octet) {
		return false
	}
	host := k.Host()
	if host.Name == "" {
		isMask := host.Addr.Is4() && host.Addr.As4()[0] == 255
		return IsPrivate(host.Addr) || host.Addr.IsMulticast() || isMask
	}
	for domain := range host.Domains {
		if slices.Contains(internalDomains, domain) {
			return true
		}
	}
	return !strings.Contains(host.Name, ".")
}
