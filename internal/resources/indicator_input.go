package resources

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
)

func changedSincePlan(at path.Path, diags *diag.Diagnostics) {
	diags.AddAttributeError(at, "File changed since the plan", "It no longer holds what the plan showed, so nothing was sent. Plan again.")
}

// keyCountsValue has an entry for every type.
func keyCountsValue(counts map[indicator.Type]int) types.Map {
	byName := map[string]int{}
	for _, keyType := range indicator.Types {
		byName[string(keyType)] = counts[keyType]
	}
	return countsValue(byName)
}

func countsValue(counts map[string]int) types.Map {
	entries := map[string]attr.Value{}
	for name, count := range counts {
		entries[name] = types.Int64Value(int64(count))
	}
	return types.MapValueMust(types.Int64Type, entries)
}

// keysOf returns the sorted keys among the held-back values that match.
func keysOf(held []intake.Held, matches func(intake.Held) bool) []indicator.Key {
	var keys []indicator.Key
	for _, each := range held {
		if each.IsKey() && matches(each) {
			keys = append(keys, each.Key)
		}
	}
	return indicator.Sort(keys)
}

// withKeys merges two sorted lists. It copies nothing if the second is empty.
func withKeys(keys, more []indicator.Key) []indicator.Key {
	if len(more) == 0 {
		return keys
	}
	return indicator.Merge(keys, more)
}

// filter returns the items that match. It copies nothing if all of them do.
func filter[T any](items []T, matches func(T) bool) []T {
	first := slices.IndexFunc(items, func(item T) bool { return !matches(item) })
	if first < 0 {
		return items
	}
	kept := slices.Clone(items[:first])
	for _, item := range items[first+1:] {
		if matches(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
