package blocklist

import (
	"cmp"
	"iter"
	"math"
	"net/netip"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// Rules choose what is listed. They are no part of the cache, so changing them costs no quota.
type Rules struct {
	MinScore   float64
	Own        OwnAddresses
	Exclude    []netip.Prefix
	KnownGood  *knowngood.Set
	MaxEntries int // for each list; 0 means no limit
}

// Lists are the fewest blocks that cover exactly the chosen addresses, sorted by address.
type Lists struct {
	IPv4, IPv6 []netip.Prefix
	Truncated  bool
	TooWide    []netip.Prefix // rows that were skipped
	KnownGood  []netip.Prefix // blocks left out because they are known to be good
}

// IPv4Addresses counts the addresses in the IPv4 list.
func (l Lists) IPv4Addresses() (count int64) {
	for _, prefix := range l.IPv4 {
		count += 1 << (32 - prefix.Bits())
	}
	return count
}

// neverListed is private space, which is the firewall's own side, what is no one machine's address, and IPv4 in IPv6 form,
// through which an IPv6 row could block an address that the IPv4 list leaves out.
var neverListed = slices.Concat(indicator.PrivateBlocks, indicator.MustParseBlocks(
	"0.0.0.0/8", "255.255.255.255/32", "224.0.0.0/4", "ff00::/8", // this network, broadcast and multicast
	"::ffff:0:0/96", "64:ff9b::/96", "64:ff9b:1::/48", // IPv4-mapped and NAT64
))

// merge lists an address if it is the user's own, or its score in any category is high enough.
func merge(categories []table, rules Rules) Lists {
	var lists Lists
	for f, list := range []*[]netip.Prefix{ipv4: &lists.IPv4, ipv6: &lists.IPv6} {
		m := merger{family: family(f), categories: categories, Rules: rules, own: spansOf(family(f), rules.Own.Blocks)}
		unwanted := union(append(spansOf(m.family, slices.Concat(rules.Exclude, neverListed)), m.unlessReleased(rules.Own.Benign)...))
		listed, _ := m.chosen().split(unwanted)
		listed, good := listed.split(m.knownGood())

		blocks := listed.blocks()
		if rules.MaxEntries > 0 && len(blocks) > rules.MaxEntries {
			blocks, lists.Truncated = m.keepBest(blocks), true
		}
		*list = m.prefixes(blocks)
		lists.KnownGood = append(lists.KnownGood, m.prefixes(good.blocks())...)
		lists.TooWide = append(lists.TooWide, m.prefixes(m.tooWideRows())...)
	}
	return lists
}

// merger makes the list of one family.
type merger struct {
	Rules
	family     family
	categories []table
	own        spans
}

func (m merger) chosen() spans {
	rows := len(m.own)
	for _, category := range m.categories {
		rows += len(category[m.family])
	}
	all := make([]span, 0, rows)
	for _, category := range m.categories {
		listed := spans(all[len(all):]) // Built in place, unless nested blocks make more spans than rows.
		for addresses, r := range category.ratings(m.family) {
			if r.score >= m.MinScore {
				listed = listed.add(addresses)
			}
		}
		all = append(all, listed...)
	}
	return union(append(all, m.own...))
}

func (m merger) unlessReleased(blocks []netip.Prefix) spans {
	kept, _ := spansOf(m.family, blocks).split(spansOf(m.family, m.Own.Released))
	return kept
}

// maxPatternBits is the widest row, in host bits, whose addresses are each tried against the known-good patterns.
// No IPv4 row that is listed is wider.
const maxPatternBits = 16

func (m merger) knownGood() spans {
	good := m.unlessReleased(m.KnownGood.Blocks())
	if !m.KnownGood.HasAddressPatterns() {
		return good
	}
	tryEach := func(b block) {
		for at, left := b.first, 1<<b.hostBits; b.hostBits <= maxPatternBits && left > 0; at, left = at.next(), left-1 {
			text := m.family.prefix(block{first: at}).Addr().String()
			if m.KnownGood.Covers(indicator.Key{Type: indicator.IP, Value: text}) == knowngood.Own {
				good = append(good, span{at, at})
			}
		}
	}
	for _, category := range m.categories {
		for _, e := range category[m.family] {
			if e.score >= m.MinScore {
				tryEach(e.block)
			}
		}
	}
	for _, prefix := range m.Own.Blocks {
		if f, b := blockOf(prefix); f == m.family {
			tryEach(b)
		}
	}
	return union(good)
}

// rank puts the higher score first, and the newer of equal ones.
func (r rating) rank(other rating) int {
	if r.score != other.score {
		return cmp.Compare(other.score, r.score)
	}
	return cmp.Compare(other.created, r.created)
}

// ratings gives those of each category, and of the user's own addresses, which outrank every score.
func (m merger) ratings() []iter.Seq2[span, rating] {
	all := []iter.Seq2[span, rating]{func(yield func(span, rating) bool) {
		for _, addresses := range m.own {
			if !yield(addresses, rating{score: math.Inf(1)}) {
				return
			}
		}
	}}
	for _, category := range m.categories {
		all = append(all, category.ratings(m.family))
	}
	return all
}

// keepBest keeps the MaxEntries blocks that hold the best ratings, lower addresses first among equals.
func (m merger) keepBest(blocks []block) []block {
	best := slices.Repeat([]rating{{score: math.Inf(-1)}}, len(blocks))
	for _, ratings := range m.ratings() {
		first := 0
		for addresses, r := range ratings {
			for first < len(blocks) && blocks[first].last().less(addresses.first) {
				first++
			}
			for i := first; i < len(blocks) && !addresses.last.less(blocks[i].first); i++ {
				if r.rank(best[i]) < 0 {
					best[i] = r
				}
			}
		}
	}

	// Sorting every block is slow, so candidates are cut back to the limit whenever they reach twice that.
	var (
		kept  []int
		worst = rating{score: math.Inf(-1)}
	)
	trim := func() {
		slices.SortFunc(kept, func(a, b int) int { return cmp.Or(best[a].rank(best[b]), a-b) })
		kept = kept[:m.MaxEntries]
		worst = best[kept[m.MaxEntries-1]]
	}
	for i, r := range best {
		if r.rank(worst) < 0 {
			if kept = append(kept, i); len(kept)/2 == m.MaxEntries {
				trim()
			}
		}
	}
	trim()

	slices.Sort(kept)
	for i, at := range kept {
		blocks[i] = blocks[at]
	}
	return blocks[:len(kept)]
}

func (m merger) tooWideRows() []block {
	var blocks []block
	for _, category := range m.categories {
		for _, e := range category[m.family] {
			if m.family.tooWide(e.block) {
				blocks = append(blocks, e.block)
			}
		}
	}
	slices.SortFunc(blocks, block.compare)
	return slices.Compact(blocks)
}

func (m merger) prefixes(blocks []block) []netip.Prefix {
	prefixes := make([]netip.Prefix, len(blocks))
	for i, b := range blocks {
		prefixes[i] = m.family.prefix(b)
	}
	return prefixes
}
