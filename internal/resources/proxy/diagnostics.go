package proxy

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-threatintel/internal/proxyconfig"
)

func diagnostics(problems proxyconfig.Problems) diag.Diagnostics {
	var diags diag.Diagnostics
	for _, problem := range problems {
		var d diag.Diagnostic = diag.NewErrorDiagnostic(problem.Summary(), problem.Advice)
		if problem.Warning {
			d = diag.NewWarningDiagnostic(problem.Summary(), problem.Advice)
		}
		// Terraform prints the HCL that a path points at, a whole heredoc included. The summary names the attribute anyway.
		if !problem.Secret {
			d = diag.WithPath(attributePath(problem.Path), d)
		}
		diags.Append(d)
	}
	return diags
}

func attributePath(steps proxyconfig.Path) path.Path {
	result := path.Empty()
	for _, step := range steps {
		if step.IsIndex {
			result = result.AtListIndex(step.Index)
		} else {
			result = result.AtName(step.Name)
		}
	}
	return result
}
