package reading

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

var documentsPath = path.Root("documents")

// Input is one file, document or list, with its place in the configuration.
type Input struct {
	*intake.File
	// Alone is the file before any other had a say in it.
	Alone *intake.File
	At    path.Path
	// Unknown says that some of a list's values are unknown until apply.
	Unknown bool

	concerns []intake.Concern
}

// IsList reports whether the input is a List.
func (in *Input) IsList() bool { return in.Format == intake.FormatListed }

// IsDocument reports whether the input is one of documents.
func (in *Input) IsDocument() bool { return in.At.ParentPath().Equal(documentsPath) }

// IsEmpty reports whether the input has no value at all, as a feed has on a quiet night.
func (in *Input) IsEmpty() bool { return len(in.Keys) == 0 && len(in.Held) == 0 }

// HasAny reports whether one of the input's keys is among the sorted keys.
func (in *Input) HasAny(keys []indicator.Key) bool {
	few, many := keys, in.Keys
	if len(few) > len(many) {
		few, many = many, few
	}
	return slices.ContainsFunc(few, func(key indicator.Key) bool { return indicator.Contains(many, key) })
}

// CountAmong counts those of the input's keys that are among the sorted keys.
func (in *Input) CountAmong(keys []indicator.Key) (count int) {
	for _, key := range in.Keys {
		if indicator.Contains(keys, key) {
			count++
		}
	}
	return count
}

// Warn notes one thing to say about the input. ReportWarnings joins them.
func (in *Input) Warn(summary, detail string) {
	in.concerns = append(in.concerns, intake.Concern{Summary: summary, Detail: strings.TrimSpace(detail)})
}

// WarnOfConcerns notes what the file raises by itself. An empty document raises nothing.
func (in *Input) WarnOfConcerns() {
	if !in.IsList() && (!in.IsDocument() || !in.IsEmpty() || len(in.Notes) > 0) {
		in.concerns = append(in.concerns, in.Concerns()...)
	}
}

// ReportWarnings gives the input's one warning. Its summary names the input, since Terraform folds equal ones.
func (in *Input) ReportWarnings(diags *diag.Diagnostics) {
	if len(in.concerns) > 0 {
		summary, detail := intake.Warning(in.concerns)
		diags.AddAttributeWarning(in.At, summary, detail)
	}
}

// Load returns a file's bytes, or false after an error.
func Load(name string, at path.Path, diags *diag.Diagnostics) ([]byte, bool) {
	data, err := intake.Load(name)
	if err != nil {
		diags.AddAttributeError(at, "Cannot read "+name, diagnose.Sentence(err.Error())+"\n\n"+intake.PathAdvice)
	}
	return data, err == nil
}

// Refuse reports a reader's error.
func Refuse(name string, at path.Path, err error, diags *diag.Diagnostics) {
	diags.AddAttributeError(at, "Cannot use "+name, diagnose.Sentence(err.Error())+"\n\nNothing was sent.")
}

// AdviseOnDestroy adds a way out to the errors about the files of a resource that exists.
// Terraform plans it as usual to refresh it before a destroy, and the provider cannot tell that plan from any other.
func AdviseOnDestroy(prior tfsdk.State, problems diag.Diagnostics) {
	for i, problem := range problems {
		if about, ok := problem.(diag.DiagnosticWithPath); ok && problem.Severity() == diag.SeverityError && !prior.Raw.IsNull() {
			problems[i] = diag.NewAttributeErrorDiagnostic(about.Path(), problem.Summary(),
				problem.Detail()+" To destroy the resource without its file, add -refresh=false.")
		}
	}
}
