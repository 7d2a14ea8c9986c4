package resources

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/resources/reading"
)

type reportsModel struct {
	reading.Arguments
	reportsResults
	CollectionID      types.String `tfsdk:"collection_id"`
	IPs               types.List   `tfsdk:"ips"`
	URLs              types.List   `tfsdk:"urls"`
	MalwareHashes     types.List   `tfsdk:"malware_hashes"`
	Vulnerabilities   types.List   `tfsdk:"vulnerabilities"`
	DriftDetection    types.Bool   `tfsdk:"drift_detection"`
	AllowTLPDowngrade types.Bool   `tfsdk:"allow_tlp_downgrade"`
}

func (r *collectionReports) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version: reviewSchemaVersion,
		MarkdownDescription: "Adds report keys (addresses, URLs, hashes and CVEs) to a collection, from lists and indicator files, " +
			"all merged. Use one resource for a collection.\n\n" +
			"~> The service cannot remove a key. Dropping one, or destroying the resource, only forgets it. " +
			"Read `review` in the plan before you apply.",
		Attributes: map[string]schema.Attribute{
			"collection_id": collectionIDAttribute("Id of the collection, which must be writable. " +
				"A change sends every key to the new collection and leaves the old one as it is."),
			"ips": reading.Strings("IPv4 and IPv6 addresses, in any notation that the service takes. " +
				"`/32` and `/128` are dropped; a wider block is refused. " +
				"Keep more than a few thousand keys in `sources`, since Terraform is slow with long lists."),
			"urls": reading.Strings("URLs, domains and host names. " +
				"Defanged ones (`hxxps://`, `[.]`) are restored, and a path keeps its case."),
			"malware_hashes":  reading.Strings("MD5, SHA-1 and SHA-256 hashes, bare or with the prefix `MD5:`, `SHA1:` or `SHA256:`."),
			"vulnerabilities": reading.Strings("CVE ids, such as `CVE-2021-44228`."),
			"drift_detection": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(true),
				MarkdownDescription: "Whether each refresh checks, for a few records, that the collection has lost no key, " +
					"and plans to send a lost one again. Default true.",
			},
			"allow_tlp_downgrade": allowDowngradeAttribute(),

			"id": schema.StringAttribute{
				Computed: true, MarkdownDescription: "The collection's id, which is also the import id. An import adopts no keys.",
			},
			"key_counts": schema.MapAttribute{
				Computed: true, ElementType: types.Int64Type,
				MarkdownDescription: "Number of distinct keys at the last change, under each of `IP`, `URL`, `MAL` and `VUL`.",
			},
			"keys_sha256": schema.StringAttribute{
				Computed: true,
				MarkdownDescription: "Digest of the merged keys, which ignores their order and spelling. " +
					"Null in the state while some are lost or not yet sent.",
			},
			"sources_sha256": schema.ListAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "Digest of the keys in each of `sources`, then of `text_sources`, expired ones included. " +
					"It ties a plan to its files even when other keys are unknown until apply.",
			},
			"last_added": schema.ListAttribute{
				Computed: true, Sensitive: true, ElementType: types.StringType,
				MarkdownDescription: "For programs: the keys of the last change that added any, up to `review_limit`. " +
					"Keys marked above `show_tlp` are left out.",
			},
			"last_added_count": schema.Int64Attribute{
				Computed:            true,
				MarkdownDescription: "Number of keys in that change. Those that the collection already shows count, but are not sent.",
			},
			"held_back": schema.ListNestedAttribute{
				Computed: true, Sensitive: true,
				MarkdownDescription: "For programs: the values that the last change did not file, up to `review_limit`.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"value": schema.StringAttribute{
						Computed:            true,
						MarkdownDescription: "The value, with any secret masked, or `" + hiddenValue + "` if it is marked above `show_tlp`.",
					},
					"reason": schema.StringAttribute{
						Computed: true, MarkdownDescription: "Why it is held back, such as `benign` or `known_good`.",
					},
					"rule": schema.StringAttribute{Computed: true, MarkdownDescription: "Id of the rule that decided."},
					"source": schema.StringAttribute{
						Computed: true, MarkdownDescription: "Path of its file, or the name of its document or list.",
					},
					"line": schema.Int64Attribute{Computed: true, MarkdownDescription: "Its line at the last change. Null for a list."},
				}},
			},
			"held_back_counts": schema.MapAttribute{
				Computed: true, ElementType: types.Int64Type,
				MarkdownDescription: "Number of held-back values for each reason that occurs, whatever `review_limit` is.",
			},
		},
	}
	maps.Copy(resp.Schema.Attributes, reading.Attributes())
}

func (r *collectionReports) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"collection_id": identityschema.StringAttribute{RequiredForImport: true, Description: "Id of the collection that holds the keys."},
	}}
}
