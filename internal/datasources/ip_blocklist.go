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
	"terraform-provider-threatintel/internal/indicator"
)

const blocklistDescription = `Turns categories of the IP feed into CIDR lists for a WAF or a firewall. It needs a paid account.

Each category's base is pulled and its deltas are followed until it is current. Within a category the newest score for an address wins:
that of the later pull, or in one pull that of the row made last. Where blocks overlap, the one made last wins, and of equally new ones the narrower. Across categories an address takes its highest score.
Private, shared (100.64.0.0/10), loopback and link-local space is left out, and a row wider than /16 (IPv6: /32) is skipped with a warning.

A short list would open the firewall, so any failed pull, a 404, a row that cannot be read, or fewer than ` + "`min_entries`" + ` blocks is an error.

~> A base costs a record of quota for each row, and its size is not known beforehand, so ` + "`max_records`" + ` can stop the run only after
the pull that passes it. Set ` + "`cache_dir`" + `, and whatever a run has pulled is kept, even if it fails: later runs pull only deltas.`

var (
	blocklistCategories = texts("categories", "Categories to list, in any letter case: any of "+client.CategoryChoices+".", client.ParseCategory).required()
	blocklistMinScore   = decimal("min_score", "Lowest score that is listed, up to 10. The service scores from 1 (no known risk) to 10.", 0, 10).required()
	blocklistExclude    = texts("exclude", "Addresses and CIDR blocks that are never listed, such as your own. They are also cut out of wider blocks.", indicator.ParseBlock)
	blocklistMinEntries = whole("min_entries", "Fewest blocks that the two lists may hold together; fewer is an error. Default 1.", 0).or(1)
	blocklistMaxEntries = whole("max_entries", "Most blocks in each list, after merging. Those that hold the highest scores stay, and lower addresses among equals. Default no limit.", 1)
	blocklistCacheDir   = text("cache_dir", "Folder that keeps each category's scores between runs, made if it is missing. "+
		"Runs, accounts and blocklists with other arguments can share it. It holds no credential, and a damaged file is rebuilt.", parseCacheDir)
)

type blocklistResult struct {
	IPv4      []string `tfsdk:"ipv4_cidrs" doc:"The fewest CIDR blocks that cover exactly the listed IPv4 addresses, sorted by address. A single address ends in /32."`
	IPv6      []string `tfsdk:"ipv6_cidrs" doc:"The same for IPv6. A single address ends in /128."`
	Truncated bool     `tfsdk:"truncated" doc:"Whether max_entries cut blocks from either list."`
}

func ipBlocklist() datasource.DataSource {
	return declare(source[blocklistResult]{
		name:        "ip_blocklist",
		description: blocklistDescription,
		arguments:   []declared{blocklistCategories, blocklistMinScore, blocklistExclude, blocklistMinEntries, blocklistMaxEntries, blocklistCacheDir},
		check:       checkBlocklist,
		fetch:       fetchBlocklist,
	})
}

func checkBlocklist(r *read) error {
	if len(blocklistCategories.of(r)) == 0 {
		return blocklistCategories.refuse("No categories to list", "Give at least one of %s.", client.CategoryChoices)
	}
	if least, most := blocklistMinEntries.of(r), blocklistMaxEntries.of(r); most > 0 && least-most > most {
		return blocklistMinEntries.refuse("Conflicting limits", "Two lists capped by max_entries = %d can never hold min_entries = %d blocks.", most, least)
	}
	return nil
}

func fetchBlocklist(ctx context.Context, r *read) (blocklistResult, error) {
	built, err := blocklist.Build(ctx, r.client, blocklist.Query{
		Categories: blocklistCategories.of(r),
		CacheDir:   blocklistCacheDir.of(r),
		Rules:      blocklist.Rules{MinScore: blocklistMinScore.of(r), Exclude: blocklistExclude.of(r), MaxEntries: blocklistMaxEntries.of(r)},
	})
	if unusable, ok := errors.AsType[*blocklist.CacheError](err); ok {
		err = blocklistCacheDir.refuse("Unusable cache_dir", "The cache cannot be kept there: %s. Name a folder that this user can read and write.", unusable)
	}
	if err != nil {
		return blocklistResult{}, err
	}
	warnOfBlocklist(r, built)

	if blocks, least := len(built.IPv4)+len(built.IPv6), blocklistMinEntries.of(r); blocks < least {
		return blocklistResult{}, blocklistMinEntries.refuse("Blocklist is too short",
			"It has %d blocks, fewer than min_entries (%d), and a short list would open the firewall. "+
				"Check categories, min_score, exclude and max_entries, or lower min_entries if this is expected.", blocks, least)
	}
	return blocklistResult{IPv4: cidrs(built.IPv4), IPv6: cidrs(built.IPv6), Truncated: built.Truncated}, nil
}

const maxWideRowsShown = 10

func warnOfBlocklist(r *read, built blocklist.Result) {
	if len(built.CacheWarnings) > 0 {
		r.warn("Blocklist cache did not serve", strings.Join(built.CacheWarnings, "\n")+"\nThe lists are complete.")
	}
	if wide := built.TooWide; len(wide) > 0 {
		r.warn("Overly wide rows were skipped", fmt.Sprintf("A row wider than /16 (IPv6: /32) is more likely a fault in the feed than a threat. "+
			"Skipped %d, starting with: %s.", len(wide), strings.Join(cidrs(wide[:min(len(wide), maxWideRowsShown)]), ", ")))
	}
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
