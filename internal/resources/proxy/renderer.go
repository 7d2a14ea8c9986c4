package proxy

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/proxyconfig"
)

// renderer is what differs between proxy_config and proxy_identity.
type renderer struct {
	typeSuffix, description string
	arguments               func() map[string]schema.Attribute
	blocks                  map[string]schema.Block
	results                 []result
	evaluate                func(proxyconfig.Value) proxyconfig.Outcome
	// check finds the problems that evaluate does, and may skip the rendering.
	check func(proxyconfig.Value) proxyconfig.Problems
}

func (r renderer) attributes() map[string]schema.Attribute {
	attributes := r.arguments()
	for _, result := range r.results {
		attributes[result.name] = result.attribute
	}
	return attributes
}

func schemaMismatch(err error) diag.Diagnostics {
	return diag.Diagnostics{
		diag.NewErrorDiagnostic("The configuration does not match the schema", "This is a fault in the provider: "+err.Error()),
	}
}

// validate is the only step that reports warnings. Terraform validates again at plan and at apply,
// each time with what is known by then.
func (r renderer) validate(config tftypes.Value) diag.Diagnostics {
	value, err := fromTerraform(config)
	if err != nil {
		return schemaMismatch(err)
	}
	return diagnostics(r.check(value))
}

// compute sets target to config with its results, unless config is refused. At apply, awaiting_secrets must all be supplied.
func (r renderer) compute(config tftypes.Value, target *tftypes.Value, final bool) diag.Diagnostics {
	value, err := fromTerraform(config)
	if err != nil {
		return schemaMismatch(err)
	}
	outcome := r.evaluate(value)
	diags := diagnostics(outcome.Problems.Errors())
	if final {
		for _, awaited := range outcome.Awaited {
			diags.AddAttributeError(attributePath(awaited), awaited.String()+" has not been supplied",
				"Import left this in the file, and a document without it would break the proxy or drop its policies. "+
					"Set it, or its _ref alternative if it has one. If it is no longer needed, "+
					"remove it from "+proxyconfig.AwaitingSecrets+".")
		}
	}
	if !diags.HasError() {
		diags.Append(r.setResults(config, target, outcome)...)
	}
	return diags
}

// setResults builds the object in one step, since
// the framework's SetAttribute copies the whole of a large config for each attribute.
func (r renderer) setResults(config tftypes.Value, target *tftypes.Value, outcome proxyconfig.Outcome) diag.Diagnostics {
	var attributes map[string]tftypes.Value
	if err := config.As(&attributes); err != nil {
		return schemaMismatch(err)
	}
	attributes = maps.Clone(attributes)
	for _, result := range r.results {
		attributes[result.name] = toTerraform(attributes[result.name].Type(), result.of(outcome))
	}
	*target = tftypes.NewValue(config.Type(), attributes)
	return nil
}
