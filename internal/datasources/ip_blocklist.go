package datasources

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/blocklist"
	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

const ipBlocklistDescription = "Turns categories of the IP feed into CIDR lists for a WAF or a firewall. It needs a paid account.\n\n" +
	"An address is listed if its newest score in any of the categories reaches `min_score`. The provider's known-good values and " +
	"private, shared, loopback and link-local space are left out, and a row wider than /16 (IPv6: /32) is skipped with a warning. " +
	"The [blocklists guide](../guides/blocklists.md) has the details.\n\n" +
	"A short list would open the firewall, so any failed pull, a 404, a row that cannot be read, " +
	"or fewer than `min_entries` blocks is an error.\n\n" +
	"~> A category's first pull, its base, costs a record of quota for each row. Its size is not known beforehand, so `max_records` can " +
	"stop the run only after the pull that passes it. Set `cache_dir`, and later runs pull only what has changed."

var (
	blocklistCategories = texts("categories", "Categories to list, in any letter case: any of "+client.CategoryChoices+".",
		client.ParseCategory).required()
	blocklistMinScore = decimal("min_score", "Lowest score that is listed, up to 10. The service scores from 1 (no known risk) to 10.",
		0, 10).required()
	blocklistExclude = texts("exclude", "Addresses and CIDR blocks that this list never holds. They are also cut out of wider blocks.",
		indicator.ParseBlock)
	blocklistMaxEntries = whole("max_entries", "Most blocks in each list, after merging. Those that hold the highest scores stay, "+
		"and the newest among equal scores. Default no limit.", 1)
	blocklistMaxAddresses = whole("max_ipv4_addresses", "Most addresses that the IPv4 list may cover; more is an error. "+
		"Default no limit.", 0)
	blocklistMaxShrink = decimal("max_shrink_percent", "Most that a category's rows at or above `min_score` may fall, "+
		"in percent of those in the cache. More is an error and leaves the cache as it was. Needs `cache_dir`.", 0, 100)
	blocklistCacheDir = text("cache_dir", "Folder that keeps each category's scores between runs, made if it is missing. "+
		"Runs, accounts and blocklists with other arguments can share it. It holds no credential, and a damaged file is rebuilt.",
		parseCacheDir)
)

type ipBlocklistResult struct {
	IPv4         []string   `tfsdk:"ipv4_cidrs" doc:"The fewest blocks that cover the IPv4 addresses, sorted. One address ends in /32."`
	IPv6         []string   `tfsdk:"ipv6_cidrs" doc:"The same for IPv6. One address ends in /128."`
	IPv4Shards   [][]string `tfsdk:"ipv4_shards" doc:"ipv4_cidrs, dealt into as many lists as shards says. A shard may be empty."`
	IPv6Shards   [][]string `tfsdk:"ipv6_shards" doc:"The same for ipv6_cidrs."`
	AddressCount int64      `tfsdk:"ipv4_address_count" doc:"Number of addresses that ipv4_cidrs covers."`
	KnownGood    []string   `tfsdk:"known_good_left_out" doc:"Blocks that would have been listed, but are known to be good."`
	Truncated    bool       `tfsdk:"truncated" doc:"Whether max_entries cut blocks from either list."`
}

func ipBlocklist() datasource.DataSource {
	return declare(source[ipBlocklistResult]{
		name:        "ip_blocklist",
		description: ipBlocklistDescription,
		arguments: []declared{
			blocklistCategories, blocklistMinScore, blocklistExclude, blocklistCacheDir,
			listMinEntries, blocklistMaxEntries, blocklistMaxAddresses, blocklistMaxShrink, listShards, listShardCapacity,
		},
		check: checkIPBlocklist,
		fetch: fetchIPBlocklist,
	})
}

func checkIPBlocklist(r *read) error {
	switch {
	case len(blocklistCategories.of(r)) == 0:
		return blocklistCategories.refuse("No categories to list", "Give at least one of %s.", client.CategoryChoices)
	case blocklistMaxShrink.given(r) && !blocklistCacheDir.given(r):
		return blocklistMaxShrink.refuse("max_shrink_percent needs cache_dir",
			"A category is compared with the cache, so set cache_dir too.")
	}
	return checkListGuards(r, blocklistMaxEntries)
}

func fetchIPBlocklist(ctx context.Context, r *read) (ipBlocklistResult, error) {
	good, err := r.knownGood()
	if err != nil {
		return ipBlocklistResult{}, err
	}
	built, err := blocklist.Build(ctx, r.client, blocklist.Query{
		Categories:       blocklistCategories.of(r),
		CacheDir:         blocklistCacheDir.of(r),
		MaxShrinkPercent: wire.Optional[float64]{Value: blocklistMaxShrink.of(r), Valid: blocklistMaxShrink.given(r)},
		Rules: blocklist.Rules{
			MinScore: blocklistMinScore.of(r), Exclude: blocklistExclude.of(r), KnownGood: good, MaxEntries: blocklistMaxEntries.of(r),
		},
	})
	if err != nil {
		return ipBlocklistResult{}, explainCache(r, err)
	}
	warnOfIPBlocklist(r, built, good)

	result := ipBlocklistResult{
		IPv4: cidrs(built.IPv4), IPv6: cidrs(built.IPv6), KnownGood: cidrs(built.KnownGood),
		AddressCount: built.IPv4Addresses(), Truncated: built.Truncated,
	}
	if err := checkLength(r, len(result.IPv4)+len(result.IPv6), "blocks", "categories, min_score, exclude and max_entries"); err != nil {
		return result, err
	}
	if most := blocklistMaxAddresses.of(r); blocklistMaxAddresses.given(r) && result.AddressCount > int64(most) {
		return result, blocklistMaxAddresses.refuse("Blocklist covers too many addresses",
			"It covers %d IPv4 addresses, more than max_ipv4_addresses (%d), and a list that is too wide blocks people who did nothing. "+
				"Raise min_score, exclude the wide blocks, or raise max_ipv4_addresses if this is expected.", result.AddressCount, most)
	}
	if result.IPv4Shards, err = shardsOf(r, "ipv4_shards", result.IPv4); err == nil {
		result.IPv6Shards, err = shardsOf(r, "ipv6_shards", result.IPv6)
	}
	return result, err
}

// explainCache puts a failure that concerns the cache on its argument.
func explainCache(r *read, err error) error {
	if unusable, ok := errors.AsType[*blocklist.CacheError](err); ok {
		return blocklistCacheDir.refuse("Unusable cache_dir",
			"The cache cannot be kept there: %s. Name a folder that this user can read and write.", unusable)
	}
	if shrunk, ok := errors.AsType[*blocklist.ShrinkError](err); ok {
		return blocklistMaxShrink.refuse("Category "+string(shrunk.Category)+" shrank too much",
			"%s That is more than max_shrink_percent (%g) allows. The cache was left as it was, so every run is refused until the feed "+
				"recovers. To accept the new size, run once with max_shrink_percent = 100.",
			describeSize(shrunk.Size), blocklistMaxShrink.of(r))
	}
	if errors.Is(err, blocklist.ErrLocked) {
		return blocklistCacheDir.refuse("The cache is locked",
			"In %s, which is twice request_timeout. Wait for that run or end it, or give this one a cache_dir of its own.", err)
	}
	return err
}

func describeSize(size blocklist.Size) string {
	return fmt.Sprintf("The cache had %d rows at or above min_score, and now there are %d.", size.Cached, size.Now)
}

// Without max_shrink_percent, a category warns if it loses over half its rows, unless it had only a handful.
const (
	notableShrinkPercent = 50
	notableRows          = 10
)

func warnOfIPBlocklist(r *read, built blocklist.Result, good *knowngood.Set) {
	if len(built.CacheWarnings) > 0 {
		r.warn("Blocklist cache did not serve", strings.Join(built.CacheWarnings, "\n")+"\nThe lists are complete.")
	}
	for _, name := range built.EmptyBases {
		r.warn("Category "+string(name)+" is empty", "The service sent a base with no rows, which may be a fault in the feed, so the list "+
			"may lack this category's addresses. An empty base is not cached: the next run asks again.")
	}
	for _, size := range built.Sizes {
		if !blocklistMaxShrink.given(r) && size.Cached >= notableRows && size.ShrankBy(notableShrinkPercent) {
			r.warn("Category "+string(size.Category)+" shrank by more than half", describeSize(size)+
				" That may be a fault in the feed. Set max_shrink_percent to refuse such a list.")
		}
	}
	if wide := built.TooWide; len(wide) > 0 {
		r.warn("Overly wide rows were skipped", "A row wider than /16 (IPv6: /32) is more likely a fault in the feed than a threat. "+
			"Skipped: "+diagnose.Listed(cidrs(wide), ", ")+".")
	}
	lines := make([]string, len(built.KnownGood))
	for i, block := range built.KnownGood {
		lines[i] = fmt.Sprintf("%s: covered by %s", block, good.Why(indicator.Key{Type: indicator.IP, Value: block.Addr().String()}))
	}
	var names []string
	for _, size := range built.Sizes {
		names = append(names, string(size.Category))
	}
	warnOfKnownGood(r, strings.Join(names, ", "), lines)
}

func cidrs(blocks []netip.Prefix) []string {
	written := make([]string, len(blocks))
	for i, block := range blocks {
		written[i] = block.String()
	}
	return written
}

func parseCacheDir(dir string) (string, error) {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		return "", fmt.Errorf("a ~ is not expanded here; write pathexpand(%q)", dir)
	}
	return nonBlank(dir)
}
