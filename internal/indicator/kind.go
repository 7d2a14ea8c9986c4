package indicator

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// otherRoots are in use although the public root does not have them: reserved, internal and alternative ones.
var otherRoots = strings.Fields(`example test invalid localhost local localdomain internal intranet private corp home lan alt
	onion i2p loki bit coin bazar emc lib eth crypto geek libre null oss pirate dyn fur indy parody bbs chan gopher neo`)

// Kind is finer than Type: ipv4, ipv6, domain, url, md5, sha1, sha256 or cve. It is empty for a key with no Type.
func (k Key) Kind() string {
	switch {
	case k.Type == IP && strings.IndexByte(k.Value, ':') >= 0:
		return "ipv6"
	case k.Type == IP:
		return "ipv4"
	case k.Type == URL && strings.ContainsAny(k.Value, ":/?#"):
		return "url"
	case k.Type == URL:
		return "domain"
	case k.Type == Vulnerability:
		return "cve"
	case k.Type != Malware:
		return ""
	case strings.HasPrefix(k.Value, "MD5:"):
		return "md5"
	case strings.HasPrefix(k.Value, "SHA1:"):
		return "sha1"
	}
	return "sha256"
}

// FirstOctet starts an IPv4 key. It tells most of a long list from a few ranges, at a fraction of the cost of reading each address.
func (k Key) FirstOctet() (octet byte, isIPv4 bool) {
	for i := 0; k.Type == IP && i < min(len(k.Value), len("255.")); i++ {
		if k.Value[i] == '.' {
			return octet, true
		}
		octet = octet*10 + k.Value[i] - '0'
	}
	return 0, false
}

// HasKnownRoot reports whether a name in lower case ends in a top-level domain that is in use.
func HasKnownRoot(name string) bool {
	ending := name[strings.LastIndexByte(name, '.')+1:]
	suffix, icann := publicsuffix.PublicSuffix(name)
	return icann || suffix != ending || slices.Contains(otherRoots, ending)
}

// Contains reports whether key is among the sorted keys.
func Contains(keys []Key, key Key) bool {
	_, found := slices.BinarySearchFunc(keys, key, Compare)
	return found
}
