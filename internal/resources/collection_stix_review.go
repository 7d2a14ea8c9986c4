package resources

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
)

// reviewUpload checks a file that is about to be sent. It goes whole, so nothing in it can be held back.
func (r *collectionSTIX) reviewUpload(ctx context.Context, plan *stixModel, in *input, diags *diag.Diagnostics) {
	target := r.checkTarget(ctx, plan, in, diags)
	if diags.HasError() {
		return
	}
	values := in.valuesToFile()
	in.notePrivateValues(target, values, in.hidesAll)
	in.warnOfMatching(values, r.isKnownGood(knowngood.BuiltIn), in.hidesAll, "Known-good values in "+in.Name,
		onBuiltInList+", and the service may file them for good.")
	if len(in.Held) > 0 {
		detail := "The file is uploaded whole, so the service gets them too, and may file any address, URL or hash among them. "
		if len(in.Keys) == 0 {
			detail = "No indicators are left without them. " + detail
		}
		in.addWarning("Values in "+in.Name+" that do not count as keys", detail+describeHeld(in.Held, in.hidesAll))
	}
	in.concerns = append(in.concerns, in.Concerns()...)
	if plan.isSTIX2() {
		in.addWarning("The service may not take STIX 2 in "+in.Name, "Only STIX 1 is known to work as an upload. "+
			"To be sure that its indicators arrive, name the file in the sources of threatintel_collection_reports.")
	}
	in.reportWarnings(diags)
}

// reviewEarlierUpload warns of a marking that does not fit the collection, which may have become public since.
func (r *collectionSTIX) reviewEarlierUpload(ctx context.Context, plan *stixModel, in *input, diags *diag.Diagnostics) {
	if in.tlpRuleCovers(plan.AllowTLPDowngrade) { // Only a warning depends on this read, so it cannot fail the plan.
		target := r.visibleCollection(ctx, plan.CollectionID, collectionIDPath, new(diag.Diagnostics))
		in.checkTLP(target, plan.AllowTLPDowngrade, false, diags)
		in.reportWarnings(diags)
	}
}

// checkTarget holds the guards that both plan and apply run. It returns the collection if it is known.
func (r *collectionSTIX) checkTarget(ctx context.Context, plan *stixModel, in *input, diags *diag.Diagnostics) *client.Collection {
	if own := filter(in.valuesToFile(), r.isKnownGood(knowngood.Own)); len(own) > 0 {
		diags.AddAttributeError(in.at, "Known-good values in "+in.Name,
			"The provider's known_good or known_good_files covers them, and an upload cannot be trimmed, so nothing was sent. "+
				"Take them out of the file, or name it in the sources of threatintel_collection_reports, which holds them back. "+
				countAndList(own, in.hidesAll))
	}
	target := r.writableCollection(ctx, plan.CollectionID, diags)
	in.checkTLP(target, plan.AllowTLPDowngrade, true, diags)
	return target
}

func (r *collectionSTIX) isKnownGood(origin knowngood.Origin) func(indicator.Key) bool {
	return func(key indicator.Key) bool { return r.knownGood.Covers(key) == origin }
}

// valuesToFile are all that the service might make keys of. It is not known to heed a revocation, a verdict or a label.
func (in *input) valuesToFile() []indicator.Key {
	values := slices.Clip(in.Keys)
	for _, held := range in.Held {
		if held.IsKey() {
			values = append(values, held.Key)
		}
	}
	return values
}

// hidesAll is the isHidden of an upload, whose marking covers every value.
func (in *input) hidesAll(indicator.Key) bool { return in.confidential() }
