package resources

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// input is indicators from one place in the configuration: a file, or an argument.
type input struct {
	intake.File
	at        path.Path
	sensitive bool // no value may be shown, whatever the marking
	unknown   bool // some of its values are unknown until apply
	digest    types.String
	concerns  []intake.Concern
}

// loadFile returns false after an error.
func loadFile(name string, at path.Path, diags *diag.Diagnostics) ([]byte, bool) {
	data, err := indicatorfile.Load(name)
	if err != nil {
		diags.AddAttributeError(at, "Cannot read "+name, diagnose.Sentence(err.Error())+"\n\n"+intake.PathAdvice)
	}
	return data, err == nil
}

func refuseInput(name string, at path.Path, err error, diags *diag.Diagnostics) {
	diags.AddAttributeError(at, "Cannot use "+name, diagnose.Sentence(intake.WithAdvice(err).Error())+"\n\nNothing was sent.")
}

// adviseOnDestroy adds a way out to the errors about the files of a resource that exists.
// Terraform plans it as usual to refresh it before a destroy, and the provider cannot tell that plan from any other.
func adviseOnDestroy(prior tfsdk.State, problems diag.Diagnostics) {
	for i, problem := range problems {
		if about, ok := problem.(diag.DiagnosticWithPath); ok && problem.Severity() == diag.SeverityError && !prior.Raw.IsNull() {
			problems[i] = diag.NewAttributeErrorDiagnostic(about.Path(), problem.Summary(),
				problem.Detail()+" To destroy the resource without its file, add -refresh=false.")
		}
	}
}

// confidential input never has a value shown.
func (in *input) confidential() bool { return in.sensitive || in.TLP.Restricted() }

func changedSincePlan(at path.Path, diags *diag.Diagnostics) {
	diags.AddAttributeError(at, "File changed since the plan", "It no longer holds what the plan showed, so nothing was sent. Plan again.")
}

// keyCountsValue has an entry for every type.
func keyCountsValue(counts map[indicator.Type]int) types.Map {
	byName := map[string]int{}
	for _, keyType := range indicator.Types {
		byName[string(keyType)] = counts[keyType]
	}
	return countsValue(byName)
}

func countsValue(counts map[string]int) types.Map {
	entries := map[string]attr.Value{}
	for name, count := range counts {
		entries[name] = types.Int64Value(int64(count))
	}
	return types.MapValueMust(types.Int64Type, entries)
}
