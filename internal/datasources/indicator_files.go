package datasources

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/holdback"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

type filesResult struct {
	Found     extracted      `tfsdk:",inline"`
	KeyCounts map[string]int `tfsdk:"key_counts" doc:"Number of distinct keys under each of IP, URL, MAL and VUL."`
	Held      []heldValue    `tfsdk:"held_back" doc:"Every value that is not among the indicators, in the order of the files."`
	Files     []fileSummary  `tfsdk:"files" doc:"What each file is and gives: those of sources, then those of text_sources."`
}

type heldValue struct {
	Value  string `tfsdk:"value" doc:"The value, in canonical form if it has one. A password is masked."`
	Reason string `tfsdk:"reason" doc:"Why it is held back, such as benign or reference."`
	Source string `tfsdk:"source" doc:"Path of its file."`
	Line   int    `tfsdk:"line" doc:"First line, or row of a workbook, on which it stands."`
}

type fileSummary struct {
	Path      string                `tfsdk:"path" doc:"The path as given."`
	Format    string                `tfsdk:"format" doc:"The format that it was read as, such as list, csv, stix2 or misp."`
	TLP       wire.Optional[string] `tfsdk:"tlp" doc:"Its highest TLP marking, or else assume_tlp. Null if it has neither."`
	KeyCounts map[string]int        `tfsdk:"key_counts" doc:"Number of its distinct keys under each of IP, URL, MAL and VUL."`
}

func indicatorFiles() datasource.DataSource {
	sources := texts("sources", intake.SourcesDoc, nonBlank)
	prose := texts("text_sources", intake.TextSourcesDoc, nonBlank)
	columns := texts("columns", intake.ColumnsDoc, intake.ParseColumn)
	release := texts("release", intake.ReleaseDoc, intake.ParseRelease)
	holdBad := flag("hold_bad_values", intake.HoldBadValuesDoc)
	validAt := instant("valid_at", intake.ValidAtDoc)
	assumed := text("assume_tlp", intake.AssumeTLPDoc, intake.ParseTLP)

	return declare(source[filesResult]{
		name: "indicator_files",
		description: "Reads indicator files as `threatintel_collection_reports` would, and sends nothing. " +
			"It needs no account, so it can check a repository in any pipeline." + markingsNote,
		arguments: []declared{sources, prose, columns, release, holdBad, validAt, assumed},
		check: func(r *read) error {
			if !sources.given(r) && !prose.given(r) {
				return sources.refuse("No files to read", "Give sources, text_sources or both.")
			}
			return nil
		},
		fetch: func(_ context.Context, r *read) (filesResult, error) {
			knownGood, err := r.knownGood()
			if err != nil {
				return filesResult{}, err
			}
			settings := intake.Settings{Columns: columns.of(r), Policy: holdback.Policy{
				KnownGood: knownGood, Release: holdback.ReleaseOf(release.of(r)),
				HoldBadValues: holdBad.of(r), ValidAt: validAt.of(r), AssumedTLP: assumed.of(r),
			}}
			return summariseFiles(slices.Concat(readFiles(r, settings, sources, false), readFiles(r, settings, prose, true))), nil
		},
	})
}

// readFiles reports every file that cannot be read, each on its element, so that one run shows all that needs mending.
func readFiles(r *read, settings intake.Settings, paths argument[[]string], prose bool) []intake.File {
	var files []intake.File
	for i, name := range paths.of(r) {
		at := path.Root(paths.name).AtListIndex(i)
		data, err := indicatorfile.Load(name)
		if err != nil {
			r.diags.AddAttributeError(at, "Cannot read "+name, diagnose.Sentence(err.Error())+"\n\n"+intake.PathAdvice)
			continue
		}
		file, err := settings.Read(name, data, prose)
		if err != nil {
			r.diags.AddAttributeError(at, "Cannot use "+name, diagnose.Sentence(intake.WithAdvice(err).Error()))
			continue
		}
		if concerns := file.Concerns(); len(concerns) > 0 {
			summary, detail := intake.Warning(concerns)
			r.diags.AddAttributeWarning(at, summary, detail)
		}
		files = append(files, file)
	}
	return files
}

func summariseFiles(files []intake.File) filesResult {
	batch, highest := intake.Combine(files), tlp.Unmarked
	result := filesResult{KeyCounts: intake.KeyCounts(batch.Keys)}
	for _, file := range files {
		highest = max(highest, file.TLP)
		result.Files = append(result.Files, fileSummary{file.Name, file.Format, marking(file.TLP), intake.KeyCounts(file.Keys)})
	}
	for _, held := range batch.Held {
		result.Held = append(result.Held, heldValue{held.Text(), string(held.Reason), held.Source, int(held.Line)})
	}
	result.Found = extracted{indicator.Group(batch.Keys), marking(highest), batch.HeldCounts()}
	return result
}
