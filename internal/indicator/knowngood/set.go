// Package knowngood tells which values must never be filed or blocked: those on the user's own lists, and on a built-in one.
package knowngood

import (
	"fmt"
	"net/netip"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
)

// Origin says which list covers a value.
type Origin uint8

// A value on both lists counts as Own.
const (
	None Origin = iota
	BuiltIn
	Own
)

// Set is safe for concurrent use. A nil Set covers nothing.
type Set struct {
	entries
	builtIn   *builtInList      // nil if it is switched off
	addresses addressSet        // all of entries.blocks
	parents   map[string]*entry // the domains above a listed name
}

// entries are the user's own, grouped by how they match a key.
type entries struct {
	blocks   map[netip.Prefix]*entry
	domains  map[string]*entry // with their subdomains, and every URL on them
	names    map[string]*entry // that name alone, with no path
	hashes   map[string]*entry
	exact    map[string]*entry // whole URLs and CVEs, which only a warning list holds
	patterns []patternList
}

// entry is a value as the user wrote it.
type entry struct {
	text   string
	source string // an argument's name or a file's path
}

func (e *entry) String() string { return fmt.Sprintf("%s in %s", indicator.Quote(e.text), e.source) }

// Covers says which list holds the key, if any.
func (s *Set) Covers(key indicator.Key) Origin {
	if s == nil {
		return None
	}
	if octet, isIPv4 := key.FirstOctet(); isIPv4 && len(s.patterns) == 0 {
		return s.coversIPv4(octet, key.Value)
	}
	host := key.Host()
	switch {
	case s.addresses.contains(host.Addr), s.byName(key, host) != nil, s.matchesPattern(key):
		return Own
	case s.builtIn.covers(key, host):
		return BuiltIn
	}
	return None
}

// coversIPv4 is the short way for the keys that fill the longest lists.
func (s *Set) coversIPv4(firstOctet byte, address string) Origin {
	if !s.addresses.firstOctets[firstOctet] && (s.builtIn == nil || !s.builtIn.addresses.firstOctets[firstOctet]) {
		return None
	}
	switch number, _ := indicator.CanonicalIPv4(address); {
	case s.addresses.containsIPv4(number):
		return Own
	case s.builtIn != nil && s.builtIn.addresses.containsIPv4(number):
		return BuiltIn
	}
	return None
}

// Why names what covers the key, for a message: `"example.com" in known_good`, or `the built-in list (public resolvers)`.
// It is empty for a key that is not covered. An own entry is quoted, and may be the key itself.
func (s *Set) Why(key indicator.Key) string {
	host := key.Host()
	switch s.Covers(key) {
	case Own:
		return s.ownEntry(key, host).String()
	case BuiltIn:
		return "the built-in list (" + s.builtIn.groupOf(key, host) + ")"
	default:
		return ""
	}
}

// WhyBelow names an own entry that lies below the domain, or is empty. A DNS filter that blocks the domain blocks that entry too.
func (s *Set) WhyBelow(domain string) string {
	if s == nil || s.parents[domain] == nil {
		return ""
	}
	return s.parents[domain].String()
}

// Blocks returns the addresses that the set lists. A pattern may cover more: see HasAddressPatterns.
func (s *Set) Blocks() []netip.Prefix {
	if s == nil {
		return nil
	}
	blocks := s.addresses.all.Prefixes()
	if s.builtIn != nil {
		blocks = append(blocks, s.builtIn.addresses.all.Prefixes()...)
	}
	return blocks
}

// HasAddressPatterns reports whether Covers may hold for an address outside Blocks.
func (s *Set) HasAddressPatterns() bool {
	return s != nil && slices.ContainsFunc(s.patterns, func(list patternList) bool { return list.appliesTo(indicator.IP) })
}

func (s *Set) byName(key indicator.Key, host indicator.Host) *entry {
	if key.Type == indicator.Malware {
		return s.hashes[key.Value]
	}
	for domain := range host.Domains {
		if found := s.domains[domain]; found != nil {
			return found
		}
	}
	if found := s.names[host.Name]; found != nil && host.Whole {
		return found
	}
	return s.exact[key.Value]
}

func (s *Set) matchesPattern(key indicator.Key) bool {
	return slices.ContainsFunc(s.patterns, func(list patternList) bool { return list.covers(key) })
}

// ownEntry finds the entry behind a match. It is slower than Covers, which need not know.
func (s *Set) ownEntry(key indicator.Key, host indicator.Host) *entry {
	if found := narrowestAround(host.Addr, s.blocks); found != nil {
		return found
	}
	for _, list := range s.patterns {
		if list.covers(key) {
			return list.entryFor(key)
		}
	}
	return s.byName(key, host)
}
