package datasources

import (
	"fmt"

	"terraform-provider-threatintel/internal/blocklist"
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
)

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
				"Check %s, or lower min_entries if this is expected.", count, unit, least, filters)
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
func warnOfKnownGood(r *read, list string, lines []string) {
	if len(lines) > 0 {
		r.warn("Known-good values were left out of the blocklist of "+list, fmt.Sprintf(
			"The service lists these, and they are not blocked:\n%s\n\nknown_good_left_out has them all. "+
				"To end this warning, add them, or a URL's host, to exclude.", diagnose.Listed(lines, "\n")))
	}
}
