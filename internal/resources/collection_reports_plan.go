package resources

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/keyledger"
)

const maxLastAdded = 50

// ValidateConfig checks the lists. Files wait for the plan: Terraform validates several times a run.
func (r *collectionReports) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config reportsModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		new(wantedKeys).readLists(&config, &resp.Diagnostics)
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

	wanted := plan.wanted(diags)
	if diags.HasError() {
		return
	}
	for _, file := range wanted.files {
		file.warnOfGaps(diags)
	}
	added := ledger.Missing(wanted.keys)
	plan.setResults(&prior, wanted, added)
	if diags.Append(resp.Plan.Set(ctx, plan)...); resp.Plan.Raw.Equal(req.State.Raw) {
		return
	}

	if !wanted.incomplete {
		warnOfKeysThatStay(prior.CollectionID, len(ledger)-(len(wanted.keys)-len(added)), diags)
		if len(wanted.keys) == 0 && len(wanted.files) == 0 {
			diags.AddWarning("No indicators for collection "+plan.CollectionID.ValueString(), "The lists and sources are all empty, so nothing is sent.")
		}
	}
	mayWrite := len(added) > 0 || wanted.incomplete || prior.CollectionID.IsNull()
	if target := r.checkTarget(ctx, &plan, wanted, mayWrite, diags); target != nil {
		for _, in := range wanted.inputs() {
			in.warnOfPrivateAddresses(target, added, wanted.hidden, diags)
		}
	}
}

func (m *reportsModel) setResults(prior *reportsModel, wanted *wantedKeys, added []indicator.Key) {
	m.ID, m.SourcesSHA256 = m.CollectionID, wanted.fileDigests
	if wanted.incomplete {
		m.KeyCounts, m.KeysSHA256 = types.MapUnknown(types.Int64Type), types.StringUnknown()
		m.LastAdded, m.LastAddedCount = types.ListUnknown(types.StringType), types.Int64Unknown()
		return
	}

	m.KeyCounts, m.KeysSHA256 = keyCountsValue(countKeys(wanted.keys)), digestKeys(wanted.keys)
	if m.KeysSHA256.Equal(prior.KeysSHA256) {
		m.LastAdded, m.LastAddedCount = wanted.withoutHidden(prior.LastAdded), prior.LastAddedCount
		return
	}
	var first []attr.Value
	for _, key := range added {
		if len(first) < maxLastAdded && !wanted.hidden[key] {
			first = append(first, types.StringValue(key.Value))
		}
	}
	m.LastAdded, m.LastAddedCount = stringList(first), types.Int64Value(int64(len(added)))
}

// withoutHidden takes out of last_added the values of a file that has been marked since.
func (w *wantedKeys) withoutHidden(lastAdded types.List) types.List {
	return stringList(slices.DeleteFunc(lastAdded.Elements(), func(element attr.Value) bool {
		value, _ := element.(types.String)
		return slices.ContainsFunc(indicator.Types, func(keyType indicator.Type) bool {
			return w.hidden[indicator.Key{Type: keyType, Value: value.ValueString()}]
		})
	}))
}

// checkTarget holds the guards that both plan and apply run. It returns the collection if it is known and passes.
func (r *collectionReports) checkTarget(ctx context.Context, plan *reportsModel, wanted *wantedKeys, mayWrite bool, diags *diag.Diagnostics) *client.Collection {
	var target *client.Collection
	switch {
	case mayWrite:
		target = r.writableCollection(ctx, plan.CollectionID, diags)
	case len(wanted.hidden) > 0:
		target = r.visibleCollection(ctx, plan.CollectionID, collectionIDPath, diags)
	}
	return admitting(target, wanted.files, plan.AllowTLPDowngrade, diags)
}

func warnOfKeysThatStay(id types.String, count int, diags *diag.Diagnostics) {
	if count > 0 {
		diags.AddWarning("Dropped keys stay in collection "+id.ValueString(), fmt.Sprintf(
			"The service cannot remove a key, so Terraform only forgets them, and they remain on the service. Number of them: %d.", count))
	}
}
