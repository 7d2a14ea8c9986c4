package knowngood

import (
	"errors"
	"net/netip"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// Entry is an address, a block, a domain or a hash. It has its text, and one of the other fields.
type Entry struct {
	text   string
	block  netip.Prefix
	domain string
	hash   string
}

var (
	blockShape = regexp.MustCompile(`^[^/]*(\d|:|:[[:xdigit:]]+)/\d*$`)
	oneLabel   = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
)

// ParseEntry reads a value in any spelling that a key may have. A domain may start with "." or "*.".
func ParseEntry(text string) (Entry, error) {
	value := indicator.Trim(text)
	if name, isSuffix := cutWildcard(value); isSuffix {
		if domain, ok := parseName(name); ok {
			return Entry{text: value, domain: domain}, nil
		}
		return Entry{}, notAnEntry(text, "")
	}
	key, err := indicator.InferKey(value)
	host := key.Host()
	switch {
	case key.Type == indicator.IP:
		return Entry{text: value, block: netip.PrefixFrom(host.Addr, host.Addr.BitLen())}, nil
	case key.Type == indicator.Malware:
		return Entry{text: value, hash: key.Value}, nil
	case key.Type == indicator.URL && key.Value == host.Name:
		return Entry{text: value, domain: host.Name}, nil
	case key.Type == indicator.URL:
		return Entry{}, notAnEntry(text, "give the URL's host alone, which covers every URL on it")
	case blockShape.MatchString(value):
		block, err := indicator.ParseBlock(value)
		return Entry{text: value, block: block}, err
	}
	if refusal, ok := errors.AsType[*indicator.Error](err); ok && strings.ContainsAny(value, ".:") {
		return Entry{}, notAnEntry(text, strings.TrimSuffix("it "+refusal.Reason+": "+refusal.Detail, ": "))
	}
	return Entry{}, notAnEntry(text, "")
}

func notAnEntry(text, detail string) error {
	return &indicator.Error{Text: text, Reason: "is not an IP address, CIDR block, domain or hash", Detail: detail}
}

func cutWildcard(text string) (name string, found bool) {
	return strings.CutPrefix(strings.TrimPrefix(text, "*"), ".")
}

// parseName reads text that is known to be meant as a name, so a top-level domain will do.
func parseName(text string) (string, bool) {
	if label := strings.ToLower(strings.TrimSuffix(text, ".")); oneLabel.MatchString(label) {
		return label, true
	}
	key, err := indicator.ParseKey(indicator.URL, text)
	return key.Value, err == nil && key.Value == key.Host().Name
}

// Builder gathers the user's entries.
type Builder struct{ entries }

// NewBuilder returns a Builder with no entries.
func NewBuilder() *Builder {
	return &Builder{entries{
		blocks: map[netip.Prefix]*entry{}, domains: map[string]*entry{}, names: map[string]*entry{},
		hashes: map[string]*entry{}, exact: map[string]*entry{},
	}}
}

// Add takes one entry. Messages give source as the place where it stands.
func (b *Builder) Add(e Entry, source string) {
	written := &entry{text: e.text, source: source}
	switch {
	case e.block.IsValid():
		b.blocks[e.block] = written
	case e.domain != "":
		b.domains[e.domain] = written
	default:
		b.hashes[e.hash] = written
	}
}

// Set returns what was added, with or without the built-in list. The Builder must not be used afterwards.
func (b *Builder) Set(builtIn bool) *Set {
	set := &Set{entries: b.entries, addresses: setOf(b.blocks), parents: map[string]*entry{}}
	for _, listed := range []map[string]*entry{b.domains, b.names} {
		for name, written := range listed {
			set.addParents(name, written)
		}
	}
	if builtIn {
		set.builtIn = loadBuiltIn()
	}
	return set
}

func (s *Set) addParents(name string, written *entry) {
	_, parent, _ := strings.Cut(name, ".")
	for domain := range (indicator.Host{Name: parent}).Domains {
		// Always the same one of several, so that a message does not change from run to run.
		if first := s.parents[domain]; first == nil || written.text < first.text {
			s.parents[domain] = written
		}
	}
}
