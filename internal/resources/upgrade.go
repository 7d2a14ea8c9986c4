package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/resources/reading"
)

// fromVersion1 upgrades state of version 1, whose attributes are all still there. Those that came later start as null.
// What it changes is neither a diff nor drift. It leaves a file that cannot be read for the plan to report.
func fromVersion1[Model any](ctx context.Context, r resource.Resource, complete func(*Model)) map[int64]resource.StateUpgrader {
	var current resource.SchemaResponse
	r.Schema(ctx, resource.SchemaRequest{}, &current)
	return map[int64]resource.StateUpgrader{1: {
		PriorSchema: &current.Schema,
		StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			var state Model
			if resp.Diagnostics.Append(req.State.Get(ctx, &state)...); !resp.Diagnostics.HasError() {
				complete(&state)
				resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
			}
		},
	}}
}

// UpgradeState masks the secrets that version 1 kept, and reads the files for the rules in held_back.
func (r *collectionReports) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	return fromVersion1(ctx, r, func(state *reportsModel) {
		var masked []attr.Value
		for _, element := range state.LastAdded.Elements() {
			text, _ := element.(types.String)
			masked = append(masked, types.StringValue(record.Masked(indicator.Key{Type: indicator.URL, Value: text.ValueString()})))
		}
		state.LastAdded, state.Review = stringList(masked), reading.History{}.Value()

		var problems diag.Diagnostics
		read := r.read(state, &problems)
		if !problems.HasError() && !read.Incomplete {
			state.SourcesSHA256 = state.fileDigests(read)
		}
		if state.HeldBack.IsNull() {
			state.setHeldBack(read)
		} else {
			state.addRules(read)
		}
		state.hideMarked(read)
	})
}

// addRules gives each entry of held_back the rule that now holds its value back, if any. The entries and their counts stay as they were.
func (m *reportsModel) addRules(read *reading.Result) {
	rules := map[types.String]types.String{}
	for _, held := range read.Held {
		rules[types.StringValue(held.Text())] = types.StringValue(held.Rule.ID)
	}
	entries := m.HeldBack.Elements()
	for i, entry := range entries {
		object, _ := entry.(types.Object)
		fields := object.Attributes()
		value, _ := fields["value"].(types.String)
		value = types.StringValue(record.MaskText(value.ValueString()))
		fields["value"], fields["rule"] = value, rules[value]
		entries[i] = types.ObjectValueMust(heldType.AttrTypes, fields)
	}
	m.HeldBack = types.ListValueMust(heldType, entries)
}

// UpgradeState reads an unchanged file again, since version 1 missed some markings.
func (r *collectionSTIX) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	return fromVersion1(ctx, r, func(state *stixModel) {
		state.Review = reading.History{}.Value()
		if in, data := r.document(state, new(diag.Diagnostics)); in != nil && intake.TextSHA256(data) == state.ContentSHA256.ValueString() {
			state.describe(in, data)
		}
	})
}
