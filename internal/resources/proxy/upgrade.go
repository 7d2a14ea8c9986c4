package proxy

import (
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/proxyconfig"
)

var _ resource.ResourceWithUpgradeState = managed{}

// schemaVersion 2 added access, public_paths and the blocks, and masks more in redacted_yaml.
const schemaVersion = 2

func (m managed) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{1: {
		StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			state, err := m.fromVersion1(req.RawState, resp.State.Schema.Type().TerraformType(ctx))
			if err != nil {
				resp.Diagnostics.AddError("Cannot read the state of version 1", err.Error())
			}
			resp.DynamicValue = &state
		},
	}}
}

// fromVersion1 works out again the results that only describe the document, so that an upgrade alone plans no change, and no
// diff prints a value that the old redacted_yaml showed. The deployed results stay, so that any change to them is planned.
func (m managed) fromVersion1(raw *tfprotov6.RawState, typ tftypes.Type) (tfprotov6.DynamicValue, error) {
	stored, err := raw.Unmarshal(typ)
	if err != nil {
		return tfprotov6.DynamicValue{}, err
	}
	var attributes map[string]tftypes.Value
	config, err := fromTerraform(stored)
	if err := errors.Join(err, stored.As(&attributes)); err != nil {
		return tfprotov6.DynamicValue{}, err
	}
	attributes = maps.Clone(attributes)
	set := func(name string, value proxyconfig.Value) {
		attributes[name] = toTerraform(attributes[name].Type(), value)
	}
	for name := range m.blocks {
		set(name, proxyconfig.ListValue())
	}
	outcome := m.evaluate(config)
	for _, result := range m.results {
		if result.name != "redacted_yaml" && result.name != accessResult.name && result.name != publicPaths.name {
			continue
		}
		// If the stored arguments are now refused, the plan after their correction shows these results as new.
		if set(result.name, proxyconfig.Value{}); outcome.Document != nil {
			set(result.name, result.of(outcome))
		}
	}
	return tfprotov6.NewDynamicValue(typ, tftypes.NewValue(typ, attributes))
}
