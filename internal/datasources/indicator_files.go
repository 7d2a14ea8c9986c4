package datasources

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

type filesResult struct {
	Found     extracted      `tfsdk:",inline"`
	KeyCounts map[string]int `tfsdk:"key_counts" doc:"Number of distinct keys under each of IP, URL, MAL and VUL."`
	Files     []fileSummary  `tfsdk:"files" doc:"What each file is and gives: those of sources, of text_sources, then of documents."`
	Records   []keyRecord    `tfsdk:"records" doc:"Each key with what its file says, in the files' order. Empty without include_records."`
}

type fileSummary struct {
	Path      string                `tfsdk:"path" doc:"The path, or the document's name, as given."`
	Format    string                `tfsdk:"format" doc:"The format that it was read as, such as list, csv, stix2 or misp."`
	TLP       wire.Optional[string] `tfsdk:"tlp" doc:"Its highest TLP marking, or else assume_tlp. Null if it has neither."`
	KeyCounts map[string]int        `tfsdk:"key_counts" doc:"Number of its distinct keys under each of IP, URL, MAL and VUL."`
}

type keyRecord struct {
	Value       string                   `tfsdk:"value" doc:"The key, as indicators has it."`
	Type        string                   `tfsdk:"type" doc:"One of IP, URL, MAL and VUL."`
	Kind        string                   `tfsdk:"kind" doc:"One of ipv4, ipv6, domain, url, md5, sha1, sha256 and cve."`
	Source      string                   `tfsdk:"source" doc:"Path or name of the first file that gives it."`
	Line        int                      `tfsdk:"line" doc:"First line, or row of a workbook, on which it stands."`
	TLP         wire.Optional[string]    `tfsdk:"tlp" doc:"Its highest marking in any of the files."`
	Description wire.Optional[string]    `tfsdk:"description" doc:"The file's own words: a column, a name, a remark, a label or a heading."`
	Confidence  wire.Optional[int64]     `tfsdk:"confidence" doc:"The file's rating, from 0 to 100."`
	ValidUntil  wire.Optional[time.Time] `tfsdk:"valid_until" doc:"When it expires. Null if any of the files gives it no expiry."`
}

func indicatorFiles() datasource.DataSource {
	includeRecords := flag("include_records", "Whether to give `records`, which can make the state large. Default false.")

	return declare(source[filesResult]{
		name: "indicator_files",
		description: "Reads indicator files as `threatintel_collection_reports` would, and sends nothing. It needs no account." +
			markingsNote,
		arguments: withReading(includeRecords),
		check: func(r *read) error {
			if !r.namesFiles() {
				return sourcesArgument.refuse("No files to read", "Give sources, text_sources or documents.")
			}
			return nil
		},
		fetch: func(_ context.Context, r *read) (filesResult, error) {
			policy, err := r.policy()
			if err != nil {
				return filesResult{}, err
			}
			batch, err := r.readFiles(policy)
			if err != nil {
				return filesResult{}, err
			}
			found, err := r.extract(batch)
			if err != nil {
				return filesResult{}, err
			}
			result := filesResult{Found: found, KeyCounts: intake.KeyCounts(batch.Keys)}
			for _, file := range batch.Files {
				result.Files = append(result.Files, fileSummary{file.Name, file.Format, marking(file.TLP), intake.KeyCounts(file.Keys)})
			}
			if includeRecords.of(r) {
				result.Records = make([]keyRecord, 0, len(batch.Keys))
				for each := range batch.Records() {
					result.Records = append(result.Records, keyRecordOf(batch, each))
				}
			}
			return result, nil
		},
	})
}

func keyRecordOf(batch *intake.Batch, each record.Record) keyRecord {
	description := batch.Shown(each.Description())
	return keyRecord{
		Value: each.Key.Value, Type: string(each.Key.Type), Kind: each.Kind(), Source: each.Source, Line: int(each.Line),
		TLP:         marking(each.TLP),
		Description: wire.Optional[string]{Value: description, Valid: description != ""},
		Confidence:  wire.Optional[int64]{Value: int64(each.Confidence), Valid: each.Rated},
		ValidUntil:  wire.Optional[time.Time]{Value: each.ValidUntil, Valid: !each.ValidUntil.IsZero()},
	}
}
