package resources

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/keyledger"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/resources/reading"
)

func (r *collectionReports) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config reportsModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		config.Validate(&resp.Diagnostics, config.lists()...)
	}
}

// ModifyPlan takes every result from the configuration and the prior state alone: apply plans
// again, and must come to the same values whatever the service shows by then.
func (r *collectionReports) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	var plan, prior reportsModel
	var last lastChange
	ledger := keyledger.Ledger{}
	if !req.State.Raw.IsNull() {
		diags.Append(req.State.Get(ctx, &prior)...)
		ledger, last = loadLedger(ctx, req.Private, diags), lastChangeEntry.load(ctx, req.Private, diags)
	}
	if !req.Plan.Raw.IsNull() {
		diags.Append(req.Plan.Get(ctx, &plan)...)
	}
	if !plan.CollectionID.Equal(prior.CollectionID) { // create, replace or destroy
		warnOfKeysThatStay(prior.CollectionID, len(ledger), diags)
		prior, ledger, last = reportsModel{}, keyledger.Ledger{}, lastChange{}
	}
	if req.Plan.Raw.IsNull() || diags.HasError() {
		return
	}

	wanted := r.read(&plan, diags)
	if diags.HasError() {
		reading.AdviseOnDestroy(req.State, *diags)
		return
	}
	change := compareKeys(wanted, &prior, ledger, last)
	if change.dropped > 0 {
		change.names = namesEntry.load(ctx, req.Private, diags)
	}
	if plan.ValidAt.Equal(prior.ValidAt) {
		change.newlyHeld = filter(change.newlyHeld, func(held intake.Held) bool { return !change.lapsed(held) })
	}
	added, changes := change.added, plan.setResults(&prior, change)
	if changes && !wanted.Incomplete && (len(ledger) == 0 || !wanted.MayExpire()) {
		plan.fillCounts(wanted, added)
	}
	diags.Append(resp.Plan.Set(ctx, plan)...)
	plan.CheckNewKeys(wanted, added, diags)

	mayWrite := changes && (len(added) > 0 || wanted.Incomplete || prior.CollectionID.IsNull())
	r.checkTarget(ctx, &plan, wanted, added, mayWrite, diags)
	if changes && (len(added) > 0 || wanted.Incomplete) {
		r.checkRecordLimit(ctx, plan.CollectionID, rememberedIn(ctx, req, plan.CollectionID, diags), diags)
	}
	if diags.HasError() {
		return
	}
	if changes {
		change.warn(&plan, &prior, diags)
	}
	for _, in := range wanted.Inputs {
		in.ReportWarnings(diags)
	}
}

// setResults plans the review, and leaves the counts unknown. If there is nothing to change, it keeps the prior state and returns false.
func (m *reportsModel) setResults(prior *reportsModel, change keyChange) bool {
	read := change.read
	m.reportsResults = prior.reportsResults
	m.ID, m.SourcesSHA256 = m.CollectionID, m.fileDigests(read)
	if read.Incomplete {
		m.forgetCounts(true)
		m.Review = types.MapUnknown(types.StringType)
		return true
	}
	m.hideMarked(read)
	history := reading.HistoryOf(m.Review).Hide(read.Policy, read.Files)
	hidMore := len(history) > len(m.Review.Elements()) || !m.LastAdded.Equal(prior.LastAdded) || !m.HeldBack.Equal(prior.HeldBack)
	if !hidMore && !change.isNews() && !prior.KeysSHA256.IsNull() && m.SourcesSHA256.Equal(prior.SourcesSHA256) && m.asksSameAs(prior) {
		*m = *prior // Terraform lets a plan keep an argument's prior value.
		return false
	}
	m.Review = history.Add(change.text(m.Limit())).Value()
	earlier := m.LastAdded.Elements()
	m.LastAdded = stringList(earlier[:min(len(earlier), m.Limit())])
	m.forgetCounts(len(change.added) > 0 || prior.CollectionID.IsNull())
	return true
}

// asksSameAs compares the arguments, apart from the text of the documents and the time in valid_at, which may be new in each plan.
func (m *reportsModel) asksSameAs(prior *reportsModel) bool {
	arguments := m.Arguments
	if slices.Equal(slices.Sorted(maps.Keys(m.Documents.Elements())), slices.Sorted(maps.Keys(prior.Documents.Elements()))) &&
		m.Documents.IsNull() == prior.Documents.IsNull() {
		arguments.Documents = prior.Documents
	}
	if !m.ValidAt.IsNull() && !prior.ValidAt.IsNull() {
		arguments.ValidAt = prior.ValidAt
	}
	return arguments.Equal(prior.Arguments) && m.hasSameLists(prior) &&
		m.DriftDetection.Equal(prior.DriftDetection) && m.AllowTLPDowngrade.Equal(prior.AllowTLPDowngrade)
}

func (m *reportsModel) hasSameLists(other *reportsModel) bool {
	return slices.EqualFunc(m.lists(), other.lists(), func(a, b reading.List) bool { return a.Values.Equal(b.Values) })
}

// checkTarget holds the guards that both plan and apply run.
func (r *collectionReports) checkTarget(
	ctx context.Context, plan *reportsModel, wanted *reading.Result, added []indicator.Key, mayWrite bool, diags *diag.Diagnostics,
) {
	marked := filter(wanted.Inputs, func(in *reading.Input) bool {
		return !plan.AssumeTLP.IsUnknown() && tlpRuleCovers(in, plan.AllowTLPDowngrade)
	})
	var target *client.Collection
	switch {
	case mayWrite:
		target = r.writableCollection(ctx, plan.CollectionID, diags)
	case len(marked) > 0: // Only a warning depends on this read, so it cannot fail the plan.
		target = r.visibleCollection(ctx, plan.CollectionID, collectionIDPath, new(diag.Diagnostics))
	}
	for _, in := range marked {
		// A value that a marked file holds back keeps its marking when another file makes it a key.
		isAdded := func(held intake.Held) bool { return indicator.Contains(added, held.Key) }
		checkTLP(in, target, plan.AllowTLPDowngrade, in.Unknown || in.HasAny(added) || slices.ContainsFunc(in.Held, isAdded), diags)
	}
}
