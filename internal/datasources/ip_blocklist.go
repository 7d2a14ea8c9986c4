package datasources

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/blocklist"
	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

const ipBlocklistDescription = "Turns categories of the IP feed, your own files or both into CIDR lists for a WAF or a firewall. " +
	"Categories need a paid account, and files need none.\n\n" +
	"An address is listed if its newest score in any of the categories reaches `min_score`, or if a file gives it alone or in a block " +
	"or range. What a file calls benign, the provider's known-good values, and private, loopback, link-local, multicast and NAT64 space " +
	"are left out. The [blocklists guide](../guides/blocklists.md) has the details.\n\n" +
	"A short list would open the firewall, so any failed pull, a 404, a row that cannot be read, " +
	"a category that has lost over half its rows, or fewer than `min_entries` blocks is an error.\n\n" +
	"~> A category's first pull, its base, costs a record of quota for each row. Its size is not known beforehand, so `max_records` can " +
	"stop the run only after the pull that passes it. Keep `cache_dir` between runs, and later ones pull only what has changed." +
	markingsNote

var (
	blocklistCategories = texts("categories", "Categories to list, in any letter case: any of "+client.CategoryChoices+".",
		client.ParseCategory)
	blocklistMinScore = decimal("min_score", "Lowest score that is listed. The service scores from 1 (no known risk) to 10. "+
		"Required with `categories`.", 0, 10)
	blocklistExclude = texts("exclude", "Addresses and CIDR blocks that this list never holds. They are also cut out of wider blocks.",
		indicator.ParseBlock)
	blocklistMaxEntries = whole("max_entries", "Most blocks in each list, after merging. Those that hold your own addresses stay, "+
		"then those with the highest scores, and the newest among equal scores. Default no limit.", 1)
	blocklistMaxAddresses = whole("max_ipv4_addresses", "Most addresses that the IPv4 list may cover; more is an error. "+
		"Default 67,108,864, which is 2^26. Once it is set, your files may hold IPv4 blocks wider than /16.", 0).or(1 << 26)
)

type ipBlocklistResult struct {
	IPv4         []string       `tfsdk:"ipv4_cidrs" doc:"The fewest blocks that cover the IPv4 addresses, sorted. One address ends in /32."`
	IPv6         []string       `tfsdk:"ipv6_cidrs" doc:"The same for IPv6. One address ends in /128."`
	IPv4Shards   [][]string     `tfsdk:"ipv4_shards" doc:"ipv4_cidrs, dealt into as many lists as shards says. A shard may be empty."`
	IPv6Shards   [][]string     `tfsdk:"ipv6_shards" doc:"The same for ipv6_cidrs."`
	AddressCount int64          `tfsdk:"ipv4_address_count" doc:"Number of addresses that ipv4_cidrs covers."`
	KnownGood    []string       `tfsdk:"known_good_left_out" doc:"Blocks that would have been listed, but are known to be good."`
	HeldCounts   map[string]int `tfsdk:"held_back_counts" doc:"Number of the files' values that are held back for each reason."`
	Truncated    bool           `tfsdk:"truncated" doc:"Whether max_entries cut blocks from either list."`
}

func ipBlocklist() datasource.DataSource {
	return declare(source[ipBlocklistResult]{
		name:        "ip_blocklist",
		description: ipBlocklistDescription,
		arguments: withReading(
			blocklistCategories, blocklistMinScore, blocklistExclude, listCacheDir,
			listMinEntries, blocklistMaxEntries, blocklistMaxAddresses, listMaxShrink, listShards, listShardCapacity,
		),
		check: checkIPBlocklist,
		fetch: fetchIPBlocklist,
	})
}

func checkIPBlocklist(r *read) error {
	switch hasCategories := len(blocklistCategories.of(r)) > 0; {
	case !hasCategories && !r.namesFiles():
		return blocklistCategories.refuse("No categories to list",
			"Give at least one of %s, or files in sources, text_sources or documents.", client.CategoryChoices)
	case hasCategories && !blocklistMinScore.given(r):
		return blocklistMinScore.refuse("Missing required argument", `The argument "min_score" is required with categories.`)
	}
	return checkListGuards(r, blocklistMaxEntries)
}

func fetchIPBlocklist(ctx context.Context, r *read) (ipBlocklistResult, error) {
	policy, batch, err := r.ownFiles()
	if err != nil {
		return ipBlocklistResult{}, err
	}
	own, err := blocklist.AddressesOf(policy, batch, blocklistMaxAddresses.given(r))
	if err != nil {
		return ipBlocklistResult{}, explainGuard(r, err)
	}
	built, err := blocklist.Build(ctx, r.client, blocklist.Query{
		Categories: blocklistCategories.of(r),
		Guard:      shrinkGuard(r),
		Rules: blocklist.Rules{
			MinScore: blocklistMinScore.of(r), Own: own, Exclude: blocklistExclude.of(r), KnownGood: policy.KnownGood,
			MaxEntries: blocklistMaxEntries.of(r),
		},
	})
	if err != nil {
		return ipBlocklistResult{}, explainGuard(r, err)
	}
	warnOfIPBlocklist(r, built, policy.KnownGood)

	isBlock := func(held intake.Held) bool { return held.Rule.ID == intake.AddressBlock }
	result := ipBlocklistResult{
		IPv4: cidrs(built.IPv4), IPv6: cidrs(built.IPv6), KnownGood: cidrs(built.KnownGood),
		AddressCount: built.IPv4Addresses(), Truncated: built.Truncated,
		HeldCounts: intake.HeldCounts(slices.DeleteFunc(slices.Clone(batch.Held), isBlock)),
	}
	if err := checkLength(r, len(result.IPv4)+len(result.IPv6), "blocks", "categories, min_score"); err != nil {
		return result, err
	}
	if most := blocklistMaxAddresses.of(r); result.AddressCount > int64(most) {
		return result, blocklistMaxAddresses.refuse("Blocklist covers too many addresses",
			"It covers %d IPv4 addresses, more than max_ipv4_addresses (%d), and a list that is too wide blocks people who did nothing. "+
				"Raise min_score, exclude the wide blocks, or raise max_ipv4_addresses if this is expected.", result.AddressCount, most)
	}
	if result.IPv4Shards, err = shardsOf(r, "ipv4_shards", result.IPv4); err != nil {
		return result, err
	}
	if result.IPv6Shards, err = shardsOf(r, "ipv6_shards", result.IPv6); err != nil {
		return result, err
	}
	return result, explainGuard(r, built.Accept())
}

func warnOfIPBlocklist(r *read, built blocklist.Result, good *knowngood.Set) {
	if len(built.CacheWarnings) > 0 {
		r.warn("Blocklist cache did not serve", strings.Join(built.CacheWarnings, "\n")+"\nThe lists are complete.")
	}
	for _, name := range built.EmptyBases {
		r.warn("Category "+string(name)+" is empty", "The service sent a base with no rows, which may be a fault in the feed, so the list "+
			"may lack this category's addresses. An empty base is not cached: the next run asks again.")
	}
	if wide := built.TooWide; len(wide) > 0 {
		r.warn("Overly wide rows were skipped", "A row wider than /16 (IPv6: /32) is more likely a fault in the feed than a threat. "+
			"Skipped: "+diagnose.Listed(cidrs(wide), ", ")+".")
	}
	lines := make([]string, len(built.KnownGood))
	for i, block := range built.KnownGood {
		lines[i] = fmt.Sprintf("%s: covered by %s", block, good.Why(indicator.Key{Type: indicator.IP, Value: block.Addr().String()}))
	}
	warnOfKnownGood(r, blocklistCategories.of(r), lines)
}

func cidrs(blocks []netip.Prefix) []string {
	written := make([]string, len(blocks))
	for i, block := range blocks {
		written[i] = block.String()
	}
	return written
}
