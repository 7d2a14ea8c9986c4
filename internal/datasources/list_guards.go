package datasources

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"terraform-provider-threatintel/internal/blocklist"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// maxShards is far more than any firewall has rules, and keeps a slip of the finger from filling the memory.
const maxShards = 10_000

// The arguments that both blocklists have. Each blocklist gives two lists.
var (
	listMinEntries = whole("min_entries", "Fewest entries that the two lists may hold together; fewer is an error. Default 1.", 0).or(1)
	listShards     = whole("shards", fmt.Sprintf("Number of shards to deal the entries into, up to %d, for a device that holds "+
		"only so many in one rule. An entry's shard depends on the entry and this number alone, so a new entry changes one shard.",
		maxShards), 1)
	listShardCapacity = whole("shard_capacity", "Most entries that one shard may hold; more is an error. Needs `shards`.", 1)
	listMaxShrink     = decimal("max_shrink_percent", fmt.Sprintf("Most that a category or feed may lose, in percent of its rows "+
		"when this list was last accepted. More is an error. Default %d, for one that had %d rows or more, or is now empty. "+
		"Run once with 100 to accept any size.", blocklist.DefaultMaxShrinkPercent, blocklist.FewestGuardedRows), 0, 100)
	listCacheDir = text("cache_dir", "Folder that keeps the last accepted sizes, and each IP category's scores, between runs. "+
		"Default `threatintel` in Terraform's data folder, which is `.terraform` unless `TF_DATA_DIR` is set, "+
		"or in the user's cache folder if that one is read-only. "+
		"It holds no credential, and runs, accounts and configurations can share it.", parseCacheDir)
)

func parseCacheDir(dir string) (string, error) {
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		return "", fmt.Errorf("a ~ is not expanded here; write pathexpand(%q)", dir)
	}
	return nonBlank(dir)
}

// ownFiles reads the files of a blocklist, which may have none.
func (r *read) ownFiles() (intake.Policy, *intake.Batch, error) {
	policy, err := r.policy()
	if err != nil {
		return policy, nil, err
	}
	batch, err := r.readFiles(policy)
	return policy, batch, err
}

// shrinkGuard relies on Terraform starting the provider in the root module's folder.
func shrinkGuard(r *read) blocklist.Guard {
	folder, _ := os.Getwd() // Without it, lists are still told apart by their feeds.
	return blocklist.Guard{
		CacheDir:         listCacheDir.of(r),
		Configuration:    folder,
		MaxShrinkPercent: wire.Optional[float64]{Value: listMaxShrink.of(r), Valid: listMaxShrink.given(r)},
	}
}

// explainGuard puts a failure on the argument that ends it.
func explainGuard(r *read, err error) error {
	if marked, ok := errors.AsType[*blocklist.MarkedError](err); ok {
		return r.refuseMarked("values in "+marked.Source, marked.Marking)
	}
	if bad, ok := errors.AsType[*blocklist.BadRangeError](err); ok {
		return &problem{summary: "A range holds no address", detail: fmt.Sprintf("In %s. Correct it, or remove it.", bad)}
	}
	if wide, ok := errors.AsType[*blocklist.WideError](err); ok {
		advice := "split it into narrower blocks"
		if wide.IsIPv4 {
			advice = "set max_ipv4_addresses to the most that the whole list may cover"
		}
		return &problem{summary: "A block is too wide", detail: fmt.Sprintf("In %s. Correct it, or if it is meant, %s.", wide, advice)}
	}
	if shrunk, ok := errors.AsType[*blocklist.ShrinkError](err); ok {
		return listMaxShrink.refuse(shrunk.Name+" shrank too much",
			"It gave %d rows when this list was last accepted, and now there are %d. That is more than max_shrink_percent (%g) allows, "+
				"so every run is refused until the feed recovers. To accept the new size, run once with max_shrink_percent = 100.",
			shrunk.Accepted, shrunk.Now, listMaxShrink.or(blocklist.DefaultMaxShrinkPercent).of(r))
	}
	if rows, ok := errors.AsType[*blocklist.UnreadableRows](err); ok && !rows.Mostly() {
		return listMaxShrink.refuse("Feed "+rows.Feed+" has too many unreadable rows",
			"%s.\n\nThe list would be short. To take the readable rows alone, set max_shrink_percent = 100.", rows)
	}
	if unusable, ok := errors.AsType[*blocklist.CacheError](err); ok {
		return listCacheDir.refuse("Unusable cache_dir",
			"The cache cannot be kept: %s. Set cache_dir to a folder that this user can read and write.", unusable)
	}
	if errors.Is(err, blocklist.ErrLocked) {
		return listCacheDir.refuse("The cache is locked",
			"In %s, which is twice request_timeout. Wait for that run or end it, or give this one a cache_dir of its own.", err)
	}
	return err
}

func checkListGuards(r *read, maxEntries argument[int]) error {
	switch least, most := listMinEntries.of(r), maxEntries.of(r); {
	case most > 0 && least-most > most: // least > 2*most, which could overflow
		return listMinEntries.refuse("Conflicting limits",
			"Two lists capped by max_entries = %d can never hold min_entries = %d entries.", most, least)
	case listShards.of(r) > maxShards:
		return listShards.refuse("Too many shards", "Give at most %d.", maxShards)
	case listShardCapacity.given(r) && !listShards.given(r):
		return listShardCapacity.refuse("shard_capacity needs shards", "Set shards too. To cut one list to a length, use max_entries.")
	}
	return nil
}

// checkLength refuses a list that is too short to be believed. The filters are the arguments that may have made it so.
func checkLength(r *read, count int, unit, filters string) error {
	if least := listMinEntries.of(r); count < least {
		return listMinEntries.refuse("Blocklist is too short",
			"It has %d %s, fewer than min_entries (%d), and a short list would let threats through. "+
				"Check %s, the files, exclude and max_entries, or lower min_entries if this is expected.", count, unit, least, filters)
	}
	return nil
}

// shardsOf deals the entries into shards, and never moves or drops one to make a shard fit. The name is the result's, for the error.
func shardsOf(r *read, name string, entries []string) ([][]string, error) {
	shards := blocklist.Shard(entries, listShards.of(r))
	for i, shard := range shards {
		if capacity := listShardCapacity.of(r); capacity > 0 && len(shard) > capacity {
			return nil, listShardCapacity.refuse("A shard is overfull",
				"%s[%d] would hold %d entries, more than shard_capacity (%d). The list has %d in %d shards, which never fill evenly. "+
					"Raise shards, which moves most entries once, or shorten the list with max_entries.",
				name, i, len(shard), capacity, len(entries), len(shards))
		}
	}
	return shards, nil
}

// warnOfKnownGood takes a line for each value. The summary names the list, since Terraform folds equal ones.
func warnOfKnownGood[Name ~string](r *read, feeds []Name, lines []string) {
	var names []string
	for _, name := range feeds {
		names = append(names, string(name))
	}
	list := cmp.Or(strings.Join(names, ", "), "your files")
	if len(lines) > 0 {
		r.warn("Known-good values were left out of the blocklist of "+list, fmt.Sprintf(
			"These are listed, and are not blocked:\n%s\n\nknown_good_left_out has them all. "+
				"To end this warning, add them, or a URL's host, to exclude. "+
				"To block one that only the built-in list covers, name it in release.",
			diagnose.Listed(lines, "\n")))
	}
}
