package resources

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/holdback"
	intake "terraform-provider-threatintel/internal/intake/old"
)

// This file makes the results that a reviewer reads: last_added and held_back.

const (
	defaultReviewLimit = 1000
	hiddenValue        = "(not shown)"
)

var heldType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"value": types.StringType, "reason": types.StringType, "source": types.StringType, "line": types.Int64Type,
}}

func (m *reportsModel) reviewLimit() int {
	if m.ReviewLimit.IsNull() || m.ReviewLimit.IsUnknown() {
		return defaultReviewLimit
	}
	return int(m.ReviewLimit.ValueInt64())
}

// shown returns the keys that are not hidden.
func (w *wantedKeys) shown(keys []indicator.Key) []indicator.Key {
	if !w.hidesValues() {
		return keys
	}
	return filter(keys, func(key indicator.Key) bool { return !w.hidden(key) })
}

func (w *wantedKeys) lastAddedValue(added []indicator.Key, limit int) types.List {
	var values []attr.Value
	for _, key := range someOfEach(w.shown(added), limit, func(key indicator.Key) indicator.Type { return key.Type }) {
		values = append(values, types.StringValue(holdback.Masked(key)))
	}
	return stringList(values)
}

// earlierAdditions is a stored last_added, less what may no longer be shown:
// the values of a file that has been marked since, and the passwords that state of an older release holds.
func (w *wantedKeys) earlierAdditions(lastAdded types.List, limit int) types.List {
	var kept []attr.Value
	for _, element := range lastAdded.Elements() {
		text, _ := element.(types.String)
		as := func(keyType indicator.Type) indicator.Key {
			return indicator.Key{Type: keyType, Value: text.ValueString()}
		}
		hidden := slices.ContainsFunc(indicator.Types, func(keyType indicator.Type) bool { return w.hidden(as(keyType)) })
		if !hidden && len(kept) < limit {
			kept = append(kept, types.StringValue(holdback.Masked(as(indicator.URL))))
		}
	}
	return stringList(kept)
}

func (w *wantedKeys) heldValue(limit int) types.List {
	var entries []attr.Value
	for _, held := range someHeld(w.Held, limit) {
		text, line := held.Text(), types.Int64Null()
		if w.hidden(held.Key) {
			text = hiddenValue
		}
		if held.Line > 0 {
			line = types.Int64Value(int64(held.Line))
		}
		entries = append(entries, types.ObjectValueMust(heldType.AttrTypes, map[string]attr.Value{
			"value": types.StringValue(text), "reason": types.StringValue(string(held.Reason)),
			"source": types.StringValue(held.Source), "line": line,
		}))
	}
	return types.ListValueMust(heldType, entries)
}

// someHeld chooses by value and not by line, so that moving rows about never changes the choice. It keeps their order.
func someHeld(held []intake.Held, limit int) []intake.Held {
	if len(held) <= limit {
		return held
	}
	byValue := make([]int, len(held))
	for i := range byValue {
		byValue[i] = i
	}
	slices.SortFunc(byValue, func(a, b int) int {
		return cmp.Or(strings.Compare(held[a].Key.Value, held[b].Key.Value), cmp.Compare(a, b))
	})
	chosen := someOfEach(byValue, limit, func(i int) [2]string { return [2]string{string(held[i].Reason), string(held[i].Key.Type)} })
	return inOrder(held, chosen)
}

// someOfEach cuts items to limit, sharing it evenly among their groups, so that a million addresses do not hide one URL.
func someOfEach[T any, Group comparable](items []T, limit int, groupOf func(T) Group) []T {
	if len(items) <= limit {
		return items
	}
	var groups []Group
	var members [][]int // for each group, the indexes of its first items
	for i, item := range items {
		group := groupOf(item)
		at := slices.Index(groups, group)
		if at < 0 {
			at, groups, members = len(groups), append(groups, group), append(members, nil)
		}
		if len(members[at]) < limit {
			members[at] = append(members[at], i)
		}
	}
	var chosen []int
	for round := 0; len(chosen) < limit; round++ {
		for _, indexes := range members {
			if round < len(indexes) && len(chosen) < limit {
				chosen = append(chosen, indexes[round])
			}
		}
	}
	return inOrder(items, chosen)
}

// inOrder returns the items at the indexes, in the order of the items.
func inOrder[T any](items []T, indexes []int) []T {
	cut := make([]T, 0, len(indexes))
	for _, index := range slices.Sorted(slices.Values(indexes)) {
		cut = append(cut, items[index])
	}
	return cut
}

// heldBySource gives each source's reasons and values, sorted. It leaves out the order and the lines, which alone make no change.
func heldBySource(heldBack types.List) map[string][]string {
	entries := map[string][]string{}
	for _, element := range heldBack.Elements() {
		object, _ := element.(types.Object)
		fields := object.Attributes()
		source, _ := fields["source"].(types.String)
		entries[source.ValueString()] = append(entries[source.ValueString()], fields["reason"].String()+fields["value"].String())
	}
	for _, ofSource := range entries {
		slices.Sort(ofSource)
	}
	return entries
}

// holdsBackSame reports whether two sets of results differ at most in where the held-back values stand.
func (m *reportsModel) holdsBackSame(other *reportsModel) bool {
	return m.HeldBackCounts.Equal(other.HeldBackCounts) &&
		maps.EqualFunc(heldBySource(m.HeldBack), heldBySource(other.HeldBack), slices.Equal)
}
