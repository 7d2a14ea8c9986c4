package blocklist

import (
	"cmp"
	"iter"
	"math"
	"net/netip"
	"slices"
	"sort"

	"go4.org/netipx"
)

// Rules choose what is listed. They are no part of the cache, so changing them costs no quota.
type Rules struct {
	MinScore   float64
	Exclude    []netip.Prefix
	MaxEntries int // for each list; 0 means no limit
}

// Lists are the fewest blocks that cover exactly the chosen addresses, sorted by address.
type Lists struct {
	IPv4, IPv6 []netip.Prefix
	Truncated  bool
	TooWide    []netip.Prefix // rows that were skipped
}

// neverListed is space that means something only inside one network or host. Blocking it would cut off the firewall's own side.
var neverListed = []string{
	"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7", // private
	"127.0.0.0/8", "::1/128", // loopback
	"169.254.0.0/16", "224.0.0.0/24", "fe80::/10", "ff02::/16", // link-local
	"0.0.0.0/32", "::/128", // unspecified
	"::ffff:0:0/96", // IPv4 in disguise, inside a wider IPv6 row
}

// merge lists an address if its score in any category is high enough.
func merge(categories []table, rules Rules) (Lists, error) {
	listed := scoresFrom(categories, rules.MinScore)
	blocks, err := cover(listed, rules.Exclude)
	if err != nil {
		return Lists{}, err
	}
	firstIPv6 := sort.Search(len(blocks), func(i int) bool { return blocks[i].Addr().Is6() })
	lists := Lists{
		IPv4:    highest(blocks[:firstIPv6], listed, rules.MaxEntries),
		IPv6:    highest(blocks[firstIPv6:], listed, rules.MaxEntries),
		TooWide: tooWide(categories),
	}
	lists.Truncated = len(lists.IPv4)+len(lists.IPv6) < len(blocks)
	return lists, nil
}

func scoresFrom(categories []table, minScore float64) iter.Seq2[netipx.IPRange, float64] {
	return func(yield func(netipx.IPRange, float64) bool) {
		for _, category := range categories {
			for addresses, score := range category.scores() {
				if score >= minScore && !yield(addresses, score) {
					return
				}
			}
		}
	}
}

func cover(listed iter.Seq2[netipx.IPRange, float64], exclude []netip.Prefix) ([]netip.Prefix, error) {
	var (
		builder netipx.IPSetBuilder
		run     netipx.IPRange // Neighbours are joined here, so that the builder holds fewer ranges.
	)
	endRun := func() {
		if run.IsValid() {
			builder.AddRange(run)
		}
	}
	for addresses := range listed {
		if run.To().Next() == addresses.From() {
			run = netipx.IPRangeFrom(run.From(), addresses.To())
			continue
		}
		endRun()
		run = addresses
	}
	endRun()

	for _, block := range exclude {
		builder.RemovePrefix(block)
	}
	for _, block := range neverListed {
		builder.RemovePrefix(netip.MustParsePrefix(block))
	}
	set, err := builder.IPSet()
	return set.Prefixes(), err
}

// highest keeps the limit blocks that hold the highest scores, lower addresses first among equals.
func highest(blocks []netip.Prefix, listed iter.Seq2[netipx.IPRange, float64], limit int) []netip.Prefix {
	if limit == 0 || len(blocks) <= limit {
		return blocks
	}
	ranked := make([]entry, len(blocks))
	for i, block := range blocks {
		ranked[i] = entry{block: block, score: math.Inf(-1)}
	}
	for addresses, score := range listed {
		i := sort.Search(len(blocks), func(i int) bool { return !netipx.PrefixLastIP(blocks[i]).Less(addresses.From()) })
		for ; i < len(blocks) && !addresses.To().Less(blocks[i].Addr()); i++ {
			ranked[i].score = max(ranked[i].score, score)
		}
	}
	slices.SortFunc(ranked, func(a, b entry) int { return cmp.Or(cmp.Compare(b.score, a.score), compareBlocks(a.block, b.block)) })

	kept := make([]netip.Prefix, limit)
	for i := range kept {
		kept[i] = ranked[i].block
	}
	slices.SortFunc(kept, compareBlocks)
	return kept
}

func tooWide(categories []table) []netip.Prefix {
	var blocks []netip.Prefix
	for _, category := range categories {
		for _, e := range category {
			if e.tooWide() {
				blocks = append(blocks, e.block)
			}
		}
	}
	slices.SortFunc(blocks, compareBlocks)
	return slices.Compact(blocks)
}
