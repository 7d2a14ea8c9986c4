package resources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/configured"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// service is what the resources that live on the threat intelligence service share.
type service struct {
	client    *client.Client
	knownGood configured.KnownGood
	run       *Run
}

func (s *service) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if run, ok := req.ProviderData.(*Run); ok {
		s.client, s.knownGood, s.run = run.provider.Client, run.provider.KnownGood, run
	}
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
	if s.run.hasWritten(id.ValueString()) { // If the run made the collection, its plan could not count this read.
		ctx = client.WithoutRecordLimit(ctx)
	}
	record, err := s.client.CollectionAccess(ctx, id.ValueString())
	switch {
	case client.IsNotFound(err):
		diags.AddAttributeError(at, "Collection not found",
			fmt.Sprintf("This account sees no collection with the id %s. Check the id, and that it is shared with the account. ", id)+
				diagnose.IfCollectionIsGone)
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
	if client.IsNotFound(err) {
		resp.State.RemoveResource(ctx)
	} else {
		failed(&resp.Diagnostics, "read collection "+id.ValueString(), err)
	}
	return nil
}
