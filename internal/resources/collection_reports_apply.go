package resources

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-threatintel/internal/intake"
)

// Create saves nothing if it fails: Terraform would taint the resource and forget the ledger anyway.
func (r *collectionReports) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan reportsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	memory := newKeyMemory()
	if r.apply(ctx, &plan, memory, resp.Private, &resp.Diagnostics); resp.Diagnostics.HasError() {
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, collectionIDPath, plan.CollectionID)...)
	memory.save(ctx, resp.Private, &resp.Diagnostics)
}

// Update saves the ledger even if it fails, so that the next apply resumes.
func (r *collectionReports) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan, prior reportsModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, collectionIDPath, prior.CollectionID)...)
	memory := loadKeyMemory(ctx, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}

	heldBefore := len(memory.ledger)
	if r.apply(ctx, &plan, memory, resp.Private, &resp.Diagnostics); resp.Diagnostics.HasError() {
		if plan = prior; len(memory.ledger) != heldBefore {
			plan.markIncomplete(memory.ledger)
		}
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	memory.save(ctx, resp.Private, &resp.Diagnostics)
}

// apply brings the ledger to the planned keys. After an error the ledger has only grown.
func (r *collectionReports) apply(
	ctx context.Context, plan *reportsModel, memory *keyMemory, private privateState, diags *diag.Diagnostics,
) {
	wanted := r.read(plan, diags)
	if diags.HasError() {
		return
	}
	if !plan.fileDigests(wanted).Equal(plan.SourcesSHA256) {
		changedSincePlan(sourcesPath, diags)
		return
	}
	if !plan.KeysSHA256.IsUnknown() && !digestKeys(wanted.Keys).Equal(plan.KeysSHA256) {
		diags.AddError("A key has expired since the plan",
			"The keys are no longer those that the plan showed, so nothing was sent. Plan again.")
		return
	}
	ledger, heldBefore := memory.ledger, len(memory.ledger)
	memory.missing.Keep(wanted.Keys)
	added := ledger.Missing(wanted.Keys)
	if plan.fillCounts(wanted, added); len(added) > 0 {
		if r.checkTarget(ctx, plan, wanted, added, true, diags); diags.HasError() {
			return
		}
	}
	// All that is needed of the files is taken now, so that their records are not held while a million keys are sent.
	sender := keySender{keyMemory: memory, preferCount: !plan.DriftDetection.ValueBool(), couldReveal: revealTest(wanted)}
	keys, heldKeys := wanted.Keys, keysOf(wanted.Held, intake.Held.IsKey)
	names, last := newKeyNames(wanted), newLastChange(time.Now(), wanted.Held)
	wanted.Forget()

	if len(added) > 0 {
		if sender.send(ctx, r.run, plan.CollectionID.ValueString(), added, diags); diags.HasError() {
			return
		}
	}
	if heldBefore > 0 {
		// A key that was sent and is now held back stays in the ledger, so that releasing it does not send it again.
		ledger.Keep(append(slices.Clip(keys), heldKeys...))
	}
	namesEntry.save(ctx, private, names, diags)
	lastChangeEntry.save(ctx, private, last, diags)
}
