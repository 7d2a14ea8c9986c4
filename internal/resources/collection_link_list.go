package resources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

// NewCollectionLinkList returns the list resource through which `terraform query` finds links.
func NewCollectionLinkList() list.ListResource { return &collectionLink{} }

func (r *collectionLink) ListResourceConfigSchema(
	_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse,
) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds existing links for `terraform query`, which can write their import blocks. It needs Terraform 1.14.",
		Attributes: map[string]schema.Attribute{
			"collection_id": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Id of the collection whose links to find. " +
					"By default, every collection that the account owns, at one request each.",
				Validators: []validator.String{validate.Parses("a collection's id", parseExactID)},
			},
		},
	}
}

func (r *collectionLink) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var chosen types.String
	diags := req.Config.GetAttribute(ctx, collectionIDPath, &chosen)
	collections := r.collectionsToSearch(ctx, chosen, &diags)
	if diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	stream.Results = func(yield func(list.ListResult) bool) {
		for _, from := range collections {
			links, err := r.client.Links(ctx, from.ID.Value)
			if !client.IsNotFound(err) && failed(&diags, "list the links of collection "+from.ID.Value, err) {
				yield(list.ListResult{Diagnostics: diags})
				return
			}
			for _, link := range links {
				if !yield(linkResult(ctx, req, from, link.Collection)) {
					return
				}
			}
		}
	}
}

func (r *collectionLink) collectionsToSearch(ctx context.Context, chosen types.String, diags *diag.Diagnostics) []client.Collection {
	if chosen.IsNull() {
		mine, err := r.client.Collections(ctx, client.Mine)
		failed(diags, "list the account's collections", err)
		return mine
	}
	if record := r.visibleCollection(ctx, chosen, collectionIDPath, diags); record != nil {
		return []client.Collection{*record}
	}
	return nil
}

func linkResult(ctx context.Context, req list.ListRequest, from, to client.Collection) list.ListResult {
	ends := linkBetween(from.ID.Value, to.ID.Value)
	result := req.NewListResult(ctx)
	result.DisplayName = fmt.Sprintf("%q to %q", from.Title.Value, to.Title.Value)
	result.Diagnostics.Append(result.Identity.Set(ctx, ends)...)
	if req.IncludeResource {
		result.Diagnostics.Append(result.Resource.Set(ctx, ends.model())...)
	}
	return result
}
