package resources

import (
	"context"
	"errors"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-threatintel/internal/client"
)

func (r *collectionLink) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var link linkModel
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &link)...); resp.Diagnostics.HasError() {
		return
	}
	if !failed(&resp.Diagnostics, "make the link "+link.ID.ValueString(), r.link(client.WithoutRecordLimit(ctx), link.linkEnds)) {
		resp.Diagnostics.Append(resp.State.Set(ctx, link.model())...)
		resp.Diagnostics.Append(resp.Identity.Set(ctx, link.linkEnds)...)
	}
}

func (r *collectionLink) link(ctx context.Context, ends linkEnds) error {
	from, to := ends.ids()
	unlock, err := r.run.lock(ctx, from, to)
	if err != nil {
		return err
	}
	defer unlock()

	if err = r.ensureLinked(ctx, ends); err == nil {
		r.run.links.claim(from, to)
	}
	return err
}

func (r *collectionLink) ensureLinked(ctx context.Context, ends linkEnds) error {
	from, to := ends.ids()
	if linked, err := r.run.links.isLinked(ctx, from, to); linked || err != nil && !errors.Is(err, errNullList) {
		return err
	}
	r.run.links.noteWrite(from, to)
	err := r.client.Link(ctx, from, to)
	if err != nil {
		// The answer may be lost, or the refusal may mean that the link is there.
		if linked, _ := r.run.links.isLinked(ctx, from, to); linked {
			return nil
		}
	}
	return err
}

func (r *collectionLink) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var link linkModel
	resp.Diagnostics.Append(req.State.Get(ctx, &link)...)
	if resp.Diagnostics.Append(resp.Identity.Set(ctx, link.linkEnds)...); resp.Diagnostics.HasError() || !r.reachable() {
		return
	}
	switch gone, err := r.isGone(ctx, link.linkEnds); {
	case gone:
		resp.State.RemoveResource(ctx)
	case errors.Is(err, errLinkHidden):
		resp.Diagnostics.AddWarning("Cannot tell whether the link "+link.ID.ValueString()+" exists",
			"The account may no longer see the linked collection, which hides the link. It stays in the state. "+
				"Restore access, or remove the resource.")
	default:
		failed(&resp.Diagnostics, "read the link "+link.ID.ValueString(), err)
	}
}

var errLinkHidden = errors.New("the account may not see the linked collection")

// isGone also reads the linked collection, since the list leaves out the links to those that the account may not see.
func (r *collectionLink) isGone(ctx context.Context, ends linkEnds) (bool, error) {
	from, to := ends.ids()
	linked, listErr := r.run.links.isLinked(ctx, from, to)
	if linked || listErr != nil && !errors.Is(listErr, errNullList) {
		return false, listErr
	}
	switch _, err := r.client.CollectionAccess(ctx, to); {
	case client.HasStatus(err, http.StatusForbidden):
		return false, errLinkHidden
	case client.IsNotFound(err):
		return true, nil
	case err != nil:
		return false, err
	}
	return listErr == nil, listErr
}

// Update has nothing to send: each argument replaces the link.
func (r *collectionLink) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var link linkModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &link)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, link.model())...)
	resp.Diagnostics.Append(resp.Identity.Set(ctx, link.linkEnds)...)
}

func (r *collectionLink) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var link linkModel
	if resp.Diagnostics.Append(req.State.Get(ctx, &link)...); !resp.Diagnostics.HasError() {
		failed(&resp.Diagnostics, "remove the link "+link.ID.ValueString(), r.unlink(client.WithoutRecordLimit(ctx), link.linkEnds))
	}
}

func (r *collectionLink) unlink(ctx context.Context, ends linkEnds) error {
	from, to := ends.ids()
	unlock, err := r.run.lock(ctx, from, to)
	if err != nil {
		return err
	}
	defer unlock()

	if r.run.links.isClaimed(from, to) {
		return nil
	}
	r.run.links.noteWrite(from, to)
	// After a failure, the answer may be lost, or the link may be gone already, as a mutual one goes with its twin.
	if err = r.client.Unlink(ctx, from, to); err != nil && !client.HasStatus(err, http.StatusForbidden) {
		gone, lookErr := r.isGone(ctx, ends)
		if gone || client.IsNotFound(err) && (errors.Is(lookErr, errLinkHidden) || errors.Is(lookErr, errNullList)) {
			err = nil
		}
	}
	if err == nil && r.run.links.isClaimed(to, from) {
		// If links are mutual, this took away the one that a successor holds in the other direction.
		return r.ensureLinked(ctx, linkBetween(to, from))
	}
	return err
}
