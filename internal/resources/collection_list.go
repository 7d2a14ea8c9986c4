package resources

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

// NewCollectionList returns the list resource through which `terraform query` finds collections.
func NewCollectionList() list.ListResource { return &collection{} }

type collectionSearch struct {
	Scope types.String `tfsdk:"scope"`
	Query types.String `tfsdk:"query"`
}

func (r *collection) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds existing collections for `terraform query`, which can write their import blocks. " +
			"It needs Terraform 1.14. See [Bring a collection into git](../guides/existing-collections.md).",
		Attributes: map[string]schema.Attribute{
			"scope": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Which collections to list: `mine` (the default), `shared` with the account, or `public`. " +
					"Without `query`, the public list may hold only the latest.",
				Validators: []validator.String{validate.Parses("mine, shared or public", parseScope)},
			},
			"query": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Text to search titles and wikis for. Unless `scope` is `public`, the search covers " +
					"the account's own collections and those shared with it together.",
				Validators: []validator.String{validate.Parses("not blank", parseQuery)},
			},
		},
	}
}

func parseScope(text string) (client.Visibility, error) {
	scope := client.Visibility(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains([]client.Visibility{client.Mine, client.SharedWithMe, client.PublicToWorld}, scope) {
		return client.Mine, fmt.Errorf("%q is not a scope; give mine, shared or public", text)
	}
	return scope, nil
}

func parseQuery(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give text to search for, or leave query out")
	}
	return text, nil
}

func (r *collection) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var search collectionSearch
	diags := req.Config.Get(ctx, &search)
	found, err := r.find(ctx, search)
	if diags.HasError() || !client.IsNotFound(err) && failed(&diags, "list collections", err) {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	stream.Results = func(yield func(list.ListResult) bool) {
		for _, listed := range found {
			if !yield(r.listResult(ctx, req, listed)) {
				return
			}
		}
	}
}

func (r *collection) find(ctx context.Context, search collectionSearch) ([]client.Collection, error) {
	scope, _ := parseScope(search.Scope.ValueString()) // Null gives the default.
	switch {
	case search.Query.IsNull():
		return r.client.Collections(ctx, scope)
	case scope == client.PublicToWorld:
		return r.client.SearchPublicCollections(ctx, search.Query.ValueString())
	}
	return r.client.SearchPrivateCollections(ctx, search.Query.ValueString())
}

func (r *collection) listResult(ctx context.Context, req list.ListRequest, listed client.Collection) list.ListResult {
	id := listed.ID.Value
	result := req.NewListResult(ctx)
	result.DisplayName = listed.Title.Value
	result.Diagnostics.Append(result.Identity.SetAttribute(ctx, idPath, id)...)
	if !req.IncludeResource {
		return result
	}
	record, err := r.client.Collection(ctx, id) // A list has no wiki.
	if failed(&result.Diagnostics, "read collection "+id, err) {
		return result
	}
	model := collectionModel{
		ID: types.StringValue(id), Title: types.StringValue(record.Title.Value), DeletionProtection: types.BoolValue(true),
	}
	if wiki := record.Contents.Wiki.Value; wiki != "" {
		model.Wiki = types.StringValue(wiki)
	}
	result.Diagnostics.Append(result.Resource.Set(ctx, model)...)
	return result
}
