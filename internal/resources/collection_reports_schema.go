package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	intake "terraform-provider-threatintel/internal/intake/old"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

type reportsModel struct {
	CollectionID      types.String `tfsdk:"collection_id"`
	IPs               types.List   `tfsdk:"ips"`
	URLs              types.List   `tfsdk:"urls"`
	MalwareHashes     types.List   `tfsdk:"malware_hashes"`
	Vulnerabilities   types.List   `tfsdk:"vulnerabilities"`
	Sources           types.List   `tfsdk:"sources"`
	TextSources       types.List   `tfsdk:"text_sources"`
	Columns           types.List   `tfsdk:"columns"`
	Release           types.List   `tfsdk:"release"`
	HoldBadValues     types.Bool   `tfsdk:"hold_bad_values"`
	ValidAt           types.String `tfsdk:"valid_at"`
	AssumeTLP         types.String `tfsdk:"assume_tlp"`
	ReviewLimit       types.Int64  `tfsdk:"review_limit"`
	MaxNewKeys        types.Int64  `tfsdk:"max_new_keys"`
	DriftDetection    types.Bool   `tfsdk:"drift_detection"`
	AllowTLPDowngrade types.Bool   `tfsdk:"allow_tlp_downgrade"`

	ID             types.String `tfsdk:"id"`
	KeyCounts      types.Map    `tfsdk:"key_counts"`
	KeysSHA256     types.String `tfsdk:"keys_sha256"`
	SourcesSHA256  types.List   `tfsdk:"sources_sha256"`
	LastAdded      types.List   `tfsdk:"last_added"`
	LastAddedCount types.Int64  `tfsdk:"last_added_count"`
	HeldBack       types.List   `tfsdk:"held_back"`
	HeldBackCounts types.Map    `tfsdk:"held_back_counts"`
}

func (r *collectionReports) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	strings := func(description string) schema.ListAttribute {
		return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
	}
	count := func(description string) schema.Int64Attribute {
		return schema.Int64Attribute{
			Optional: true, MarkdownDescription: description, Validators: []validator.Int64{int64validator.AtLeast(0)},
		}
	}
	resp.Schema = schema.Schema{
		Version: schemaVersion,
		MarkdownDescription: "Adds report keys (addresses, URLs, hashes and CVEs) to a collection, from lists and indicator files, " +
			"all merged. Use one resource for a collection.\n\n" +
			"~> The service cannot remove a key. Dropping one, or destroying the resource, only forgets it. " +
			"Review `last_added` and `held_back` in the plan.",
		Attributes: map[string]schema.Attribute{
			"collection_id": collectionIDAttribute("Id of the collection, which must be writable. " +
				"A change sends every key to the new collection and leaves the old one as it is."),
			"ips": strings("IPv4 and IPv6 addresses, in any notation that the service takes. " +
				"`/32` and `/128` are dropped; a wider block is refused."),
			"urls": strings("URLs, domains and host names. " +
				"Defanged ones (`hxxps://`, `[.]`) are restored, and a path keeps its case."),
			"malware_hashes":  strings("MD5, SHA-1 and SHA-256 hashes, bare or with the prefix `MD5:`, `SHA1:` or `SHA256:`."),
			"vulnerabilities": strings("CVE ids, such as `CVE-2021-44228`."),
			"sources": strings(intake.SourcesDoc +
				" Keep more than about a thousand keys here, since Terraform is slow with long lists."),
			"text_sources":    strings(intake.TextSourcesDoc),
			"columns":         strings(intake.ColumnsDoc),
			"release":         strings(intake.ReleaseDoc),
			"hold_bad_values": schema.BoolAttribute{Optional: true, MarkdownDescription: intake.HoldBadValuesDoc},
			"valid_at": schema.StringAttribute{
				Optional: true, Validators: []validator.String{validate.Parses("a time", intake.ParseTime)},
				MarkdownDescription: intake.ValidAtDoc + " RFC 3339, or a plain date.",
			},
			"assume_tlp": schema.StringAttribute{
				Optional: true, Validators: []validator.String{validate.Parses("a TLP marking", intake.ParseTLP)},
				MarkdownDescription: intake.AssumeTLPDoc +
					" It covers the four lists and the unmarked files, and the TLP rule then protects them.",
			},
			"review_limit": count("Most entries in `last_added` and in `held_back`. " +
				"A cut warns, and shows some of every type. Default 1,000."),
			"max_new_keys": count("Most keys that one plan may add. Past it the plan fails, which stops a file that has run away."),
			"drift_detection": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(true),
				MarkdownDescription: "Whether each refresh lists the collection, to send again a key that it once showed and has lost. " +
					"Turn it off to save the records that this reads. Default true.",
			},
			"allow_tlp_downgrade": allowDowngradeAttribute(),

			"id": schema.StringAttribute{
				Computed: true, MarkdownDescription: "The collection's id, which is also the import id. An import adopts no keys.",
			},
			"key_counts": schema.MapAttribute{
				Computed: true, ElementType: types.Int64Type,
				MarkdownDescription: "Number of distinct keys under each of `IP`, `URL`, `MAL` and `VUL`.",
			},
			"keys_sha256": schema.StringAttribute{
				Computed: true,
				MarkdownDescription: "Digest of the merged keys, which ignores their order and spelling. " +
					"Null in the state while some are lost or not yet sent.",
			},
			"sources_sha256": schema.ListAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "Digest of the keys in each of `sources`, then of `text_sources`. " +
					"It ties a plan to its files even when other keys are unknown until apply.",
			},
			"last_added": schema.ListAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The keys of the last change that added any, up to `review_limit`. " +
					"Keys marked above TLP:WHITE or TLP:CLEAR are left out; keys from a sensitive variable are not.",
			},
			"last_added_count": schema.Int64Attribute{
				Computed:            true,
				MarkdownDescription: "Number of keys in that change. Those that the collection already shows count, but are not sent.",
			},
			"held_back": schema.ListNestedAttribute{
				Computed:            true,
				MarkdownDescription: "The values that are not filed, up to `review_limit`.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"value": schema.StringAttribute{
						Computed: true,
						MarkdownDescription: "The value, with any password masked, or `" + hiddenValue +
							"` if it is marked above TLP:WHITE or TLP:CLEAR.",
					},
					"reason": schema.StringAttribute{
						Computed: true, MarkdownDescription: "Why it is held back, such as `benign` or `known_good`.",
					},
					"source": schema.StringAttribute{Computed: true, MarkdownDescription: "Path of its file, or the name of its list."},
					"line": schema.Int64Attribute{
						Computed: true,
						MarkdownDescription: "Its line when the keys or held-back values last changed: " +
							"a move alone is no change. Null for a list.",
					},
				}},
			},
			"held_back_counts": schema.MapAttribute{
				Computed: true, ElementType: types.Int64Type,
				MarkdownDescription: "Number of held-back values for each reason that occurs, whatever `review_limit` is.",
			},
		},
	}
}

func (r *collectionReports) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"collection_id": identityschema.StringAttribute{RequiredForImport: true, Description: "Id of the collection that holds the keys."},
	}}
}
