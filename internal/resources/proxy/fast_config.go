package proxy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/tfutil/framework"
)

const configTypeName = "threatintel" + configSuffix

// fastConfig answers the calls for proxy_config, as a resource and as an ephemeral resource, and passes all others to the framework.
// The framework adds a layer to its logging context for each value inside a dynamic attribute, so its time grows with
// the square of the size of config: half a minute for 500 resource servers.
type fastConfig struct {
	framework.Server
	renderer   renderer
	objectType tftypes.Type
}

// WithFastConfig makes the framework's server handle a large config of proxy_config in linear time.
func WithFastConfig(server framework.Server) framework.Server {
	r := configRenderer("")
	return fastConfig{server, r, schema.Schema{Attributes: r.attributes()}.Type().TerraformType(context.Background())}
}

// decode reports false if the call is one for the framework, which also words any fault in the request.
func (s fastConfig) decode(typeName string, config *tfprotov6.DynamicValue) (tftypes.Value, bool) {
	if typeName != configTypeName || config == nil {
		return tftypes.Value{}, false
	}
	value, err := config.Unmarshal(s.objectType)
	return value, err == nil
}

// compute returns the configuration with its results. One that is refused gives fallback.
func (s fastConfig) compute(config tftypes.Value, fallback *tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, []*tfprotov6.Diagnostic) {
	if diags := s.renderer.compute(config, &config, false); diags.HasError() {
		return fallback, toProtocol(diags)
	}
	encoded, err := tfprotov6.NewDynamicValue(s.objectType, config)
	if err != nil {
		return fallback, toProtocol(schemaMismatch(err))
	}
	return &encoded, nil
}

func (s fastConfig) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if config, ok := s.decode(req.TypeName, req.Config); ok {
		return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: toProtocol(s.renderer.validate(config))}, nil
	}
	return s.Server.ValidateResourceConfig(ctx, req)
}

func (s fastConfig) ValidateEphemeralResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest,
) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	if config, ok := s.decode(req.TypeName, req.Config); ok {
		return &tfprotov6.ValidateEphemeralResourceConfigResponse{Diagnostics: toProtocol(s.renderer.validate(config))}, nil
	}
	return s.Server.ValidateEphemeralResourceConfig(ctx, req)
}

func (s fastConfig) OpenEphemeralResource(
	ctx context.Context, req *tfprotov6.OpenEphemeralResourceRequest,
) (*tfprotov6.OpenEphemeralResourceResponse, error) {
	if config, ok := s.decode(req.TypeName, req.Config); ok {
		result, diagnostics := s.compute(config, req.Config)
		return &tfprotov6.OpenEphemeralResourceResponse{Result: result, Diagnostics: diagnostics}, nil
	}
	return s.Server.OpenEphemeralResource(ctx, req)
}

func (s fastConfig) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if req.TypeName == configTypeName && isDestroy(req.ProposedNewState) {
		return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}, nil
	}
	if config, ok := s.decode(req.TypeName, req.Config); ok {
		planned, diagnostics := s.compute(config, req.ProposedNewState)
		return &tfprotov6.PlanResourceChangeResponse{PlannedState: planned, Diagnostics: diagnostics}, nil
	}
	return s.Server.PlanResourceChange(ctx, req)
}

func (s fastConfig) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	if req.TypeName == configTypeName && isDestroy(req.PlannedState) {
		return &tfprotov6.ApplyResourceChangeResponse{NewState: req.PlannedState}, nil
	}
	if config, ok := s.decode(req.TypeName, req.Config); ok {
		state, diagnostics := s.compute(config, req.PriorState)
		return &tfprotov6.ApplyResourceChangeResponse{NewState: state, Diagnostics: diagnostics}, nil
	}
	return s.Server.ApplyResourceChange(ctx, req)
}

func isDestroy(next *tfprotov6.DynamicValue) bool {
	if next == nil {
		return false
	}
	isNull, err := next.IsNull()
	return isNull && err == nil
}

func (s fastConfig) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if req.TypeName == configTypeName {
		return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
	}
	return s.Server.ReadResource(ctx, req)
}

func (s fastConfig) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	if req.TypeName == configTypeName && req.Version == schemaVersion && req.RawState != nil {
		if value, err := req.RawState.Unmarshal(s.objectType); err == nil {
			if state, err := tfprotov6.NewDynamicValue(s.objectType, value); err == nil {
				return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &state}, nil
			}
		}
	}
	return s.Server.UpgradeResourceState(ctx, req)
}
