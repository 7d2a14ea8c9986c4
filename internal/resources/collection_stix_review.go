package resources

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/review"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// input is a STIX file as the provider reads it. It is uploaded whole, so what the reader holds back is sent too.
type input struct {
	*reading.Input
	batch  *intake.Batch
	policy intake.Policy
	// sensitive says that no value may be shown, whatever the marking. incomplete says that a setting is unknown until apply.
	sensitive, incomplete bool
}

// beforeAnyExpiry keeps the clock out of an upload's results. The file itself tells the service when each value expires.
var beforeAnyExpiry = time.Time{}.Add(time.Second)

// document reads and parses the file. It returns nil after an error.
func (r *collectionSTIX) document(m *stixModel, diags *diag.Diagnostics) (*input, []byte) {
	settings := m.arguments().Read(r.knownGood, diags)
	in := &input{
		Input: &reading.Input{At: path.Root("content")}, policy: settings.Policy,
		sensitive: m.Source.IsNull(), incomplete: settings.Incomplete || m.Filename.IsUnknown(),
	}
	source := intake.Source{
		Name: "content", Data: []byte(m.Content.ValueString()), IsText: in.sensitive, STIXOnly: true,
		Marking: tlp.Scan(m.Filename.ValueString()),
	}
	if filename := m.Filename.ValueString(); filename != "" {
		source.Name += " (" + filename + ")"
	}
	if !in.sensitive {
		var loaded bool
		in.At, source.Name = path.Root("source"), m.Source.ValueString()
		if source.Data, loaded = reading.Load(source.Name, in.At, diags); !loaded {
			return nil, nil
		}
	}
	in.policy.HoldBadValues, in.policy.ValidAt = true, beforeAnyExpiry
	var err error
	if in.File, err = in.policy.Read(source); err == nil && in.Format == stix.FormatPackageJSON {
		err = errors.New("it is STIX 1 written as JSON, which is not STIX that the service takes; " +
			"export it as XML, or name it in the sources of threatintel_collection_reports")
	}
	if err != nil {
		reading.Refuse(source.Name, in.At, err, diags)
		return nil, nil
	}
	in.batch, _ = in.policy.Combine(in.File) // An upload has no columns, so there is no error.
	return in, source.Data
}

// confidential reports whether the service's answers about the file must be withheld.
func (in *input) confidential() bool { return in.sensitive || in.TLP.Restricted() }

// heldInWarning is how many held-back values a warning names. The review has the rest.
const heldInWarning = 3

// describeHeld counts values by reason, and names the first few.
func (in *input) describeHeld(held []intake.Held, most int) string {
	lines := make([]string, len(held))
	for i, each := range held[:min(len(held), most)] {
		if in.sensitive || in.batch.Hidden(each.Key) {
			lines[i] = fmt.Sprintf("At line %d, a value that is not shown %s.", each.Line, each.Why())
		} else {
			lines[i] = fmt.Sprintf("At %s, %s %s.", review.Text(each.Where()), indicator.Quote(each.Text()), each.Why())
		}
	}
	return fmt.Sprintf("By reason: %s.\n%s", intake.Tally(intake.HeldCounts(held)), diagnose.ListedUpTo(most, lines, "\n"))
}

// indicators are the values that the file gives as such, even if the provider would not file them.
func (in *input) indicators() []indicator.Key {
	unfit := []intake.Reason{intake.Private, intake.Personal, intake.KnownGood, intake.Unflagged}
	return withKeys(in.Keys, keysOf(in.Held, func(held intake.Held) bool { return slices.Contains(unfit, held.Rule.Reason) }))
}

func (in *input) review(limit int) string {
	change := review.Of(in.batch)
	change.Limit, change.HidesAll, change.HeldTitle = limit, in.sensitive, "Uploaded too, though unfit to be keys, in"
	return change.String()
}

// hideMarked hides the values of a file that has been marked since its upload. A plan would print them as it removed them.
func (r *collectionSTIX) hideMarked(state *stixModel) {
	if in, _ := r.document(state, new(diag.Diagnostics)); in != nil { // The plan reports a file that cannot be read.
		state.Review = reading.HistoryOf(state.Review).Erase(in.policy, in.batch.Files).Value()
	}
}

// reviewUpload checks a file that is about to be sent.
func (r *collectionSTIX) reviewUpload(ctx context.Context, plan *stixModel, in *input, diags *diag.Diagnostics) {
	if r.checkTarget(ctx, plan, in, diags); diags.HasError() {
		return
	}
	const whole = "The file is uploaded whole, so the service gets them too, and may file them for good. "
	isKnownGood := func(held intake.Held) bool { return held.Rule.Reason == intake.KnownGood }
	if held := filter(in.Held, isKnownGood); len(held) > 0 {
		in.Warn("Known-good values in "+in.Name, whole+in.describeHeld(held, heldInWarning))
	}
	if held := filter(in.Held, func(held intake.Held) bool { return !isKnownGood(held) }); len(held) > 0 {
		in.Warn("Values in "+in.Name+" that are unfit to be keys", whole+in.describeHeld(held, heldInWarning))
	}
	in.WarnOfConcerns()
	if plan.isSTIX2() {
		in.Warn("The service may not take STIX 2 in "+in.Name, "Only STIX 1 is known to work as an upload. "+
			"To be sure that its indicators arrive, name the file in the sources of threatintel_collection_reports.")
	}
	in.ReportWarnings(diags)
}

// reviewEarlierUpload warns of a marking that does not fit the collection, which may have become public since.
func (r *collectionSTIX) reviewEarlierUpload(ctx context.Context, plan *stixModel, in *input, diags *diag.Diagnostics) {
	if !plan.AssumeTLP.IsUnknown() && tlpRuleCovers(in.Input, plan.AllowTLPDowngrade) {
		target := r.visibleCollection(ctx, plan.CollectionID, collectionIDPath, new(diag.Diagnostics)) // A warning cannot fail the plan.
		checkTLP(in.Input, target, plan.AllowTLPDowngrade, false, diags)
		in.ReportWarnings(diags)
	}
}

// checkTarget holds the guards that both plan and apply run.
func (r *collectionSTIX) checkTarget(ctx context.Context, plan *stixModel, in *input, diags *diag.Diagnostics) {
	isOurs := func(held intake.Held) bool { return held.IsKey() && r.knownGood.Covers(held.Key) == knowngood.Own }
	if own := filter(in.Held, isOurs); len(own) > 0 {
		diags.AddAttributeError(in.At, "Known-good values in "+in.Name,
			"The provider's known_good or known_good_files covers them, and an upload cannot be trimmed, so nothing was sent. "+
				"Take them out of the file, or name it in the sources of threatintel_collection_reports, which holds them back. "+
				in.describeHeld(own, diagnose.MaxListed))
	}
	target := r.writableCollection(ctx, plan.CollectionID, diags)
	if !plan.AssumeTLP.IsUnknown() {
		checkTLP(in.Input, target, plan.AllowTLPDowngrade, true, diags)
	}
	if target != nil && !in.incomplete {
		in.refuseLeaks(target, diags)
	}
}

// refuseLeaks keeps private, personal and secret values out of a public collection, even those that the file calls benign or withdrawn.
func (in *input) refuseLeaks(target *client.Collection, diags *diag.Diagnostics) {
	audience, public := publicAudience(target)
	var leaks []intake.Held
	for _, held := range in.Held {
		if rule := in.policy.Leak(held.Key); rule != nil {
			leaks = append(leaks, intake.Held{Record: held.Record, Rule: rule})
		}
	}
	if public && len(leaks) > 0 {
		diags.AddAttributeError(in.At, "Private or secret values in "+in.Name, fmt.Sprintf(
			"Collection %s %s, and an upload cannot be trimmed or removed, so nothing was sent. "+
				"Take them out of the file or, if they may be published, name them in release. %s",
			target.ID.Value, audience, in.describeHeld(leaks, diagnose.MaxListed)))
	}
}
