package blocklist

import (
	"cmp"
	"math"
	"net/netip"
	"slices"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// Rules choose what is listed. They are no part of the cache, so changing them costs no quota.
type Rules struct {
	MinScore   float64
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

// neverListed is private space, which is the firewall's own side, and the IPv4-mapped range, which a wide IPv6 row may hold.
var neverListed = append(indicator.MustParseBlocks("::ffff:0:0/96"), indicator.PrivateBlocks...)

// merge lists an address if its score in any category is high enough.
func merge(categories []table, rules Rules) Lists {
	var lists Lists
	for f, list := range []*[]netip.Prefix{ipv4: &lists.IPv4, ipv6: &lists.IPv6} {
		m := merger{family: family(f), categories: categories, Rules: rules}
		listed, _ := m.reachingMinScore().split(spansOf(m.family, slices.Concat(rules.Exclude, neverListed)))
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
}

func (m merger) reachingMinScore() spans {
	var rows int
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
	return union(all)
}

// maxPatternBits is the widest row, in host bits, whose addresses are each tried against the known-good patterns.
// No IPv4 row that is listed is wider.
const maxPatternBits = 16

func (m merger) knownGood() spans {
	good := spansOf(m.family, m.KnownGood.Blocks())
	if !m.KnownGood.HasAddressPatterns() {
		return good
	}
	for _, category := range m.categories {
		for _, e := range category[m.family] {
			if e.score < m.MinScore || e.hostBits > maxPatternBits {
				continue
			}
			for at, left := e.first, 1<<e.hostBits; left > 0; at, left = at.next(), left-1 {
				text := m.family.prefix(block{first: at}).Addr().String()
				if m.KnownGood.Covers(indicator.Key{Type: indicator.IP, Value: text}) != knowngood.None {
					good = append(good, span{at, at})
				}
			}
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

// keepBest keeps the MaxEntries blocks that hold the best ratings, lower addresses first among equals.
func (m merger) keepBest(blocks []block) []block {
	best := slices.Repeat([]rating{{score: math.Inf(-1)}}, len(blocks))
	for _, category := range m.categories {
		first := 0
		for addresses, r := range category.ratings(m.family) {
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
