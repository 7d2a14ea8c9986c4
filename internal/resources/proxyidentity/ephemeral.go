package proxyidentity

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
)

var _ ephemeral.EphemeralResourceWithValidateConfig = unstored{}

type unstored struct{}

// NewEphemeralResource returns the proxy_identity ephemeral resource.
func NewEphemeralResource() ephemeral.EphemeralResource { return unstored{} }

func (unstored) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + typeSuffix
}

func (unstored) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		Attributes: ephemeralAttributes(),
		MarkdownDescription: "Renders the same document as the `threatintel_proxy_identity` resource, but leaves nothing in the state or a plan file. " +
			"Use it when a secret must stand in the document itself, and pass `yaml` to a write-only argument. " +
			"An ephemeral value shows in no plan and triggers no update, so keep a twin resource with `client_secret_ref` for the diff and `revision`, " +
			"and add a counter that you raise when a secret is rotated. Needs Terraform 1.10 or OpenTofu 1.11." + versionNote,
	}
}

func (unstored) ValidateConfig(_ context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	resp.Diagnostics.Append(validate(req.Config.Raw)...)
}

func (unstored) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	resp.Result.Raw = req.Config.Raw
	resp.Diagnostics.Append(compute(ctx, req.Config.Raw, &resp.Result, true)...)
}
