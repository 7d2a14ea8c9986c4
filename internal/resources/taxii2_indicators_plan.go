package resources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/stixexport/publish"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// ModifyPlan takes every result from the configuration and the prior state alone. What the server shows only refuses or warns.
func (r *taxii2Indicators) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	var plan, prior publicationModel
	if !req.State.Raw.IsNull() {
		diags.Append(req.State.Get(ctx, &prior)...)
	}
	if !req.Plan.Raw.IsNull() {
		diags.Append(req.Plan.Get(ctx, &plan)...)
	}
	ledger, last := prior.openLedger(diags), lastChangeEntry.load(ctx, req.Private, diags)
	if diags.HasError() {
		return
	}
	// An owner that is unknown is taken to stay. If it does not, Terraform stops the apply, and the next plan shows the replacement.
	replaces := plan.owner() != "" && plan.owner() != prior.owner()
	if !req.State.Raw.IsNull() && (req.Plan.Raw.IsNull() || replaces) {
		if ledger.Len() > 0 {
			diags.AddWarning("All objects of "+prior.owner()+" will be revoked", fmt.Sprintf("That is %s, and it is final. "+
				"To leave them published, forget the resource with `terraform state rm` instead.", review.Count(ledger.Len(), "object")))
		}
		if !req.Plan.Raw.IsNull() { // Terraform then plans the new resource with no prior state.
			resp.RequiresReplace = path.Paths{path.Root("root"), collectionIDPath, path.Root("producer")}
		}
		return
	}
	creates := req.State.Raw.IsNull()
	if creates {
		last = lastChange{} // A replacement is planned with the old resource's private state, and applied without it.
	}
	if !r.run.publications.claim(plan.owner(), plan.Arguments) {
		refuseSecondOwner(plan.owner(), diags)
		return
	}
	refreshed, handedOver := r.run.publications.inherited(plan.owner())
	if handedOver != nil {
		// Delete has run, so any error or surprise here would lose the ledger. Create makes the checks, and saves it.
		handedOver.restore(&plan)
		diags.Append(resp.Plan.Set(ctx, plan)...)
		return
	}

	read := plan.Read(r.knownGood, diags)
	if diags.HasError() {
		reading.AdviseOnDestroy(req.State, *diags)
		return
	}
	plan.setResults(&prior, read, ledger, last)
	diags.Append(resp.Plan.Set(ctx, plan)...)
	if creates && !read.Incomplete {
		successorEntry.save(ctx, resp.Private, successorOf(ctx, &plan, diags), diags)
	}

	if plan.checkTLP(read, diags); diags.HasError() || !plan.Ledger.IsUnknown() {
		reading.AdviseOnDestroy(req.State, *diags)
		return
	}
	writable := plan.owner() != "" && r.serverKnown() && r.checkWritable(ctx, &plan, diags)
	switch {
	case diags.HasError() || read.Incomplete:
		return
	case creates && refreshed != nil:
		ledger = refreshed
	case creates && writable:
		if _, err := r.collection(&plan).Reconcile(ctx, ledger); plan.readFailed(diags, err) {
			return
		}
	}
	change := ledger.Compare(publish.Want(read.Batch), read.ValidAt())
	plan.checkLimits(read, ledger, change, r.client.Now(), diags)
	if reading.AdviseOnDestroy(req.State, *diags); creates && len(change.Revoked) > 0 {
		diags.AddWarning("Earlier objects of "+plan.owner()+" will be revoked", revokedSection(change, read, plan.Limit())+
			"\nThey are published, and the files lack them. If another configuration publishes them, choose another producer.")
	}
	for _, in := range read.Inputs {
		in.WarnOfConcerns()
		in.ReportWarnings(diags)
	}
}

func (r *taxii2Indicators) checkWritable(ctx context.Context, m *publicationModel, diags *diag.Diagnostics) bool {
	access, err := r.client.TAXII2Access(ctx, r.collection(m).Target)
	if !m.readFailed(diags, err) && !access.CanWrite {
		diags.AddAttributeError(collectionIDPath, "Collection is not writable", fmt.Sprintf(
			"The server says that this login cannot write to collection %s. Name another, or ask for the right to write.", m.CollectionID))
	}
	return err == nil && access.CanWrite
}

func (m *publicationModel) ceiling() tlp.Level {
	level, _ := intake.ParseTLP(cmp.Or(m.MaxTLP.ValueString(), tlp.Clear.String()))
	return level
}

// checkTLP checks the values that are known so far. Apply plans again, and then checks all.
func (m *publicationModel) checkTLP(read *reading.Result, diags *diag.Diagnostics) {
	ceiling := m.ceiling()
	if !read.TLP.Above(ceiling) || read.Provisional || m.MaxTLP.IsUnknown() || m.AssumeTLP.IsUnknown() {
		return
	}
	count, highest := 0, ceiling
	for _, key := range read.Keys {
		if marking := read.Marking(key); marking.Above(ceiling) {
			count, highest = count+1, max(highest, marking)
		}
	}
	var files []string
	for _, file := range read.Files {
		if file.TLP.Above(ceiling) {
			files = append(files, fmt.Sprintf("%s is marked TLP:%s", file.Name, file.TLP))
		}
	}
	if count > 0 {
		diags.AddAttributeError(path.Root("max_tlp"), "Marking above max_tlp", fmt.Sprintf(
			"This would publish %s above TLP:%s: %s. Nothing was sent. All who may read the collection would see them. "+
				"Leave those files out or, if all those readers may have them, set max_tlp = %q.",
			review.Count(count, "value"), ceiling, diagnose.Listed(files, ", "), highest))
	}
}

func (m *publicationModel) checkLimits(
	read *reading.Result, ledger *publish.Ledger, change *publish.Change, now time.Time, diags *diag.Diagnostics,
) {
	m.CheckNewKeys(read, publish.Keys(change.New), diags)
	if highest := change.Discloses(); highest.Above(m.ceiling()) && !m.MaxTLP.IsUnknown() {
		diags.AddAttributeError(path.Root("max_tlp"), "Marking above max_tlp", fmt.Sprintf(
			"This would send earlier values marked TLP:%s, if only to revoke them, and this server is not known to have them. "+
				"Nothing was sent. If its readers may have them, set max_tlp = %[1]q for this run. "+
				"If taxii2_url now names another server, destroy the resource on the old one first.", highest))
	}
	allowed := defaultMaxShrinkPercent
	if !m.MaxShrinkPercent.IsNull() {
		allowed = int(m.MaxShrinkPercent.ValueInt64())
	}
	revoked, of := ledger.Shrink(change, now)
	if ledger.Len() >= shrinkGuardFrom && revoked*100 > allowed*of && !m.MaxShrinkPercent.IsUnknown() {
		diags.AddAttributeError(path.Root("max_shrink_percent"), "Too many revocations", fmt.Sprintf(
			"This would revoke %d of the %d objects in force, and max_shrink_percent is %d. Nothing was sent. A revocation is final, "+
				"so check that no file is cut off or missing. If all are meant, set max_shrink_percent = %d for this run.",
			revoked, of, allowed, (revoked*100+of-1)/of))
	}
}

func refuseSecondOwner(owner string, diags *diag.Diagnostics) {
	diags.AddAttributeError(path.Root("producer"), "Two resources for one producer", "Another resource also publishes as "+owner+
		", and each would revoke the other's objects. Give all the files to one resource, or give each its own producer.")
}

// setResults leaves the ledger unknown if there is anything to send or to review. Otherwise every result stays as it is.
func (m *publicationModel) setResults(prior *publicationModel, read *reading.Result, ledger *publish.Ledger, last lastChange) {
	m.Review, m.ChangeSHA256, m.Ledger = types.MapUnknown(types.StringType), types.StringUnknown(), types.StringUnknown()
	m.KeyCounts, m.HeldBackCounts = types.MapUnknown(types.Int64Type), types.MapUnknown(types.Int64Type)
	if read.Incomplete {
		return
	}
	change := ledger.Compare(publish.Want(read.Batch), read.ValidAt())
	held := heldBack(read, change)
	history := reading.HistoryOf(prior.Review).Hide(read.Policy, read.Files)
	newlyHeld, lessHeld := last.compareHeld(held)
	// A held-back value that has an end may change its reason with the clock alone.
	sameReasons := countsValue(intake.HeldCounts(held)).Equal(prior.HeldBackCounts) ||
		slices.ContainsFunc(held, func(each intake.Held) bool { return !each.ValidUntil.IsZero() })
	if change.Len() == 0 && len(newlyHeld) == 0 && !lessHeld && sameReasons && keyCountsOf(change).Equal(prior.KeyCounts) {
		m.Review, m.ChangeSHA256, m.Ledger = history.Value(), prior.ChangeSHA256, prior.Ledger
		m.KeyCounts, m.HeldBackCounts = prior.KeyCounts, prior.HeldBackCounts
		return
	}
	m.Review = history.Add(reviewOfPublication(change, read, newlyHeld, m.Limit())).Value()
	// A value that has expired counts as published if Create turns out to adopt it.
	mayAdoptExpired := prior.Ledger.IsNull() && intake.HeldCounts(held)[string(intake.Expired)] > 0
	if m.ChangeSHA256 = types.StringValue(change.Digest()); !read.MayExpire() && !mayAdoptExpired {
		m.setCounts(change, held)
	}
}

func (m *publicationModel) setCounts(change *publish.Change, held []intake.Held) {
	m.KeyCounts, m.HeldBackCounts = keyCountsOf(change), countsValue(intake.HeldCounts(held))
}

func keyCountsOf(change *publish.Change) types.Map {
	return countsValue(intake.KeyCounts(publish.Keys(change.Published)))
}
