package resources

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

func (r *collection) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	if req.State.Raw.IsNull() {
		if req.Plan.Raw.IsNull() {
			return
		}
		if protectedEntry.load(ctx, req.Private, diags) {
			refuseProtected("replaced", nil, diags)
		}
		if r.reachable() && !diags.HasError() && !failed(diags, "plan a collection", r.client.Ready(client.ThreatAPI)) {
			r.warnIfTitleExists(ctx, req, diags)
		}
		return
	}

	var plan, prior collectionModel
	diags.Append(req.State.Get(ctx, &prior)...)
	fate := "destroyed"
	if !req.Plan.Raw.IsNull() {
		diags.Append(req.Plan.Get(ctx, &plan)...)
		protectedEntry.save(ctx, resp.Private, prior.DeletionProtection.ValueBool(), diags)
		if resp.RequiresReplace = plan.changedText(prior, remoteTextEntry.load(ctx, req.Private, diags)); len(resp.RequiresReplace) == 0 {
			return
		}
		fate = "replaced"
	}
	if prior.DeletionProtection.ValueBool() {
		refuseProtected(fate, resp.RequiresReplace, diags)
		return
	}
	diags.AddWarning("Collection "+prior.ID.ValueString()+" will be "+fate,
		"Its keys, files and links are deleted with it, and cannot be restored.")
}

// changedText returns the arguments that differ both from the state and from what the service has.
func (m collectionModel) changedText(prior collectionModel, remote *collectionText) path.Paths {
	if remote == nil {
		remote = &collectionText{Title: prior.Title.ValueString(), Wiki: prior.Wiki.ValueString()}
	}
	var changed path.Paths
	compare := func(name string, planned, before types.String, onService string) {
		if planned.IsUnknown() || !sameText(planned.ValueString(), before.ValueString()) && !sameText(planned.ValueString(), onService) {
			changed = append(changed, path.Root(name))
		}
	}
	compare("title", m.Title, prior.Title, remote.Title)
	compare("wiki", m.Wiki, prior.Wiki, remote.Wiki)
	return changed
}

// sameText ignores what a heredoc or a Windows checkout adds, which is no reason to lose a collection.
func sameText(a, b string) bool {
	plain := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	return plain(a) == plain(b)
}

// refuseProtected names the arguments that force the replacement, if any do.
func refuseProtected(fate string, changed path.Paths, diags *diag.Diagnostics) {
	at, cause, undo := protectionPath, "It would be "+fate, ""
	if len(changed) > 0 {
		var names []string
		for _, argument := range changed {
			names = append(names, argument.String())
		}
		at, undo = changed[0], "To keep it, undo the change, or make it in the web console first. "
		cause = "The service cannot edit a collection, so for the change of " + strings.Join(names, " and ") + " it would be " + fate
	}
	diags.AddAttributeError(at, "Collection is protected", cause+", and lose its keys, files and links. "+undo+
		"If that loss is meant, apply deletion_protection = false first, by itself, with the block as it was. "+
		"To stop managing it and keep it, run `terraform state rm` with its address, which also works for one instance of a for_each.")
}

// warnIfTitleExists catches a lost state, after which an apply would make every collection a second time.
func (r *collection) warnIfTitleExists(ctx context.Context, req resource.ModifyPlanRequest, diags *diag.Diagnostics) {
	var title types.String
	if diags.Append(req.Plan.GetAttribute(ctx, titlePath, &title)...); title.IsUnknown() {
		return
	}
	ids, err := r.run.titles.withTitle(ctx, title.ValueString(), false)
	if err != nil {
		diags.AddAttributeWarning(titlePath, "Could not check whether the title exists", diagnose.Sentence(err.Error()))
	}
	if replaced := remoteTextEntry.load(ctx, req.Private, diags); replaced != nil && sameText(replaced.Title, title.ValueString()) {
		return // The title is that of the collection which this one replaces.
	}
	if len(ids) > 0 {
		diags.AddAttributeWarning(titlePath, "A collection titled "+title.String()+" already exists",
			"Applying makes another one. To manage the existing one, import it by its id: "+strings.Join(ids, ", ")+".")
	}
}
