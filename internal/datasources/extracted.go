package datasources

import (
	"fmt"
	"slices"

	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/holdback"
	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

const markingsNote = "\n\n~> The results are stored in the state, whatever their TLP marking, and `indicators` carries no marking. " +
	"Pass `tlp` on with them, as `assume_tlp`."

// extracted is the results of every data source that reads indicators out of documents.
type extracted struct {
	Indicators indicator.Lists       `tfsdk:"indicators" doc:"The indicators, in the form that threatintel_collection_reports takes."`
	TLP        wire.Optional[string] `tfsdk:"tlp" doc:"Highest TLP marking in what was read, such as GREEN. Null if there is none."`
	HeldCounts map[string]int        `tfsdk:"held_back_counts" doc:"Number of values that are not among the indicators, by reason."`
}

// extract splits the values in documents from the service into indicators and those held back.
// Its warning shows no value: a collection may be restricted though its content is not marked.
func extract(r *read, origin string, policy holdback.Policy, documents ...finding.Document) (extracted, error) {
	var whole finding.Document
	var notes []string
	for _, document := range documents {
		whole.Values, whole.TLP = append(whole.Values, document.Values...), max(whole.TLP, document.TLP)
		whole.UsesDetectionFlag = whole.UsesDetectionFlag || document.UsesDetectionFlag
		notes = append(notes, document.Notes...)
	}
	result, err := policy.Apply(whole)
	var concerns []intake.Concern
	if len(result.Held) > 0 {
		sentences := make([]string, len(result.Held))
		for i, held := range result.Held {
			sentences[i] = fmt.Sprintf("At %s, a value %s.", held.Place(), held.Why())
		}
		concerns = append(concerns, intake.Concern{Summary: "Values left out of the indicators of " + origin,
			Detail: fmt.Sprintf("By reason: %s.\n%s", intake.Tally(holdback.Counts(result.Held)), diagnose.Listed(sentences, "\n"))})
	}
	if len(result.Lapsed) > 0 {
		concerns = append(concerns, intake.Concern{Summary: "Expired indicators in " + origin,
			Detail: fmt.Sprintf("They are no longer valid, but are among the indicators. Number of them: %d.", len(result.Lapsed))})
	}
	if len(notes) > 0 {
		concerns = append(concerns, intake.Concern{Summary: "Check " + origin, Detail: diagnose.Listed(slices.Compact(notes), "\n")})
	}
	if len(concerns) > 0 {
		r.warn(intake.Warning(concerns))
	}
	return extracted{indicator.Group(result.Keys), marking(result.TLP), holdback.Counts(result.Held)}, err
}

func marking(level tlp.Level) wire.Optional[string] {
	return wire.Optional[string]{Value: level.String(), Valid: level != tlp.Unmarked}
}
