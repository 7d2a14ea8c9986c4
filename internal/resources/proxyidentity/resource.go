// Package proxyidentity offers proxyconfig to Terraform, as a resource and as an ephemeral resource.
package proxyidentity

import (
	"context"
	"os"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-threatintel/internal/proxyconfig"
)

const (
	typeSuffix  = "_proxy_identity"
	versionNote = "\n\n~> The vendor's gateway ignores a document with no `version`. Set `config_version`, or give a `base_yaml` that has one."
)

var (
	_ resource.ResourceWithValidateConfig = managed{}
	_ resource.ResourceWithModifyPlan     = managed{}
	_ resource.ResourceWithImportState    = managed{}
)

// managed has no remote object: its state is a function of its configuration.
type managed struct{}

// NewResource returns the proxy_identity resource.
func NewResource() resource.Resource { return managed{} }

func (managed) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + typeSuffix
}

func (managed) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version:    1,
		Attributes: resourceAttributes(),
		MarkdownDescription: "Checks and renders the reverse proxy's OAuth introspection and OpenID Connect settings. " +
			"The document is known at plan, where `redacted_yaml` shows each change as a line diff. " +
			"It contacts nothing and needs no provider block; another resource delivers `yaml` to the proxy. " +
			"With `client_secret_ref`, no client secret enters the state. " +
			"Terraform drops a misspelt key inside an object before the provider sees it, so look for each new key in `redacted_yaml`." + versionNote,
	}
}

func (managed) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	resp.Diagnostics.Append(validate(req.Config.Raw)...)
}

func (managed) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if !req.Plan.Raw.IsNull() {
		resp.Diagnostics.Append(compute(ctx, req.Config.Raw, &resp.Plan, false)...)
	}
}

func (managed) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics.Append(apply(ctx, req.Config, &resp.State)...)
}

func (managed) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics.Append(apply(ctx, req.Config, &resp.State)...)
}

// apply leaves the state as it was if the configuration is refused.
func apply(ctx context.Context, config tfsdk.Config, state *tfsdk.State) diag.Diagnostics {
	next := tfsdk.State(config)
	diags := compute(ctx, config.Raw, &next, true)
	if !diags.HasError() {
		*state = next
	}
	return diags
}

func (managed) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (managed) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (managed) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	config, problems, err := importFile(req.ID)
	if err != nil {
		resp.Diagnostics.AddError("Cannot import "+req.ID, "The import id must be the path of the proxy's YAML file, but "+err.Error()+".")
		return
	}
	if resp.Diagnostics.Append(diagnostics(problems)...); resp.Diagnostics.HasError() {
		return
	}
	resp.State.Raw = toTerraform(resp.State.Schema.Type().TerraformType(ctx), config)
	// With its results in place, a file that needs nothing supplied again plans no change.
	if document := proxyconfig.Evaluate(config, time.Now()).Document; document != nil {
		resp.Diagnostics.Append(setResults(ctx, &resp.State, document)...)
	}
}

func importFile(name string) (proxyconfig.Value, proxyconfig.Problems, error) {
	file, err := os.Open(name) //nolint:gosec // The user names the file to import.
	if err != nil {
		return proxyconfig.Value{}, nil, err
	}
	defer file.Close()
	return proxyconfig.Import(file)
}
