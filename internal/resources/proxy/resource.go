// Package proxy offers proxyconfig to Terraform: proxy_config and proxy_identity, each as a resource and as an ephemeral resource.
package proxy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

var (
	_ resource.ResourceWithValidateConfig = managed{}
	_ resource.ResourceWithModifyPlan     = managed{}
)

// managed has no remote object: its state is a function of its configuration.
type managed struct{ renderer }

func (m managed) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + m.typeSuffix
}

func (m managed) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Version: schemaVersion, Attributes: m.attributes(), Blocks: m.blocks, MarkdownDescription: m.description}
}

func (m managed) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	resp.Diagnostics.Append(m.validate(req.Config.Raw)...)
}

func (m managed) ModifyPlan(_ context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if !req.Plan.Raw.IsNull() {
		resp.Diagnostics.Append(m.compute(req.Config.Raw, &resp.Plan.Raw, false)...)
	}
}

func (m managed) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(m.apply(req.Config, &resp.State)...)
}

func (m managed) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.Append(m.apply(req.Config, &resp.State)...)
}

// apply leaves the state as it was if the configuration is refused.
func (m managed) apply(config tfsdk.Config, state *tfsdk.State) diag.Diagnostics {
	return m.compute(config.Raw, &state.Raw, true)
}

func (managed) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (managed) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
