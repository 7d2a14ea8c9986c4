package resources

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/resources/reading"
)

// reportsResults describe the inputs as the last change read them.
type reportsResults struct {
	ID             types.String `tfsdk:"id"`
	Review         types.Map    `tfsdk:"review"`
	KeyCounts      types.Map    `tfsdk:"key_counts"`
	KeysSHA256     types.String `tfsdk:"keys_sha256"`
	SourcesSHA256  types.List   `tfsdk:"sources_sha256"`
	LastAdded      types.List   `tfsdk:"last_added"`
	LastAddedCount types.Int64  `tfsdk:"last_added_count"`
	HeldBack       types.List   `tfsdk:"held_back"`
	HeldBackCounts types.Map    `tfsdk:"held_back_counts"`
}

const hiddenValue = "(not shown)"

var heldType = types.ObjectType{AttrTypes: map[string]attr.Type{
	"value": types.StringType, "reason": types.StringType, "rule": types.StringType, "source": types.StringType, "line": types.Int64Type,
}}

// forgetCounts leaves to the apply all that counts or lists values. What the last change added stays, unless this one may add too.
func (m *reportsResults) forgetCounts(mayAdd bool) {
	m.KeyCounts, m.KeysSHA256 = types.MapUnknown(types.Int64Type), types.StringUnknown()
	m.HeldBack, m.HeldBackCounts = types.ListUnknown(heldType), types.MapUnknown(types.Int64Type)
	if mayAdd {
		m.LastAdded, m.LastAddedCount = types.ListUnknown(types.StringType), types.Int64Unknown()
	}
}

// fillCounts gives what forgetCounts left unknown.
func (m *reportsModel) fillCounts(read *reading.Result, added []indicator.Key) {
	if m.KeysSHA256.IsUnknown() {
		m.KeyCounts, m.KeysSHA256 = countsValue(intake.KeyCounts(read.Keys)), m.digestOfAll(read)
		m.setHeldBack(read)
	}
	if m.LastAdded.IsUnknown() {
		var values []attr.Value
		for _, key := range someOfEach(withoutHidden(read, added), m.Limit(), typeOf) {
			values = append(values, types.StringValue(record.Masked(key)))
		}
		m.LastAdded, m.LastAddedCount = stringList(values), types.Int64Value(int64(len(added)))
	}
}

func withoutHidden(read *reading.Result, keys []indicator.Key) []indicator.Key {
	return filter(keys, func(key indicator.Key) bool { return !read.Hidden(key) })
}

func (m *reportsModel) setHeldBack(read *reading.Result) {
	group := func(held intake.Held) [2]string { return [2]string{string(held.Rule.Reason), string(held.Key.Type)} }
	var entries []attr.Value
	for _, held := range someOfEach(read.Held, m.Limit(), group) {
		text, line := held.Text(), types.Int64Value(int64(held.Line))
		if read.Hidden(held.Key) {
			text = hiddenValue
		}
		isItsList := func(in *reading.Input) bool { return in.IsList() && in.Name == held.Source }
		if held.Line == 0 || slices.ContainsFunc(read.Inputs, isItsList) {
			line = types.Int64Null()
		}
		entries = append(entries, types.ObjectValueMust(heldType.AttrTypes, map[string]attr.Value{
			"value": types.StringValue(text), "reason": types.StringValue(string(held.Rule.Reason)),
			"rule": types.StringValue(held.Rule.ID), "source": types.StringValue(held.Source), "line": line,
		}))
	}
	m.HeldBack, m.HeldBackCounts = types.ListValueMust(heldType, entries), countsValue(intake.HeldCounts(read.Held))
}

// hideMarked takes the values that have since been marked out of last_added and held_back.
func (m *reportsResults) hideMarked(read *reading.Result) {
	if !read.Policy.Hides(read.TLP) {
		return
	}
	hides := func(element attr.Value) bool {
		text, _ := element.(types.String)
		return slices.ContainsFunc(indicator.Types, func(keyType indicator.Type) bool {
			return read.Hidden(indicator.Key{Type: keyType, Value: text.ValueString()})
		})
	}
	entries := m.HeldBack.Elements()
	for i, entry := range entries {
		object, _ := entry.(types.Object)
		fields := maps.Clone(object.Attributes())
		isMarkedSource := func(file *intake.File) bool {
			return read.Policy.Hides(file.TLP) && fields["source"].Equal(types.StringValue(file.Name))
		}
		if hides(fields["value"]) || slices.ContainsFunc(read.Files, isMarkedSource) {
			fields["value"] = types.StringValue(hiddenValue)
			entries[i] = types.ObjectValueMust(heldType.AttrTypes, fields)
		}
	}
	m.LastAdded, m.HeldBack = stringList(slices.DeleteFunc(m.LastAdded.Elements(), hides)), types.ListValueMust(heldType, entries)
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
	cut := make([]T, 0, limit)
	for _, index := range slices.Sorted(slices.Values(chosen)) {
		cut = append(cut, items[index])
	}
	return cut
}
