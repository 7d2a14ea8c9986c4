// Package resources holds the managed resources.
package resources

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/diagnose"
	"terraform-provider-threatintel/internal/validate"
)

// schemaVersion is that of every collection resource. Raising one needs a state upgrader.
const schemaVersion = 1

var collectionIDPath = path.Root("collection_id")

// service is what the resources that live on the threat intelligence service share.
type service struct {
	client *client.Client
}

func (s *service) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	s.client, _ = req.ProviderData.(*client.Client)
}

// reachable is false during a plan in which the provider block is not yet known.
// Checks against the service then wait for apply, and a refresh keeps the state.
func (s *service) reachable() bool { return !client.IsDeferred(s.client.Ready(client.ThreatAPI)) }

// visibleCollection returns the collection that an argument names. It returns nil
// with an error if there is none, and nil alone if that cannot be known until apply.
func (s *service) visibleCollection(ctx context.Context, id types.String, at path.Path, diags *diag.Diagnostics) *client.Collection {
	if id.IsUnknown() || !s.reachable() {
		return nil
	}
	record, err := s.client.CollectionAccess(ctx, id.ValueString())
	switch {
	case client.IsNotFound(err):
		diags.AddAttributeError(at, "Collection not found",
			fmt.Sprintf("This account sees no collection with the id %s. Check the id, base_url, and that the collection is shared with the account. "+
				"If it was deleted, remove this block, or destroy with -refresh=false.", id))
	case err != nil:
		diags.Append(diag.WithPath(at, diagnose.Error("read collection "+id.ValueString(), err)))
	default:
		return &record
	}
	return nil
}

// writableCollection is visibleCollection for collection_id, when something is to be written there.
func (s *service) writableCollection(ctx context.Context, id types.String, diags *diag.Diagnostics) *client.Collection {
	record := s.visibleCollection(ctx, id, collectionIDPath, diags)
	if record != nil && record.Writable.Valid && !record.Writable.Value {
		diags.AddAttributeError(collectionIDPath, "Collection not writable",
			fmt.Sprintf("This account can read collection %s but not add to it. Ask its owner for write access, or choose another.", id))
		return nil
	}
	return record
}

// refreshCollection reads the collection that a resource in the state lives in. It returns nil if
// the refresh is over: only the API's own 404 removes the resource, and any other failure keeps it.
func (s *service) refreshCollection(ctx context.Context, id types.String, resp *resource.ReadResponse) *client.Collection {
	if resp.Diagnostics.HasError() || !s.reachable() {
		return nil
	}
	record, err := s.client.Collection(ctx, id.ValueString())
	if err == nil {
		return &record
	}
	if !failed(&resp.Diagnostics, "read collection "+id.ValueString(), s.client.ProveAbsence(ctx, err)) {
		resp.State.RemoveResource(ctx)
	}
	return nil
}

// holdings lists the attachments of a collection that is known to exist. A 404 is the API's way
// to say that there are none, but is no list, and so no proof that one is gone.
func (s *service) holdings(ctx context.Context, id string) (holdings []client.Holding, listed bool, err error) {
	holdings, err = s.client.Holdings(ctx, id)
	if client.IsNotFound(err) {
		return nil, false, nil
	}
	return holdings, err == nil, err
}

// failed reports a client's error, if there is one.
func failed(diags *diag.Diagnostics, action string, err error) bool {
	if err != nil {
		diags.Append(diagnose.Error(action, err))
	}
	return err != nil
}

// writeFailed is failed for a write, which may have taken effect all the same.
func writeFailed(diags *diag.Diagnostics, action string, err error) {
	cause := diagnose.Error(action, err)
	if client.SurelyRefused(err) {
		diags.Append(cause)
		return
	}
	diags.AddError(cause.Summary(), cause.Detail()+"\n\nThe last request may have taken effect, so it was not repeated. "+
		"The next apply first asks what the collection holds, and sends only what it does not show.")
}

// warnOfReadBack reports a read that failed after a write succeeded. An error would have the write repeated.
func warnOfReadBack(diags *diag.Diagnostics, id string, err error) {
	cause := diagnose.Error("read it back", err)
	diags.AddWarning("Written to collection "+id+", but not read back",
		"The write succeeded and is recorded; the next refresh reads it. "+cause.Summary()+". "+cause.Detail())
}

func collectionIDAttribute(description string) schema.StringAttribute {
	return schema.StringAttribute{
		Required:            true,
		MarkdownDescription: description,
		Validators:          []validator.String{validate.Parses("a collection's id", parseExactID)},
		PlanModifiers:       []planmodifier.String{stringplanmodifier.RequiresReplace()},
	}
}

// parseExactID is strict, since a resource keeps the id as it is given and joins it to others with "/".
func parseExactID(text string) (string, error) {
	id, err := client.ParseCollectionID(text)
	if err == nil && (id != text || strings.Contains(id, "/")) {
		return "", fmt.Errorf("%q holds a slash or stray space; give the collection's id alone", text)
	}
	return id, err
}

// importedID returns the collection id of an import, given as its id or as the identity's one attribute.
func importedID(ctx context.Context, req resource.ImportStateRequest, attribute path.Path, diags *diag.Diagnostics) string {
	id := req.ID
	if id == "" && req.Identity != nil {
		diags.Append(req.Identity.GetAttribute(ctx, attribute, &id)...)
	}
	if _, err := parseExactID(id); err != nil {
		diags.AddError("Invalid import id", diagnose.Sentence(err.Error()))
	}
	return id
}
