package resources

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

type collectionSTIX struct{ service }

// NewCollectionSTIX returns the threatintel_collection_stix resource.
func NewCollectionSTIX() resource.Resource { return &collectionSTIX{} }

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithModifyPlan
} = (*collectionSTIX)(nil)

type stixModel struct {
	CollectionID      types.String `tfsdk:"collection_id"`
	Source            types.String `tfsdk:"source"`
	Content           types.String `tfsdk:"content"`
	Filename          types.String `tfsdk:"filename"`
	AllowTLPDowngrade types.Bool   `tfsdk:"allow_tlp_downgrade"`

	ID            types.String `tfsdk:"id"`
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
	resp.Schema = schema.Schema{
		Version: schemaVersion,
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
					"It is kept in the state, which a `source` file is not.",
			},
			"filename": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Name under which the file is uploaded. " +
					"By default the last part of `source`, or else `stix.xml` or `stix.json`. A new name alone uploads nothing.",
				Validators: []validator.String{validate.Parses("a file name", parseFilename)},
			},
			"allow_tlp_downgrade": allowDowngradeAttribute(),

			"id": result("`<collection_id>/<content_sha256>`, which changes with the file."),
			"content_sha256": result("SHA-256 of the file's text with LF line ends and no byte-order mark, " +
				"so that a Windows checkout is no change."),
			"stix_version": result("Version of STIX that the file is written in, such as `1.2` or `2.1`."),
			"tlp":          result("Highest TLP marking in the file, such as `GREEN` or `AMBER+STRICT`. Null if it has none."),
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

// document reads and parses the file. It returns nil after an error.
func (m *stixModel) document(diags *diag.Diagnostics) (*input, []byte) {
	in, name, data := &input{at: path.Root("content"), sensitive: true}, "content", []byte(m.Content.ValueString())
	if filename := m.Filename.ValueString(); filename != "" {
		name += " (" + filename + ")"
	}
	if !m.Source.IsNull() {
		var loaded bool
		in, name = &input{at: path.Root("source")}, m.Source.ValueString()
		if data, loaded = loadFile(name, in.at, diags); !loaded {
			return nil, nil
		}
	}
	var err error
	if in.File, err = intake.ReadUpload(name, data, m.Source.IsNull()); err != nil {
		refuseInput(name, in.at, err, diags)
		return nil, nil
	}
	return in, data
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

	in, data := plan.document(diags)
	if in == nil {
		adviseOnDestroy(req.State, *diags)
		return
	}
	plan.describe(in, data)
	if plan.ID.Equal(prior.ID) {
		plan.Status, plan.AttachmentID = prior.Status, prior.AttachmentID
		plan.STIXVersion, plan.TLP, plan.KeyCounts = prior.STIXVersion, prior.TLP, prior.KeyCounts
		r.reviewEarlierUpload(ctx, &plan, in, diags)
	} else {
		plan.Status, plan.AttachmentID = types.StringUnknown(), types.StringUnknown()
		prior.warnThatUploadStays(diags)
		r.reviewUpload(ctx, &plan, in, diags)
		r.checkRecordLimit(ctx, plan.CollectionID, storedListing{}, diags)
	}
	diags.Append(resp.Plan.Set(ctx, plan)...)
}

func (m *stixModel) describe(in *input, data []byte) {
	m.ContentSHA256 = types.StringValue(indicatorfile.TextSHA256(data))
	m.STIXVersion, m.KeyCounts = types.StringValue(in.Version), countsValue(intake.KeyCounts(in.Keys))
	m.TLP, m.ID = types.StringNull(), types.StringUnknown()
	if in.TLP != tlp.Unmarked {
		m.TLP = types.StringValue(in.TLP.String())
	}
	if !m.CollectionID.IsUnknown() {
		m.ID = types.StringValue(m.CollectionID.ValueString() + "/" + m.ContentSHA256.ValueString())
	}
}

// correctResults brings what the state says of an unchanged file up to this release's reading of it.
// As part of a refresh, that makes no diff. The plan reports a file that cannot be read.
func (m *stixModel) correctResults() {
	if in, data := m.document(new(diag.Diagnostics)); in != nil && indicatorfile.TextSHA256(data) == m.ContentSHA256.ValueString() {
		m.describe(in, data)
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
