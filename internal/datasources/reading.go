package datasources

import (
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// The reading arguments mean the same on every data source that has them.
var (
	sourcesArgument       = texts("sources", intake.SourcesDoc, nonBlank)
	textSourcesArgument   = texts("text_sources", intake.TextSourcesDoc, nonBlank)
	documentsArgument     = secretTexts("documents", intake.DocumentsDoc)
	columnsArgument       = texts("columns", intake.ColumnsDoc, intake.ParseColumn)
	holdBadValuesArgument = flag("hold_bad_values", intake.HoldBadValuesDoc)
	releaseArgument       = texts("release", intake.ReleaseDoc, intake.ParseRelease)
	validAtArgument       = instant("valid_at", intake.ValidAtDoc)
	assumeTLPArgument     = text("assume_tlp", intake.AssumeTLPDoc, intake.ParseTLP)
	minConfidenceArgument = number("min_confidence", intake.MinConfidenceDoc, parseConfidence)
	showTLPArgument       = text("show_tlp", intake.ShowTLPDoc, intake.ParseTLP)
)

// withPolicy adds the arguments that decide which values count, for a data source that reads a feed or an export.
func withPolicy(own ...declared) []declared {
	return append(own, releaseArgument, validAtArgument, assumeTLPArgument, minConfidenceArgument, showTLPArgument)
}

// withReading adds all the reading arguments, for a data source that reads files.
func withReading(own ...declared) []declared {
	return append(withPolicy(own...), sourcesArgument, textSourcesArgument, documentsArgument, columnsArgument, holdBadValuesArgument)
}

func parseConfidence(value big.Float) (int, error) {
	rating, _ := value.Int64()
	if !value.IsInt() || rating < 0 || rating > 100 {
		return 0, errors.New("give a whole number from 0 to 100")
	}
	return int(rating), nil
}

// policy is what the reading arguments say. Call it before any request, since it fails while the known-good values are not known.
func (r *read) policy() (intake.Policy, error) {
	knownGood, err := r.knownGood()
	return intake.Policy{
		Columns: columnsArgument.of(r), Release: intake.ReleaseOf(releaseArgument.of(r)), HoldBadValues: holdBadValuesArgument.of(r),
		ValidAt: validAtArgument.of(r), AssumedTLP: assumeTLPArgument.of(r), MinConfidence: minConfidenceArgument.of(r),
		ShowTLP: showTLPArgument.of(r), KnownGood: knownGood,
	}, err
}

// namesFiles reports whether sources, text_sources or documents is given, even if it is empty.
func (r *read) namesFiles() bool {
	return sourcesArgument.given(r) || textSourcesArgument.given(r) || documentsArgument.given(r)
}

// readFiles reads sources, then text_sources, then documents by name.
// It reports every file that cannot be read, each on its element, so that one run shows all that needs mending.
func (r *read) readFiles(policy intake.Policy) (*intake.Batch, error) {
	var files []*intake.File
	add := func(at path.Path, source intake.Source) {
		file, err := policy.Read(source)
		if err != nil {
			r.diags.AddAttributeError(at, "Cannot use "+source.Name, diagnose.Sentence(intake.WithAdvice(err).Error()))
			return
		}
		if concerns := file.Concerns(); len(concerns) > 0 {
			summary, detail := intake.Warning(concerns)
			r.diags.AddAttributeWarning(at, summary, detail)
		}
		files = append(files, file)
	}

	for _, paths := range []argument[[]string]{sourcesArgument, textSourcesArgument} {
		for i, name := range paths.of(r) {
			at := path.Root(paths.name).AtListIndex(i)
			if data, err := intake.Load(name); err != nil {
				r.diags.AddAttributeError(at, "Cannot read "+name, diagnose.Sentence(err.Error())+"\n\n"+intake.PathAdvice)
			} else {
				add(at, intake.Source{Name: name, Data: data, Prose: paths.name == textSourcesArgument.name})
			}
		}
	}
	documents := documentsArgument.of(r)
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		add(path.Root(documentsArgument.name).AtMapKey(name), intake.Source{Name: name, Data: []byte(documents[name]), IsText: true})
	}
	if r.diags.HasError() {
		return nil, errReported
	}

	batch, err := policy.Combine(files...)
	if err != nil {
		return nil, columnsArgument.refuse("No such column", "%s", diagnose.Sentence(record.MaskText(err.Error())))
	}
	return batch, nil
}
