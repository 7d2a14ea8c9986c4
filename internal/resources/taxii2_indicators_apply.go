package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/stixexport/publish"
)

// Create saves the ledger even if it fails. Terraform then taints the resource, and Delete hands the ledger to the replacement.
func (r *taxii2Indicators) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan publicationModel
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...); resp.Diagnostics.HasError() {
		return
	}
	shared := r.run.publications.lock(plan.owner())
	defer shared.Unlock()
	if shared.created {
		refuseSecondOwner(plan.owner(), &resp.Diagnostics)
		return
	}
	read := plan.Read(r.knownGood, &resp.Diagnostics)
	if shared.created = true; shared.successor == nil {
		shared.ledger = publish.NewLedger()
	} else if !resp.Diagnostics.HasError() {
		shared.successor.checkFiles(read, &resp.Diagnostics)
	}
	last := r.apply(ctx, &plan, read, shared.ledger, lastChange{}, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		plan.Review = reading.History{}.Value() // The next plan would hide an entry that the state already has.
	}
	if shared.ledger.Len() > 0 || !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
		lastChangeEntry.save(ctx, resp.Private, last, &resp.Diagnostics)
	}
}

// Update saves the ledger even if it fails, so that the next apply resumes.
func (r *taxii2Indicators) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	diags := &resp.Diagnostics
	var plan, prior publicationModel
	diags.Append(req.Plan.Get(ctx, &plan)...)
	diags.Append(req.State.Get(ctx, &prior)...)
	if plan.Ledger.IsUnknown() {
		ledger, last := prior.openLedger(diags), lastChangeEntry.load(ctx, req.Private, diags)
		if diags.HasError() {
			return
		}
		if last = r.apply(ctx, &plan, plan.Read(r.knownGood, diags), ledger, last, diags); diags.HasError() {
			prior.Ledger = plan.Ledger
			plan = prior
		} else {
			lastChangeEntry.save(ctx, resp.Private, last, diags)
		}
	}
	diags.Append(resp.State.Set(ctx, plan)...)
}

// apply sends the change, and leaves no result unknown. After an earlier error it sends nothing.
func (r *taxii2Indicators) apply(
	ctx context.Context, m *publicationModel, read *reading.Result, ledger *publish.Ledger, last lastChange, diags *diag.Diagnostics,
) lastChange {
	m.KeyCounts, m.HeldBackCounts = countsValue(nil), countsValue(nil)
	defer func() { m.Ledger = types.StringValue(ledger.String()) }()

	if m.checkTLP(read, diags); diags.HasError() {
		return last
	}
	// The plan may be old, and a new version of an object that was revoked since would revive it.
	collection := r.collection(m)
	if _, err := collection.Reconcile(ctx, ledger); m.readFailed(diags, err) {
		return last
	}
	change := ledger.Compare(publish.Want(read.Batch), read.ValidAt())
	if m.checkLimits(read, ledger, change, r.client.Now(), diags); diags.HasError() {
		return last
	}
	if m.sendFailed(diags, collection.Send(ctx, ledger, change, hiddenIn(read))) {
		return last
	}
	held := heldBack(read, change)
	m.setCounts(change, held)
	return newLastChange(r.client.Now(), held)
}

// Delete revokes everything but what a resource with the same owner takes over in this apply.
func (r *taxii2Indicators) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	diags := &resp.Diagnostics
	var state publicationModel
	diags.Append(req.State.Get(ctx, &state)...)
	ledger, next := state.openLedger(diags), successorEntry.load(ctx, req.Private, diags)
	successorEntry.clear(ctx, resp.Private, diags) // After an error it would be saved, and mislead a later destroy.
	if diags.HasError() {
		return
	}
	shared := r.run.publications.lock(state.owner())
	defer shared.Unlock()
	if next.Owner == state.owner() && !shared.created {
		shared.ledger, shared.successor = ledger, &next
		return
	}

	collection := r.collection(&state)
	if _, err := collection.Reconcile(ctx, ledger); state.readFailed(diags, err) {
		return
	}
	if shared.created {
		ledger.Disown(shared.ledger)
	}
	var policy intake.Policy
	policy.ShowTLP, _ = intake.ParseTLP(state.ShowTLP.ValueString())
	hidden := func(value publish.Content) bool { return policy.Hides(value.TLP) }
	if state.sendFailed(diags, collection.Send(ctx, ledger, ledger.Compare(publish.Wanted{}, r.client.Now()), hidden)) {
		state.Ledger = types.StringValue(ledger.String())
		diags.Append(resp.State.Set(ctx, state)...)
	}
}
