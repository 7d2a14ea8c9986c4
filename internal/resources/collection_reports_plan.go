package resources

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
	"terraform-provider-threatintel/internal/intake/holdback"
	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// ValidateConfig checks the lists. Files wait for the plan: Terraform validates several times a run.
func (r *collectionReports) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config reportsModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		var wanted wantedKeys
		wanted.readSettings(&config, &resp.Diagnostics)
		wanted.readLists(&config, &resp.Diagnostics)
	}
}

// ModifyPlan takes every result from the configuration and the prior state alone: apply plans
// again, and must come to the same values whatever the service shows by then.
func (r *collectionReports) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	var plan, prior reportsModel
	ledger := keyledger.Ledger{}
	if !req.State.Raw.IsNull() {
		diags.Append(req.State.Get(ctx, &prior)...)
		ledger = loadLedger(ctx, req.Private, diags)
	}
	if !req.Plan.Raw.IsNull() {
		diags.Append(req.Plan.Get(ctx, &plan)...)
	}
	if !plan.CollectionID.Equal(prior.CollectionID) { // create, replace or destroy
		warnOfKeysThatStay(prior.CollectionID, len(ledger), diags)
		prior, ledger = reportsModel{}, keyledger.Ledger{}
	}
	if req.Plan.Raw.IsNull() || diags.HasError() {
		return
	}

	wanted := r.wanted(&plan, diags)
	if diags.HasError() {
		adviseOnDestroy(req.State, *diags)
		return
	}
	added := ledger.Missing(wanted.Keys)
	plan.setResults(&prior, wanted, added)
	diags.Append(resp.Plan.Set(ctx, plan)...)
	plan.checkNewKeyLimit(wanted, added, diags)

	changes := !resp.Plan.Raw.Equal(req.State.Raw)
	mayWrite := changes && (len(added) > 0 || wanted.incomplete || prior.CollectionID.IsNull())
	target := r.checkTarget(ctx, &plan, wanted, added, mayWrite, diags)
	if changes && (len(added) > 0 || wanted.incomplete) {
		r.checkRecordLimit(ctx, plan.CollectionID, rememberedIn(ctx, req, plan.CollectionID, diags), diags)
	}
	if diags.HasError() {
		return
	}
	if changes {
		change := reportsChange{plan: &plan, prior: &prior, wanted: wanted, added: added, ledger: ledger, target: target}
		change.review(diags)
	}
	for _, in := range wanted.inputs() {
		in.reportWarnings(diags)
	}
}

func (m *reportsModel) setResults(prior *reportsModel, wanted *wantedKeys, added []indicator.Key) {
	m.ID, m.SourcesSHA256 = m.CollectionID, wanted.fileDigests
	if wanted.incomplete {
		m.KeyCounts, m.KeysSHA256 = types.MapUnknown(types.Int64Type), types.StringUnknown()
		m.LastAdded, m.LastAddedCount = types.ListUnknown(types.StringType), types.Int64Unknown()
		m.HeldBack, m.HeldBackCounts = types.ListUnknown(heldType), types.MapUnknown(types.Int64Type)
		return
	}

	m.KeyCounts, m.KeysSHA256 = countsValue(intake.KeyCounts(wanted.Keys)), wanted.digest
	sameKeys := m.KeysSHA256.Equal(prior.KeysSHA256)
	if sameKeys && prior.HeldBack.IsNull() { // State from before held_back, planned with no refresh. An upgrade alone is no change.
		m.LastAdded, m.LastAddedCount = prior.LastAdded, prior.LastAddedCount
		m.HeldBack, m.HeldBackCounts = prior.HeldBack, prior.HeldBackCounts
		return
	}

	if len(added) > 0 || prior.CollectionID.IsNull() {
		m.LastAdded, m.LastAddedCount = wanted.lastAddedValue(added, m.reviewLimit()), types.Int64Value(int64(len(added)))
	} else { // Emptying the list would read as if those keys were being removed.
		m.LastAdded, m.LastAddedCount = wanted.earlierAdditions(prior.LastAdded, m.reviewLimit()), prior.LastAddedCount
	}
	m.setHeldBack(wanted)
	if sameKeys && m.holdsBackSame(prior) {
		m.HeldBack = prior.HeldBack // At most some lines have moved.
	}
}

func (m *reportsModel) setHeldBack(wanted *wantedKeys) {
	m.HeldBack, m.HeldBackCounts = wanted.heldValue(m.reviewLimit()), countsValue(wanted.HeldCounts())
}

// upgradeResults completes state from before held_back. As part of a refresh, that makes no diff.
// If the files no longer give the same keys, held_back starts empty, and the plan shows all of it.
func (r *collectionReports) upgradeResults(state *reportsModel) {
	var problems diag.Diagnostics // The plan reports them.
	wanted := r.wanted(state, &problems)
	if problems.HasError() || wanted.incomplete {
		return
	}
	state.LastAdded = wanted.earlierAdditions(state.LastAdded, state.reviewLimit())
	if wanted.digest.Equal(state.KeysSHA256) {
		state.SourcesSHA256 = wanted.fileDigests // A file may now hold back a key that a list or another file still gives.
	} else {
		wanted.Held = nil
	}
	state.setHeldBack(wanted)
}

// checkNewKeyLimit counts the keys that are known so far. Apply plans again, and then counts all.
func (m *reportsModel) checkNewKeyLimit(wanted *wantedKeys, added []indicator.Key, diags *diag.Diagnostics) {
	if m.MaxNewKeys.IsNull() || m.MaxNewKeys.IsUnknown() || wanted.settingsUnknown || int64(len(added)) <= m.MaxNewKeys.ValueInt64() {
		return
	}
	var shares []string
	for _, in := range wanted.inputs() {
		if count := len(in.keysAmong(added)); count > 0 {
			shares = append(shares, fmt.Sprintf("%s has %d", in.Name, count))
		}
	}
	diags.AddAttributeError(path.Root("max_new_keys"), "Too many new keys", fmt.Sprintf(
		"This plan would add %d keys, and max_new_keys is %d. Of them, %s. Nothing was sent. "+
			"A key cannot be removed, so check the files, and raise max_new_keys if all are meant.",
		len(added), m.MaxNewKeys.ValueInt64(), diagnose.Listed(shares, ", ")))
}

// keysAmong returns those of the input's keys that are among the sorted keys.
func (in *input) keysAmong(keys []indicator.Key) []indicator.Key {
	return filter(in.Keys, func(key indicator.Key) bool {
		// Both are sorted, so one pass over each is enough.
		for len(keys) > 0 && keys[0] != key && indicator.Compare(keys[0], key) < 0 {
			keys = keys[1:]
		}
		return len(keys) > 0 && keys[0] == key
	})
}

// checkTarget holds the guards that both plan and apply run. It returns the collection if it is known and was needed.
func (r *collectionReports) checkTarget(
	ctx context.Context, plan *reportsModel, wanted *wantedKeys, added []indicator.Key, mayWrite bool, diags *diag.Diagnostics,
) *client.Collection {
	marked := filter(wanted.inputs(), func(in *input) bool { return in.tlpRuleCovers(plan.AllowTLPDowngrade) })
	var target *client.Collection
	switch {
	case mayWrite:
		target = r.writableCollection(ctx, plan.CollectionID, diags)
	case len(marked) > 0: // Only a warning depends on this read, so it cannot fail the plan.
		target = r.visibleCollection(ctx, plan.CollectionID, collectionIDPath, new(diag.Diagnostics))
	}
	for _, in := range marked {
		isNew := func(key indicator.Key) bool { return holdback.Contains(added, key) }
		in.checkTLP(target, plan.AllowTLPDowngrade, in.unknown || slices.ContainsFunc(in.Keys, isNew), diags)
	}
	return target
}
