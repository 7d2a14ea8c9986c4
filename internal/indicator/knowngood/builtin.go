package knowngood

import (
	"embed"
	"fmt"
	"net/netip"
	"strings"
	"sync"

	"github.com/weppos/publicsuffix-go/publicsuffix"

	"terraform-provider-threatintel/internal/indicator"
)

// The built-in list holds what malware merely uses and reports merely mention. In its files, a line in brackets names a group,
// and the comment below gives the reason. A name covers itself, its www. and the domains above it, each only with no path.
// "*." also covers the names one label below, where an operator keeps its own hosts. Customers' names mostly lie deeper,
// as in someone.spaces.live.com. "**." covers every name below, so it is only for a domain that has no customers' names at all.
//
//go:embed builtin/*.txt
var builtInFiles embed.FS

const suffixGroup = "public suffixes and their parents"

// builtInList gives the group of each value.
type builtInList struct {
	blocks    map[netip.Prefix]string
	addresses addressSet // all of blocks
	names     map[string]builtInName
	hashes    map[string]string
}

type builtInName struct {
	group string
	// coversBelow is how many labels further down the group reaches.
	coversBelow int
}

const everyLabel = 127

var loadBuiltIn = sync.OnceValue(func() *builtInList {
	list := &builtInList{blocks: map[netip.Prefix]string{}, names: map[string]builtInName{}, hashes: map[string]string{}}
	files, _ := builtInFiles.ReadDir("builtin") // Embedded files can always be read.
	for _, file := range files {
		text, _ := builtInFiles.ReadFile("builtin/" + file.Name())
		list.addFile(string(text))
	}
	list.addPublicSuffixes()
	list.addresses = setOf(list.blocks)
	return list
})

func (l *builtInList) addFile(text string) {
	var group string
	for line := range strings.Lines(text) {
		if line, _, _ = strings.Cut(line, "#"); strings.HasPrefix(line, "[") {
			group = strings.Trim(line, "[]\r\n")
			continue
		}
		for word := range strings.FieldsSeq(line) {
			switch e, err := ParseEntry(strings.TrimLeft(word, "*.")); {
			case err != nil:
				panic(fmt.Sprintf("the built-in list: %s", err))
			case e.block.IsValid():
				l.blocks[e.block] = group
			case e.hash != "":
				l.hashes[e.hash] = group
			case strings.HasPrefix(word, "**."):
				l.addName(e.domain, builtInName{group, everyLabel})
			case strings.HasPrefix(word, "*."):
				l.addName(e.domain, builtInName{group, 1})
			default:
				l.addName(e.domain, builtInName{group: group})
				l.addName("www."+e.domain, builtInName{group: group})
			}
		}
	}
}

// addPublicSuffixes takes names such as co.uk and github.io. Blocking one blocks all the unrelated sites under it.
func (l *builtInList) addPublicSuffixes() {
	for _, rule := range publicsuffix.DefaultRules() {
		switch {
		case rule.Type == publicsuffix.ExceptionType:
		case rule.Type == publicsuffix.WildcardType && !rule.Private: // A hosting company's wildcard stands for one customer's machine.
			l.addName(rule.Value, builtInName{suffixGroup, 1})
		default:
			l.addName(rule.Value, builtInName{group: suffixGroup})
		}
	}
}

// addName also adds the domains above the name, since a DNS filter that blocks one of them blocks the name too.
func (l *builtInList) addName(name string, listed builtInName) {
	for domain := range (indicator.Host{Name: name}).Domains {
		if known, found := l.names[domain]; !found || known.coversBelow < listed.coversBelow {
			l.names[domain] = listed
		}
		listed.coversBelow = 0
	}
}

// covers is for a list that may be nil.
func (l *builtInList) covers(key indicator.Key, host indicator.Host) bool {
	switch addr := host.Addr; {
	case l == nil:
		return false
	case !addr.IsValid():
		return l.groupOf(key, host) != ""
	case host.Whole || addr.IsLoopback():
		return l.addresses.contains(addr)
	default: // A resolver's address serves nobody's files. A CDN's range does, so a path on it may be a threat.
		return l.blocks[netip.PrefixFrom(addr, addr.BitLen())] != ""
	}
}

// groupOf names the group of a key that is covered.
func (l *builtInList) groupOf(key indicator.Key, host indicator.Host) string {
	switch {
	case key.Type == indicator.Malware:
		return l.hashes[key.Value]
	case host.Addr.IsValid():
		return narrowestAround(host.Addr, l.blocks)
	case !host.Whole:
		return ""
	}
	depth := 0
	for domain := range host.Domains {
		if listed := l.names[domain]; listed.group != "" && depth <= listed.coversBelow {
			return listed.group
		}
		depth++
	}
	return ""
}
