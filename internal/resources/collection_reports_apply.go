package resources

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
)

// Create saves nothing if it fails: Terraform would taint the resource and forget the ledger anyway.
func (r *collectionReports) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan reportsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	ledger := keyledger.Ledger{}
	if r.apply(ctx, &plan, ledger, &resp.Diagnostics); resp.Diagnostics.HasError() {
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, collectionIDPath, plan.CollectionID)...)
	ledgerEntry.save(ctx, resp.Private, ledger.Store(), &resp.Diagnostics)
}

// Update saves the ledger even if it fails, so that the next apply resumes.
func (r *collectionReports) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, prior reportsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, collectionIDPath, prior.CollectionID)...)
	ledger := loadLedger(ctx, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}

	heldBefore := len(ledger)
	if r.apply(ctx, &plan, ledger, &resp.Diagnostics); resp.Diagnostics.HasError() {
		if plan = prior; len(ledger) != heldBefore {
			plan.markIncomplete(ledger)
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	ledgerEntry.save(ctx, resp.Private, ledger.Store(), &resp.Diagnostics)
}

// apply brings the ledger to the planned keys. After an error the ledger has only grown.
func (r *collectionReports) apply(ctx context.Context, plan *reportsModel, ledger keyledger.Ledger, diags *diag.Diagnostics) {
	wanted := r.wanted(plan, diags)
	if diags.HasError() {
		return
	}
	if !wanted.digest.Equal(plan.KeysSHA256) {
		changedSincePlan(sourcesPath, diags)
		return
	}
	heldBefore := len(ledger)
	if added := ledger.Missing(wanted.Keys); len(added) > 0 {
		if r.checkTarget(ctx, plan, wanted, added, true, diags); diags.HasError() {
			return
		}
		if r.send(ctx, plan, wanted, added, ledger, diags); diags.HasError() {
			return
		}
	}
	if heldBefore > 0 {
		// A key that was sent and is now held back stays in the ledger, so that releasing it does not send it again.
		ledger.Keep(append(slices.Clip(wanted.Keys), wanted.heldKeys()...))
	}
}

func (r *collectionReports) send(
	ctx context.Context, plan *reportsModel, wanted *wantedKeys, added []indicator.Key, ledger keyledger.Ledger, diags *diag.Diagnostics,
) {
	id := plan.CollectionID.ValueString()
	held, unlock, err := r.run.openCollection(ctx, id)
	if failed(diags, "list the keys of collection "+id+" before adding any", err) {
		return
	}
	defer unlock()
	sender := keySender{held: held, ledger: ledger, hidesValues: wanted.hidesValues(), readsBack: plan.DriftDetection.ValueBool()}
	sender.send(ctx, added, diags)
}
