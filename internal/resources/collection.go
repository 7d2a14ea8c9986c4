package resources

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/tfutil/validate"
)

var (
	idPath         = path.Root("id")
	titlePath      = path.Root("title")
	protectionPath = path.Root("deletion_protection")
)

type collection struct{ service }

// NewCollection returns the threatintel_collection resource.
func NewCollection() resource.Resource { return &collection{} }

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
} = (*collection)(nil)

type collectionModel struct {
	ID                 types.String `tfsdk:"id"`
	Title              types.String `tfsdk:"title"`
	Wiki               types.String `tfsdk:"wiki"`
	DeletionProtection types.Bool   `tfsdk:"deletion_protection"`
}

// collectionText is the title and wiki as the service last showed them.
type collectionText struct {
	Title string `json:"title"`
	Wiki  string `json:"wiki"`
}

const (
	remoteTextEntry privateEntry[*collectionText] = "remote"

	// protectedEntry passes from the plan of a protected collection to the plan of its replacement,
	// which Terraform makes with no prior state. That is the only sign of -replace that a provider gets.
	protectedEntry privateEntry[bool] = "protected"
)

func (r *collection) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_collection"
}

func (r *collection) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	keep := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	resp.Schema = schema.Schema{
		Version: schemaVersion,
		MarkdownDescription: "Creates a collection. The service cannot edit one, so a configured change of `title` or `wiki` " +
			"replaces it and loses its contents. " +
			"An edit made elsewhere only warns, and copying that edit into the configuration replaces nothing.\n\n" +
			"~> Creating and deleting rest on two endpoints that are outside the specification and may be gone. If they are, " +
			"make the collection in the web console and read it with the `threatintel_collection` data source.",
		Attributes: map[string]schema.Attribute{
			"id": schema.StringAttribute{
				Computed: true, PlanModifiers: keep,
				MarkdownDescription: "The service's identifier for the collection, which is also the import id.",
			},
			"title": schema.StringAttribute{
				Required: true, MarkdownDescription: "Name shown in the console. A change replaces the collection.",
				Validators: []validator.String{validate.Parses("not blank", parseTitle)},
			},
			"wiki": schema.StringAttribute{
				Optional: true, Computed: true, PlanModifiers: keep,
				MarkdownDescription: "Free text that describes the collection. A change replaces the collection. " +
					"If left out, the existing text is kept.",
			},
			"deletion_protection": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(true),
				MarkdownDescription: "Refuses to replace or destroy the collection. To lift it, apply `false` first, by itself. " +
					"Default true, also after an import.",
			},
		},
	}
}

func parseTitle(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give the collection a title")
	}
	return text, nil
}

func (r *collection) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"id": identityschema.StringAttribute{RequiredForImport: true, Description: "The service's identifier for the collection."},
	}}
}

func (r *collection) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state collectionModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, idPath, state.ID)...)
	protectedEntry.clear(ctx, resp.Private, &resp.Diagnostics)
	record := r.refreshCollection(ctx, state.ID, resp)
	if record == nil {
		return
	}

	remote := &collectionText{Title: record.Title.Value, Wiki: record.Contents.Wiki.Value}
	remoteTextEntry.save(ctx, resp.Private, remote, &resp.Diagnostics)
	if state.Title.IsNull() { // just imported
		if state.Title = types.StringValue(remote.Title); remote.Wiki != "" {
			state.Wiki = types.StringValue(remote.Wiki)
		}
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
	if !sameText(state.Title.ValueString(), remote.Title) || !state.Wiki.IsNull() && !sameText(state.Wiki.ValueString(), remote.Wiki) {
		resp.Diagnostics.AddWarning("Collection "+state.ID.ValueString()+" was edited elsewhere",
			"Its title or wiki differs from the state, and the service offers no way to set it back. Nothing is planned. "+
				"To end this warning, copy the service's text into the configuration, which changes the resource in place.")
	}
}

// Update changes only the state: the protection, or text that the service already has.
func (r *collection) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var plan collectionModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, idPath, plan.ID)...)
	protectedEntry.clear(ctx, resp.Private, &resp.Diagnostics)
}

func (r *collection) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := importedID(ctx, req, idPath, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.State.Set(ctx, collectionModel{ID: types.StringValue(id), DeletionProtection: types.BoolValue(true)})...)
}
