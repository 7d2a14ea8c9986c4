package proxy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"

	"terraform-provider-threatintel/internal/proxyconfig"
)

var _ ephemeral.EphemeralResourceWithValidateConfig = unstored{}

type unstored struct{ renderer }

func (u unstored) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + u.typeSuffix
}

// Schema is the resource's, less what serves import. The framework's attribute types all have the same methods,
// so one serves wherever another does.
func (u unstored) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{Attributes: map[string]schema.Attribute{}, Blocks: map[string]schema.Block{},
		MarkdownDescription: u.description}
	for name, block := range u.blocks {
		resp.Schema.Blocks[name] = block
	}
	for name, attribute := range u.attributes() {
		if name != proxyconfig.AwaitingSecrets {
			resp.Schema.Attributes[name] = attribute
		}
	}
}

func (u unstored) ValidateConfig(_ context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	resp.Diagnostics.Append(u.validate(req.Config.Raw)...)
}

func (u unstored) Open(_ context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	resp.Diagnostics.Append(u.compute(req.Config.Raw, &resp.Result.Raw, true)...)
}

func ephemeralDescription(typeSuffix string) string {
	return "Renders the same document as the `threatintel" + typeSuffix + "` resource, but leaves nothing in the state or a plan file. " +
		"Use it when a secret must stand in the document itself, and pass `yaml` to a write-only argument. " +
		"An ephemeral value shows in no plan and triggers no update, so keep a twin resource with a reference in place of the secret " +
		"for the diff and `revision`, and add a counter that you raise when a secret is rotated. Needs Terraform 1.10 or OpenTofu 1.11."
}
