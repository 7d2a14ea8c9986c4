package resources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/stixexport/publish"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

type taxii2Indicators struct{ service }

// NewTAXII2Indicators returns the threatintel_taxii2_indicators resource.
func NewTAXII2Indicators() resource.Resource { return &taxii2Indicators{} }

var _ interface {
	resource.ResourceWithConfigure
	resource.ResourceWithValidateConfig
	resource.ResourceWithModifyPlan
} = (*taxii2Indicators)(nil)

type publicationModel struct {
	reading.Arguments
	Root             types.String `tfsdk:"root"`
	CollectionID     types.String `tfsdk:"collection_id"`
	Producer         types.String `tfsdk:"producer"`
	MaxTLP           types.String `tfsdk:"max_tlp"`
	MaxShrinkPercent types.Int64  `tfsdk:"max_shrink_percent"`
	DriftDetection   types.Bool   `tfsdk:"drift_detection"`

	Review         types.Map    `tfsdk:"review"`
	KeyCounts      types.Map    `tfsdk:"key_counts"`
	HeldBackCounts types.Map    `tfsdk:"held_back_counts"`
	ChangeSHA256   types.String `tfsdk:"change_sha256"`
	// Ledger is an attribute because Terraform gives no private state to the deletion of a tainted resource.
	Ledger types.String `tfsdk:"ledger"`
}

const (
	defaultTAXII2Root       = "/taxii2"
	defaultMaxShrinkPercent = 50
	// shrinkGuardFrom is the least number of objects, expired ones included, of which a share is guarded.
	shrinkGuardFrom = 100
)

func (r *taxii2Indicators) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_taxii2_indicators"
}

func (r *taxii2Indicators) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	const replaces = " A change revokes everything, and publishes it anew."
	text := func(required bool, description string, allowed validator.String) schema.StringAttribute {
		return schema.StringAttribute{
			Required: required, Optional: !required, MarkdownDescription: description, Validators: []validator.String{allowed},
		}
	}
	counts := func(description string) schema.MapAttribute {
		return schema.MapAttribute{Computed: true, ElementType: types.Int64Type, MarkdownDescription: description}
	}
	attributes := reading.Attributes()
	maps.Copy(attributes, map[string]schema.Attribute{
		"root": text(false, "Path of the API root under `taxii2_url`. Default `"+defaultTAXII2Root+"`. "+
			"Give `/` where `taxii2_url` is the root."+replaces, validate.Parses("a path", client.ParseTAXII2Root)),
		"collection_id": text(true, "Id or alias of the collection, which must be writable."+replaces,
			validate.Parses("an id", client.ParseSegment)),
		"producer": text(true, "Name of the publishing organisation, for `created_by_ref`. "+
			"The resource owns all objects of this producer in the collection."+replaces, validate.Parses("a name", publish.ParseProducer)),
		"max_tlp": text(false, "The highest TLP marking that the collection's readers may have. "+
			"A value from a file that is marked higher fails the plan. Default `CLEAR`.",
			validate.Parses("a TLP marking", intake.ParseTLP)),
		"max_shrink_percent": schema.Int64Attribute{
			Optional: true, Validators: []validator.Int64{int64validator.Between(0, 100)},
			MarkdownDescription: fmt.Sprintf("Largest share of the published objects that one plan may revoke, from %d objects up. "+
				"It stops a file that is cut off or missing. Default %d.", shrinkGuardFrom, defaultMaxShrinkPercent),
		},
		"drift_detection": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Whether to list a collection that can be read, to mend what it has lost and adopt " +
				"this producer's objects. Turn it off to save reading a large one. Default true.",
		},
		"key_counts": counts("Number of published values under each of `IP`, `URL`, `MAL` and `VUL`, " +
			"with those that have expired since they were published."),
		"held_back_counts": counts("Number of held-back values for each reason that occurs."),
		"change_sha256": schema.StringAttribute{
			Computed: true, Sensitive: true, // Guessing would find a marked address from its digest.
			MarkdownDescription: "Digest of the values as the last change was planned. It ties a saved plan to its files.",
		},
		"ledger": schema.StringAttribute{
			Computed: true, Sensitive: true,
			MarkdownDescription: "The provider's own compressed record of what it has published, marked values included.",
		},
	})
	resp.Schema = schema.Schema{
		Version: 1, Attributes: attributes,
		MarkdownDescription: "Keeps a TAXII 2.1 collection equal to indicator files. Each value is a STIX 2.1 object with its own " +
			"description, confidence, expiry and marking. See [Publish to a TAXII 2 server](../guides/taxii2-publishing.md).\n\n" +
			"~> A value that leaves the files is revoked, and destroying the resource revokes them all. A revocation is final.",
	}
}

func (r *taxii2Indicators) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config publicationModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		config.Validate(&resp.Diagnostics)
	}
}

// Read brings the ledger up to date, so that the plan finds in it what is to be sent again.
// It also erases from the review what has been marked since, which a plan could not do without printing it.
func (r *taxii2Indicators) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state publicationModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	ledger := state.openLedger(&resp.Diagnostics)
	if resp.Diagnostics.HasError() || !r.serverKnown() {
		return
	}
	changed, err := r.collection(&state).Reconcile(ctx, ledger)
	if state.readFailed(&resp.Diagnostics, err) {
		return
	}
	if changed {
		state.Ledger = types.StringValue(ledger.String())
	}
	read := state.Read(r.knownGood, new(diag.Diagnostics)) // The plan reports a file that cannot be read.
	state.Review = reading.HistoryOf(state.Review).Erase(read.Policy, read.Files).Value()
	resp.Diagnostics.Append(resp.State.Set(ctx, state)...)

	shared := r.run.publications.lock(state.owner())
	defer shared.Unlock()
	shared.refreshed = ledger
}

func (r *taxii2Indicators) serverKnown() bool {
	return !client.IsDeferred(r.client.Ready(client.TAXII2))
}

func (r *taxii2Indicators) collection(m *publicationModel) publish.Collection {
	target, producer := m.destination()
	blind := !m.DriftDetection.IsNull() && !m.DriftDetection.ValueBool()
	return publish.Collection{Client: r.client, Target: target, Producer: producer, Blind: blind}
}

// destination parses what the schema's validators have accepted.
func (m *publicationModel) destination() (target client.TAXII2Target, producer publish.Producer) {
	target.Root, _ = client.ParseTAXII2Root(cmp.Or(m.Root.ValueString(), defaultTAXII2Root))
	target.Collection, _ = client.ParseSegment(m.CollectionID.ValueString())
	producer, _ = publish.ParseProducer(m.Producer.ValueString())
	return target, producer
}

// owner is equal for resources that own the same objects, however they spell the root. It is empty while it is unknown.
func (m *publicationModel) owner() string {
	if m.Root.IsUnknown() || m.CollectionID.IsUnknown() || m.Producer.IsUnknown() {
		return ""
	}
	target, producer := m.destination()
	return fmt.Sprintf("%q in collection %s of /%s", producer, target.Collection, strings.Join(target.Root, "/"))
}

// openLedger gives an empty ledger for a resource that does not exist yet.
func (m *publicationModel) openLedger(diags *diag.Diagnostics) *publish.Ledger {
	if m.Ledger.IsNull() {
		return publish.NewLedger()
	}
	ledger, err := publish.ParseLedger(m.Ledger.ValueString())
	if err != nil {
		diags.AddError("The ledger cannot be read", "The state's record of what was published is damaged or from a newer release: "+
			err.Error()+". Upgrade the provider, or restore the state from a backup.")
	}
	return ledger
}

// readFailed reports an error, if there is one. A 404 never drops the resource: a server may answer so to a wrong login too.
func (m *publicationModel) readFailed(diags *diag.Diagnostics, err error) bool {
	if !client.HasStatus(err, http.StatusNotFound) {
		return failed(diags, "read collection "+m.CollectionID.ValueString(), err)
	}
	diags.AddAttributeError(collectionIDPath, "Collection not found", diagnose.Sentence(err.Error())+"\n\n"+
		"Check collection_id, root and taxii2_url, and that the login may use the collection. threatintel_taxii2_collections "+
		"lists the ids. If the collection was deleted, forget this resource with `terraform state rm`.")
	return true
}

func (m *publicationModel) sendFailed(diags *diag.Diagnostics, err error) bool {
	const resumes = "The state records all that may have been stored, so the next run goes on from here, and doubles nothing."
	if _, rejected := errors.AsType[*publish.RejectedError](err); rejected {
		diags.AddError("Objects refused by the TAXII 2 server",
			diagnose.Sentence(err.Error())+"\n\nCorrect or remove those values. "+resumes)
	} else if err != nil {
		cause := diagnose.Error("write to collection "+m.CollectionID.ValueString(), err)
		diags.AddError(cause.Summary(), cause.Detail()+"\n\n"+resumes)
	}
	return err != nil
}
