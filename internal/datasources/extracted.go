package datasources

import (
	"fmt"
	"slices"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// extracted is the results of every data source that reads indicators out of documents.
type extracted struct {
	Indicators indicator.Lists       `tfsdk:"indicators" doc:"The indicators, in the form that threatintel_collection_reports takes."`
	TLP        wire.Optional[string] `tfsdk:"tlp" doc:"Highest TLP marking in what was read, such as GREEN. Null if there is none."`
	HeldCounts map[string]int        `tfsdk:"held_back_counts" doc:"Number of values that are not among the indicators, by reason."`
	Held       []heldValue           `tfsdk:"held_back" doc:"Every value that is not among the indicators, in the order of reading."`
}

type heldValue struct {
	Value  string `tfsdk:"value" doc:"The value, with its secrets masked. For one marked above show_tlp, a note that says so."`
	Reason string `tfsdk:"reason" doc:"Why it is held back, such as benign or reference."`
	Rule   string `tfsdk:"rule" doc:"Id of the rule that decided."`
	Source string `tfsdk:"source" doc:"Path or name of its file, or the part of a feed."`
	Line   int    `tfsdk:"line" doc:"First line, or row of a workbook, on which it stands."`
}

// extract is the only way from a batch to results, so that none goes round show_tlp.
func (r *read) extract(batch *intake.Batch) (extracted, error) {
	if err := r.refuseMarkedKeys(batch); err != nil {
		return extracted{}, err
	}
	result := extracted{indicator.Group(batch.Keys), marking(batch.TLP), intake.HeldCounts(batch.Held), make([]heldValue, len(batch.Held))}
	for i, held := range batch.Held {
		result.Held[i] = heldValue{held.Text(), string(held.Rule.Reason), held.Rule.ID, held.Source, int(held.Line)}
		if batch.Hidden(held.Key) {
			result.Held[i].Value = fmt.Sprintf("(hidden: TLP:%s)", batch.Marking(held.Key))
		}
	}
	return result, nil
}

// feedPolicy is the policy for what a service sends. Nobody here can correct a bad value in that, so it is held back.
func (r *read) feedPolicy() (intake.Policy, error) {
	policy, err := r.policy()
	policy.HoldBadValues = true
	return policy, err
}

// readExport reads one STIX document that the data source also hands out whole.
func (r *read) readExport(policy intake.Policy, export intake.Source) (extracted, *intake.File, error) {
	export.STIXOnly = true
	file, err := policy.Read(export)
	if err != nil {
		return extracted{}, nil, &client.AnswerError{Request: export.Name, Problem: "the answer cannot be read: " + err.Error()}
	}
	if err := r.refuseMarked(export.Name, file.TLP); err != nil {
		return extracted{}, nil, err
	}
	result, err := r.extractFeed(policy, export.Name, file)
	return result, file, err
}

// extractFeed joins the documents that a service sent, and warns of what is left out. The warning shows no value.
func (r *read) extractFeed(policy intake.Policy, origin string, files ...*intake.File) (extracted, error) {
	batch, _ := policy.Combine(files...) // Its only error is about columns, which no feed takes.
	result, err := r.extract(batch)
	if err != nil {
		return extracted{}, err
	}

	var concerns []intake.Concern
	// With include_content, the block that reads the content tells what it holds back.
	if len(batch.Held) > 0 && !includeContentArgument.of(r) {
		concerns = append(concerns, intake.Concern{Summary: "Values left out of the indicators of " + origin, Detail: fmt.Sprintf(
			"By reason: %s. The result held_back lists them. To take a value all the same, name it or its reason in release.",
			intake.Tally(result.HeldCounts))})
	}
	var notes []string
	for _, file := range files {
		notes = append(notes, file.Notes...)
	}
	if len(notes) > 0 {
		concerns = append(concerns, intake.Concern{Summary: "Check " + origin, Detail: diagnose.Listed(slices.Compact(notes), "\n")})
	}
	if len(concerns) > 0 {
		r.warn(intake.Warning(concerns))
	}
	return result, nil
}

var includeContentArgument = flag("include_content",
	"Whether to give what the server sent too, with its markings. It can make the state large. Default false.")
