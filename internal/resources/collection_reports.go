package resources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/keyledger"
)

type collectionReports struct{ service }

// NewCollectionReports returns the threatintel_collection_reports resource.
func NewCollectionReports() resource.Resource { return &collectionReports{} }

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
	resource.ResourceWithImportState
	resource.ResourceWithIdentity
} = (*collectionReports)(nil)

type reportsModel struct {
	CollectionID      types.String `tfsdk:"collection_id"`
	IPs               types.List   `tfsdk:"ips"`
	URLs              types.List   `tfsdk:"urls"`
	MalwareHashes     types.List   `tfsdk:"malware_hashes"`
	Vulnerabilities   types.List   `tfsdk:"vulnerabilities"`
	Sources           types.List   `tfsdk:"sources"`
	DriftDetection    types.Bool   `tfsdk:"drift_detection"`
	AllowTLPDowngrade types.Bool   `tfsdk:"allow_tlp_downgrade"`

	ID             types.String `tfsdk:"id"`
	KeyCounts      types.Map    `tfsdk:"key_counts"`
	KeysSHA256     types.String `tfsdk:"keys_sha256"`
	SourcesSHA256  types.List   `tfsdk:"sources_sha256"`
	LastAdded      types.List   `tfsdk:"last_added"`
	LastAddedCount types.Int64  `tfsdk:"last_added_count"`
}

// markIncomplete makes the state say what the collection really holds, so that the next plan shows the rest.
func (m *reportsModel) markIncomplete(ledger keyledger.Ledger) {
	m.KeyCounts, m.KeysSHA256 = keyCountsValue(ledger.Counts()), types.StringNull()
}

func (r *collectionReports) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_collection_reports"
}

func (r *collectionReports) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	strings := func(description string) schema.ListAttribute {
		return schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: description}
	}
	resp.Schema = schema.Schema{
		Version: schemaVersion,
		MarkdownDescription: "Adds report keys (addresses, URLs, hashes and CVEs) to a collection, from lists and indicator files, all merged. " +
			"Use one resource for a collection.\n\n" +
			"~> The service cannot remove a key. Dropping one, or destroying the resource, only forgets it. Review `last_added` in the plan.",
		Attributes: map[string]schema.Attribute{
			"collection_id":   collectionIDAttribute("Id of the collection, which must be writable. A change sends every key to the new collection and leaves the old one as it is."),
			"ips":             strings("IPv4 and IPv6 addresses, in any notation that the service takes. `/32` and `/128` are dropped; a wider block is refused."),
			"urls":            strings("URLs, domains and host names. Defanged ones (`hxxps://`, `[.]`) are restored, and a path keeps its letter case."),
			"malware_hashes":  strings("MD5, SHA-1 and SHA-256 hashes, bare or with the prefix `MD5:`, `SHA1:` or `SHA256:`."),
			"vulnerabilities": strings("CVE ids, such as `CVE-2021-44228`."),
			"sources": strings("Paths of indicator files, read at plan: one value a line, CSV, TSV, STIX 1 or STIX 2, up to 64 MiB each. " +
				"Keep more than about a thousand keys here, since Terraform is slow with long lists."),
			"drift_detection": schema.BoolAttribute{
				Optional: true, Computed: true, Default: booldefault.StaticBool(true),
				MarkdownDescription: "Whether each refresh lists the collection, to send again a key that it once showed and has lost. " +
					"Turn it off to save the records that this reads. Default true.",
			},
			"allow_tlp_downgrade": allowDowngradeAttribute(),

			"id": schema.StringAttribute{Computed: true, MarkdownDescription: "The collection's id, which is also the import id. An import adopts no keys."},
			"key_counts": schema.MapAttribute{
				Computed: true, ElementType: types.Int64Type,
				MarkdownDescription: "Number of distinct keys under each of `IP`, `URL`, `MAL` and `VUL`.",
			},
			"keys_sha256": schema.StringAttribute{
				Computed:            true,
				MarkdownDescription: "Digest of the merged keys, which ignores their order and spelling. Null in the state while some are lost or not yet sent.",
			},
			"sources_sha256": schema.ListAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "Digest of the keys in each of `sources`. It ties a plan to its files even when other keys are unknown until apply.",
			},
			"last_added": schema.ListAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The first 50 of the keys that the last change added, for review. " +
					"Keys from a file marked above TLP:WHITE or TLP:CLEAR are left out; keys from a sensitive variable are not.",
			},
			"last_added_count": schema.Int64Attribute{
				Computed:            true,
				MarkdownDescription: "Number of keys that the last change added. Those that the collection already shows count, but are not sent.",
			},
		},
	}
}

func (r *collectionReports) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = identityschema.Schema{Attributes: map[string]identityschema.Attribute{
		"collection_id": identityschema.StringAttribute{RequiredForImport: true, Description: "Id of the collection that holds the keys."},
	}}
}

func (r *collectionReports) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state reportsModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, collectionIDPath, state.CollectionID)...)
	ledger := loadLedger(ctx, req.Private, &resp.Diagnostics)
	if r.refreshCollection(ctx, state.CollectionID, resp) == nil || !state.DriftDetection.ValueBool() || len(ledger) == 0 {
		return
	}

	id := state.CollectionID.ValueString()
	shown, listed, err := r.shownKeys(ctx, id)
	if failed(&resp.Diagnostics, "list the keys of collection "+id+" (drift_detection = false skips this)", err) {
		return
	}
	if gone := ledger.Confirm(shown, nil); listed && len(gone) > 0 {
		ledger.Forget(gone)
		state.markIncomplete(ledger)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	}
	ledgerEntry.save(ctx, resp.Private, ledger.Store(), &resp.Diagnostics)
}

// shownKeys looks in both places where a collection may show its keys.
func (r *collectionReports) shownKeys(ctx context.Context, id string) (shown keyledger.Shown, listed bool, err error) {
	record, err := r.client.Collection(ctx, id)
	if err != nil {
		return nil, false, err
	}
	holdings, listed, err := r.holdings(ctx, id)
	if err != nil {
		return nil, false, err
	}
	inRecord, attached := keyledger.Shown{}, keyledger.Shown{}
	for _, report := range record.Contents.Reports {
		inRecord.Add(report.Type.Value, report.Title.Value)
	}
	for _, holding := range holdings {
		attached.Add(holding.Report.Type.Value, holding.Report.Title.Value)
	}
	for key, count := range inRecord { // A key in both places is one report.
		attached[key] = max(attached[key], count)
	}
	return attached, listed, nil
}

// Delete only forgets. The plan has warned of that.
func (r *collectionReports) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {
}

func (r *collectionReports) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := types.StringValue(importedID(ctx, req, collectionIDPath, &resp.Diagnostics))
	unset := types.ListNull(types.StringType)
	resp.Diagnostics.Append(resp.State.Set(ctx, reportsModel{
		ID: id, CollectionID: id, DriftDetection: types.BoolValue(true),
		IPs: unset, URLs: unset, MalwareHashes: unset, Vulnerabilities: unset, Sources: unset,
		KeyCounts: keyCountsValue(nil), KeysSHA256: digestKeys(nil), SourcesSHA256: stringList(nil),
		LastAdded: stringList(nil), LastAddedCount: types.Int64Value(0),
	})...)
}

const ledgerEntry privateEntry[keyledger.Stored] = "keys"

func loadLedger(ctx context.Context, private privateState, diags *diag.Diagnostics) keyledger.Ledger {
	ledger, err := ledgerEntry.load(ctx, private, diags).Open()
	if err != nil {
		unreadablePrivateState(diags, err.Error())
	}
	return ledger
}

func stringList(elements []attr.Value) types.List {
	return types.ListValueMust(types.StringType, elements)
}
