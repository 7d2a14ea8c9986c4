package resources

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

type collectionSTIX struct{ service }

// NewCollectionSTIX returns the threatintel_collection_stix resource.
func NewCollectionSTIX() resource.Resource { return &collectionSTIX{} }

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithUpgradeState
} = (*collectionSTIX)(nil)

type stixModel struct {
	CollectionID      types.String `tfsdk:"collection_id"`
	Source            types.String `tfsdk:"source"`
	Content           types.String `tfsdk:"content"`
	Filename          types.String `tfsdk:"filename"`
	AllowTLPDowngrade types.Bool   `tfsdk:"allow_tlp_downgrade"`
	Release           types.List   `tfsdk:"release"`
	AssumeTLP         types.String `tfsdk:"assume_tlp"`
	ShowTLP           types.String `tfsdk:"show_tlp"`
	ReviewLimit       types.Int64  `tfsdk:"review_limit"`

	ID            types.String `tfsdk:"id"`
	Review        types.Map    `tfsdk:"review"`
	ContentSHA256 types.String `tfsdk:"content_sha256"`
	STIXVersion   types.String `tfsdk:"stix_version"`
	TLP           types.String `tfsdk:"tlp"`
	KeyCounts     types.Map    `tfsdk:"key_counts"`
	Status        types.String `tfsdk:"status"`
	AttachmentID  types.String `tfsdk:"attachment_id"`
}

func (r *collectionSTIX) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_collection_stix"
}

func (r *collectionSTIX) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	result := func(description string) schema.StringAttribute {
		return schema.StringAttribute{Computed: true, MarkdownDescription: description}
	}
	shared := reading.Attributes()
	resp.Schema = schema.Schema{
		Version: reviewSchemaVersion,
		MarkdownDescription: "Uploads a STIX file to a collection, byte for byte, after reading it at plan. " +
			"A file that the collection already holds is adopted by its checksum, so there is nothing to import.\n\n" +
			"~> The service cannot remove an upload. A changed file is uploaded beside the earlier one, and destroy only forgets.",
		Attributes: map[string]schema.Attribute{
			"collection_id": collectionIDAttribute("Id of the collection, which must be writable. " +
				"A change uploads the file to the new collection and leaves the old one as it is."),
			"source": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Path of a STIX 1 or STIX 2 file of up to 64 MiB. " +
					"Give this or `content`. A new path alone uploads nothing.",
				Validators: []validator.String{stringvalidator.ExactlyOneOf(path.MatchRoot("content"))},
			},
			"content": schema.StringAttribute{
				Optional: true, Sensitive: true,
				MarkdownDescription: "The STIX document itself, in place of `source`. " +
					"It is kept in the state, which a `source` file is not. Since it is sensitive, `review` only counts its values.",
			},
			"filename": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Name under which the file is uploaded. " +
					"By default the last part of `source`, or else `stix.xml` or `stix.json`. A new name alone uploads nothing.",
				Validators: []validator.String{validate.Parses("a file name", parseFilename)},
			},
			"allow_tlp_downgrade": allowDowngradeAttribute(),
			"release": reading.Strings("A public collection refuses a file with a `private`, `personal` or `credentials` value. " +
				"Name each value that may go there all the same, or `private` for all of that kind."),
			"assume_tlp":   shared["assume_tlp"],
			"show_tlp":     shared["show_tlp"],
			"review_limit": shared["review_limit"],

			"review": shared["review"],
			"id":     result("`<collection_id>/<content_sha256>`, which changes with the file."),
			"content_sha256": result("SHA-256 of the file's text with LF line ends and no byte-order mark, " +
				"so that a Windows checkout is no change."),
			"stix_version": result("Version of STIX that the file is written in, such as `1.2` or `2.1`."),
			"tlp":          result("Highest TLP marking in the file or its name, such as `GREEN` or `AMBER+STRICT`. Null if it has none."),
			"key_counts": schema.MapAttribute{
				Computed: true, ElementType: types.Int64Type,
				MarkdownDescription: "Number of distinct indicators that the provider finds in the file, " +
					"under each of `IP`, `URL`, `MAL` and `VUL`. The service may find others.",
			},
			"status": result("The service's answer to the upload, if any. It is `" + statusAdopted +
				"` if the collection already held the file, " +
				"and `" + statusWithheld + "` if the answer could repeat a marked or sensitive value."),
			"attachment_id": result("Id of the attachment that holds the file. Null while the service shows none."),
		},
	}
}

func parseFilename(text string) (string, error) {
	if _, err := client.ParseSegment(text); err != nil || strings.ContainsAny(text, `/\`) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("give a file's name alone, such as campaign.xml, with no folder and no control character")
	}
	return text, nil
}

func (r *collectionSTIX) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config stixModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		config.arguments().Validate(&resp.Diagnostics)
	}
}

// arguments are the reading arguments that an upload has.
func (m *stixModel) arguments() reading.Arguments {
	arguments := reading.Unset()
	arguments.Release, arguments.AssumeTLP, arguments.ShowTLP, arguments.ReviewLimit = m.Release, m.AssumeTLP, m.ShowTLP, m.ReviewLimit
	return arguments
}

func (m *stixModel) uploadName() string {
	switch {
	case !m.Filename.IsNull():
		return m.Filename.ValueString()
	case !m.Source.IsNull():
		return filepath.Base(m.Source.ValueString())
	case m.isSTIX2():
		return "stix.json"
	}
	return "stix.xml"
}

func (m *stixModel) isSTIX2() bool { return strings.HasPrefix(m.STIXVersion.ValueString(), "2") }

func (r *collectionSTIX) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	var plan, prior stixModel
	if !req.State.Raw.IsNull() {
		diags.Append(req.State.Get(ctx, &prior)...)
	}
	if req.Plan.Raw.IsNull() {
		prior.warnThatUploadStays(diags)
		return
	}
	if diags.Append(req.Plan.Get(ctx, &plan)...); diags.HasError() {
		return
	}
	if plan.Source.IsUnknown() || plan.Content.IsUnknown() {
		r.writableCollection(ctx, plan.CollectionID, diags) // The results are unknown already.
		r.checkRecordLimit(ctx, plan.CollectionID, storedListing{}, diags)
		return
	}

	in, data := r.document(&plan, diags)
	if in == nil {
		reading.AdviseOnDestroy(req.State, *diags)
		return
	}
	plan.describe(in, data)
	history := reading.HistoryOf(prior.Review).Hide(in.policy, in.batch.Files)
	if plan.ID.Equal(prior.ID) {
		plan.Status, plan.AttachmentID = prior.Status, prior.AttachmentID
		plan.STIXVersion, plan.KeyCounts = prior.STIXVersion, prior.KeyCounts
		if plan.Source.Equal(prior.Source) && plan.Filename.Equal(prior.Filename) && plan.AssumeTLP.Equal(prior.AssumeTLP) {
			plan.TLP = prior.TLP
		}
		r.reviewEarlierUpload(ctx, &plan, in, diags)
	} else {
		plan.Status, plan.AttachmentID = types.StringUnknown(), types.StringUnknown()
		prior.warnThatUploadStays(diags)
		r.reviewUpload(ctx, &plan, in, diags)
		r.checkRecordLimit(ctx, plan.CollectionID, storedListing{}, diags)
		history.Add(in.review(plan.arguments().Limit()))
	}
	markingUnknown := plan.AssumeTLP.IsUnknown() || plan.ShowTLP.IsUnknown() || plan.Filename.IsUnknown()
	if plan.Review = history.Value(); markingUnknown || in.incomplete && !plan.ID.Equal(prior.ID) {
		plan.Review = types.MapUnknown(types.StringType)
	}
	diags.Append(resp.Plan.Set(ctx, plan)...)
}

func (m *stixModel) describe(in *input, data []byte) {
	m.ContentSHA256 = types.StringValue(intake.TextSHA256(data))
	m.STIXVersion, m.KeyCounts = types.StringValue(in.Version), countsValue(intake.KeyCounts(in.indicators()))
	m.TLP, m.ID = types.StringNull(), types.StringUnknown()
	switch {
	case m.AssumeTLP.IsUnknown() || m.Filename.IsUnknown():
		m.TLP = types.StringUnknown()
	case in.TLP != tlp.Unmarked:
		m.TLP = types.StringValue(in.TLP.String())
	}
	if m.Release.IsUnknown() || slices.ContainsFunc(m.Release.Elements(), attr.Value.IsUnknown) {
		m.KeyCounts = types.MapUnknown(types.Int64Type)
	}
	if !m.CollectionID.IsUnknown() {
		m.ID = types.StringValue(m.CollectionID.ValueString() + "/" + m.ContentSHA256.ValueString())
	}
}

func (m *stixModel) warnThatUploadStays(diags *diag.Diagnostics) {
	if m.ID.IsNull() {
		return
	}
	name := m.Source.ValueString()
	if name == "" {
		name = m.uploadName()
	}
	diags.AddWarning("The earlier upload of "+name+" stays in collection "+m.CollectionID.ValueString(),
		"The service cannot remove an upload, so Terraform only forgets it, and it remains on the service.")
}

// Delete only forgets. The plan has warned of that.
func (r *collectionSTIX) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
