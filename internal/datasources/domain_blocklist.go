package datasources

import (
	"context"
	"fmt"
	"maps"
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

const domainBlocklistDescription = "Turns the curated URL feeds, your own files or both into a list of domains for a DNS filter, " +
	"and a list of URLs for a web proxy. Files need no account. Feeds need the Standard tier, " +
	"and each value costs a record in every run.\n\n" +
	"A URL with a path never blocks its whole host. What a file calls benign, the provider's known-good values and internal names " +
	"are left out. " +
	"The [blocklists guide](../guides/blocklists.md) has the details.\n\n" +
	"A short list would open the filter, so any failed read, a 404, a feed that is shorter than its own count, has many " +
	"unreadable rows or has lost over half its rows, or fewer than `min_entries` entries is an error." + markingsNote + outsideSpecification

// harmlessFeeds list what is good or merely popular.
var harmlessFeeds = []string{"benign", "topact"}

var (
	domainFeeds = texts("feeds", "Feeds to list, as `threatintel_protection_feed` names them: any of "+codeList(threatFeeds())+".",
		parseThreatFeed)
	domainExclude = texts("exclude", "Domains that this list never holds, nor their subdomains, the URLs on them or the domains "+
		"above them. An address or a CIDR block leaves out the URLs on it.", knowngood.ParseEntry)
	domainMaxEntries = whole("max_entries", "Most entries in each list. Your own values stay, then those of the feeds named first, "+
		"and within a feed those that sort first. Default no limit.", 1)
)

func threatFeeds() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(client.ProtectionFeeds)), func(name string) bool {
		return slices.Contains(harmlessFeeds, name) || !slices.Contains(client.ProtectionFeeds[name], "url")
	})
}

func parseThreatFeed(text string) (string, error) {
	if name, err := oneOf(harmlessFeeds...)(text); err == nil {
		return "", fmt.Errorf("the feed %s lists harmless or popular sites, and blocking them would be an outage; give one of %q",
			name, threatFeeds())
	}
	return oneOf(threatFeeds()...)(text)
}

type domainBlocklistResult struct {
	Domains    []string       `tfsdk:"domains" doc:"Names that are listed with no path, sorted, in lower case and in punycode."`
	URLs       []string       `tfsdk:"urls" doc:"URLs that have a path or a query, or are on an address, sorted."`
	Shards     [][]string     `tfsdk:"domain_shards" doc:"domains, dealt into as many lists as shards says. A shard may be empty."`
	KnownGood  []string       `tfsdk:"known_good_left_out" doc:"Values left out, since they would block something known to be good."`
	HeldCounts map[string]int `tfsdk:"held_back_counts" doc:"Number of the files' values that are held back for each reason."`
	Truncated  bool           `tfsdk:"truncated" doc:"Whether max_entries cut entries from either list."`
}

func domainBlocklist() datasource.DataSource {
	return declare(source[domainBlocklistResult]{
		name:        "domain_blocklist",
		description: domainBlocklistDescription,
		arguments: withReading(
			domainFeeds, domainExclude, listCacheDir, listMinEntries, domainMaxEntries, listMaxShrink, listShards, listShardCapacity,
		),
		check: func(r *read) error {
			if len(domainFeeds.of(r)) == 0 && !r.namesFiles() {
				return domainFeeds.refuse("No feeds to list",
					"Give at least one of %q, or files in sources, text_sources or documents.", threatFeeds())
			}
			return checkListGuards(r, domainMaxEntries)
		},
		fetch: fetchDomainBlocklist,
	})
}

func fetchDomainBlocklist(ctx context.Context, r *read) (domainBlocklistResult, error) {
	policy, batch, err := r.ownFiles()
	if err != nil {
		return domainBlocklistResult{}, err
	}
	exclude := knowngood.NewBuilder()
	for _, entry := range domainExclude.of(r) {
		exclude.Add(entry, "exclude")
	}
	built, err := blocklist.BuildDomains(ctx, r.client, blocklist.DomainQuery{
		Feeds: domainFeeds.of(r), Exclude: exclude.Set(false), MaxEntries: domainMaxEntries.of(r),
		Guard: shrinkGuard(r), Policy: policy, Own: batch,
	})
	if err != nil {
		return domainBlocklistResult{}, explainGuard(r, err)
	}
	result := domainBlocklistResult{
		Domains: built.Domains, URLs: built.URLs, KnownGood: slices.Sorted(maps.Keys(built.KnownGood)), Truncated: built.Truncated,
		HeldCounts: intake.HeldCounts(batch.Held),
	}
	warnOfDomainBlocklist(r, built)

	if err := checkLength(r, len(result.Domains)+len(result.URLs), "domains and URLs", "feeds"); err != nil {
		return result, err
	}
	if result.Shards, err = shardsOf(r, "domain_shards", result.Domains); err != nil {
		return result, err
	}
	return result, explainGuard(r, built.Accept())
}

func warnOfDomainBlocklist(r *read, built blocklist.DomainLists) {
	for _, name := range built.EmptyFeeds {
		r.warn("Feed "+name+" is empty", "The service sent no values, which may be a fault in the feed, so the list may lack its domains.")
	}
	for _, rows := range built.Unreadable {
		r.warn("Unreadable rows of feed "+rows.Feed+" were skipped", fmt.Sprintf(
			"The list lacks %d of the feed's %d rows, starting with:\n%s", rows.Count, rows.Of, strings.Join(rows.Reasons, "\n")))
	}
	if len(built.Skipped) > 0 {
		r.warn("Addresses and internal names were skipped", "A DNS filter cannot block an address, and blocking an internal or "+
			"reverse-DNS name, or a URL on a private address, would cut off your own network. Skipped: "+
			diagnose.Listed(built.Skipped, ", ")+".")
	}
	if len(built.Held) > 0 {
		lines := make([]string, len(built.Held))
		for i, held := range built.Held {
			lines[i] = fmt.Sprintf("%s in %s %s", indicator.Quote(held.Text()), held.Source, held.Why())
		}
		r.warn("URLs of the feeds were held back",
			diagnose.Listed(lines, "\n")+"\n\nTo list one, name it in release.")
	}
	var lines []string
	for _, value := range slices.Sorted(maps.Keys(built.KnownGood)) {
		lines = append(lines, value+": "+built.KnownGood[value])
	}
	warnOfKnownGood(r, domainFeeds.of(r), lines)
}
