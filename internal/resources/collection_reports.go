package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator/keyledger"
	"terraform-provider-threatintel/internal/resources/reading"
)

type collectionReports struct{ service }

// NewCollectionReports returns the threatintel_collection_reports resource.
func NewCollectionReports() resource.Resource { return &collectionReports{} }

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
	resource.ResourceWithUpgradeState
} = (*collectionReports)(nil)

// markIncomplete makes the state say what the collection really holds, so that the next plan shows the rest.
func (m *reportsModel) markIncomplete(ledger keyledger.Ledger) {
	m.KeyCounts, m.KeysSHA256 = keyCountsValue(ledger.Counts()), types.StringNull()
}

func (r *collectionReports) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_collection_reports"
}

func (r *collectionReports) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state reportsModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, collectionIDPath, state.CollectionID)...)
	memory := loadKeyMemory(ctx, req.Private, &resp.Diagnostics)
	if r.refreshCollection(ctx, state.CollectionID, resp) == nil {
		return
	}
	r.refreshReview(ctx, &state, memory.ledger, resp)
	if len(memory.missing) == 0 && (!state.DriftDetection.ValueBool() || len(memory.ledger) == 0) {
		return
	}

	id := state.CollectionID.ValueString()
	changed, err := r.findLostKeys(ctx, id, memory)
	action := "list the keys of collection " + id + " (to skip this, apply drift_detection = false with -refresh=false)"
	if failed(&resp.Diagnostics, action, err) {
		return
	}
	if len(memory.missing) > 0 {
		state.markIncomplete(memory.ledger)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
	if changed {
		memory.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

// Delete only forgets. The plan has warned of that.
func (r *collectionReports) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
}

func (r *collectionReports) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := types.StringValue(importedID(ctx, req, collectionIDPath, &resp.Diagnostics))
	unset := types.ListNull(types.StringType)
	resp.Diagnostics.Append(resp.State.Set(ctx, reportsModel{
		CollectionID: id, DriftDetection: types.BoolValue(true),
		IPs: unset, URLs: unset, MalwareHashes: unset, Vulnerabilities: unset,
		Arguments: reading.Unset(),
		reportsResults: reportsResults{
			ID: id, Review: reading.History{}.Value(),
			HeldBack: types.ListValueMust(heldType, nil), HeldBackCounts: countsValue(nil),
			KeyCounts: keyCountsValue(nil), KeysSHA256: digestKeys(nil), SourcesSHA256: stringList(nil),
			LastAdded: stringList(nil), LastAddedCount: types.Int64Value(0),
		},
	})...)
}

func stringList(elements []attr.Value) types.List {
	return types.ListValueMust(types.StringType, elements)
}
