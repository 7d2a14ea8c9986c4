package resources

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

func (r *collection) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan collectionModel
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...); resp.Diagnostics.HasError() {
		return
	}
	if plan.Wiki.IsUnknown() {
		plan.Wiki = types.StringNull()
	}
	id := r.create(ctx, plan.Title.ValueString(), plan.Wiki.ValueString(), &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	plan.ID = types.StringValue(id)
	text := &collectionText{Title: plan.Title.ValueString(), Wiki: plan.Wiki.ValueString()}
	remoteTextEntry.save(ctx, resp.Private, text, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.State.Set(ctx, plan)...)
	resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, idPath, plan.ID)...)
}

// create notes which collections have the title beforehand, so that it can tell the new one if the answer is lost.
func (r *collection) create(ctx context.Context, title, wiki string, diags *diag.Diagnostics) string {
	const action = "create the collection"
	unlock, err := r.run.lock(ctx, "titled "+title)
	if failed(diags, action, err) {
		return ""
	}
	defer unlock()

	ctx = client.WithoutRecordLimit(ctx)
	before, err := r.run.titles.withTitle(ctx, title, false)
	if failed(diags, "list the account's collections before creating one", err) {
		return ""
	}
	id, err := r.client.CreateCollection(ctx, title, wiki)
	switch {
	case err == nil:
		r.run.titles.note(id, title)
		r.run.beginWrite(ctx, id)
		return id
	case routeIsGone(err):
		reportRouteGone("create", "Make the collection in the web console, then import it or read it with the data source.", err, diags)
		return ""
	case client.OutcomeOf(err) == client.Refused:
		failed(diags, action, err)
		return ""
	}

	after, lookErr := r.run.titles.withTitle(ctx, title, true)
	made := slices.DeleteFunc(after, func(id string) bool { return slices.Contains(before, id) })
	switch {
	case len(made) == 1:
		r.run.beginWrite(ctx, made[0])
		return made[0]
	case lookErr == nil && len(made) == 0:
		failed(diags, action, err)
	default:
		diags.AddError("The collection may have been created", diagnose.Sentence(err.Error())+"\n\n"+
			"Plan again before you apply: the plan warns if the title exists. If it does, import that collection, "+
			"since an apply would make a second one.")
	}
	return ""
}

// Delete checks the protection itself, since Terraform plans no destroy with the provider for a tainted resource.
func (r *collection) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var state collectionModel
	if resp.Diagnostics.Append(req.State.Get(ctx, &state)...); state.DeletionProtection.ValueBool() {
		refuseProtected("destroyed", nil, &resp.Diagnostics)
	}
	if resp.Diagnostics.HasError() {
		return
	}

	id := state.ID.ValueString()
	unlock, err := r.run.lock(ctx, id)
	if failed(&resp.Diagnostics, "delete collection "+id, err) {
		return
	}
	defer unlock()

	if err = r.client.DeleteCollection(ctx, id); err == nil {
		r.run.titles.note(id, "")
		return
	}
	// A 404 may mean the endpoint and not the collection, and any other failure may be a lost answer.
	switch _, lookErr := r.client.Collection(client.WithoutRecordLimit(ctx), id); {
	case client.IsNotFound(lookErr):
	case lookErr == nil && routeIsGone(err):
		reportRouteGone("delete", "Delete the collection in the web console, and the next run removes it from the state.",
			err, &resp.Diagnostics)
	default:
		failed(&resp.Diagnostics, "delete collection "+id, err)
	}
}

func routeIsGone(err error) bool {
	answer, ok := errors.AsType[*client.StatusError](err)
	statuses := []int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone, http.StatusNotImplemented}
	return ok && slices.Contains(statuses, answer.Status)
}

func reportRouteGone(verb, advice string, err error, diags *diag.Diagnostics) {
	diags.AddError("The service does not "+verb+" collections",
		err.Error()+". This endpoint is outside the specification and may be gone. "+advice)
}
