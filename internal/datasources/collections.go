package datasources

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
)

func collections() datasource.DataSource {
	type result struct {
		Collections []client.Collection `tfsdk:"collections" doc:"The collections, in the service's order."`

		Truncated bool `tfsdk:"truncated" doc:"Whether more collections exist beyond limit."`
	}
	scope := text("scope", "Which collections to list: `mine` (the default), `shared` with the account, or `public`.",
		oneOf(client.Mine, client.SharedWithMe, client.PublicToWorld)).or(client.Mine)
	group := text("group_id", "Lists the collections that are shared with this group, in place of `scope` and `query`.",
		client.ParseSegment)
	query := text("query", "Text to search titles and wikis for. With `scope = \"public\"` it searches public collections. "+
		"Otherwise it searches the account's own and those shared with it together, "+
		"since the service has one search for both.", nonBlank)
	limit := limitOf("collections", 10000)

	return declare(source[result]{
		name: "collections",
		description: "Lists or searches collections. Each kind of list fills only some fields; " +
			"`threatintel_collection` has the full record." + markedContentsNote,
		arguments: []declared{scope, group, query, limit, showTLPArgument},
		check: func(r *read) error {
			if group.given(r) && (scope.given(r) || query.given(r)) {
				return group.refuse("Conflicting arguments",
					"A group's list has no scope and cannot be searched. Give either group_id, or scope and query.")
			}
			return nil
		},
		fetch: func(ctx context.Context, r *read) (listed result, err error) {
			switch {
			case group.given(r):
				if listed.Collections, err = r.client.GroupCollections(ctx, group.of(r)); client.IsNotFound(err) {
					err = group.refuse("Group not found", "This account sees no group with the id %q.", group.of(r))
				}
			case !query.given(r) && scope.of(r) == client.PublicToWorld:
				listed.Collections, listed.Truncated, err = publicCollections(ctx, r, limit.of(r))
			case !query.given(r):
				listed.Collections, err = orEmpty(r.client.Collections(ctx, scope.of(r)))
			case scope.of(r) == client.PublicToWorld:
				listed.Collections, err = orEmpty(r.client.SearchPublicCollections(ctx, query.of(r)))
			default:
				listed.Collections, err = orEmpty(r.client.SearchPrivateCollections(ctx, query.of(r)))
			}
			if len(listed.Collections) > limit.of(r) {
				listed = result{listed.Collections[:limit.of(r)], true}
			}
			limit.warnIfCut(r, "collections", listed.Truncated)
			listed.Collections = r.withoutMarkedValues(listed.Collections...)
			return listed, err
		},
	})
}

// publicCollections falls back on the list that the specification has, where the service offers no pages.
func publicCollections(ctx context.Context, r *read, limit int) (collections []client.Collection, truncated bool, err error) {
	rows, err := r.client.PublicCollections(ctx, limit)
	if refusal, ok := errors.AsType[*client.StatusError](err); !ok || !slices.Contains(noSuchRoute, refusal.Status) {
		return rows.Items, rows.Truncated, err
	}
	if collections, err = orEmpty(r.client.Collections(ctx, client.PublicToWorld)); err == nil {
		r.warn("The list of public collections may hold only the latest",
			"The service does not page through public collections. To find an older one, search for it with query.")
	}
	return collections, false, err
}

var noSuchRoute = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}

func collectionLinks() datasource.DataSource {
	type result struct {
		Collections []client.LinkedCollection `tfsdk:"collections" doc:"The linked collections that this account may see."`
	}
	return declare(source[result]{
		name:        "collection_links",
		description: "Lists the collections that a collection links to." + markedContentsNote,
		arguments:   []declared{collectionIDArgument, showTLPArgument},
		fetch: func(ctx context.Context, r *read) (result, error) {
			links, err := r.client.Links(ctx, collectionIDArgument.of(r))
			links = slices.Clone(links) // Equal reads share theirs.
			records := make([]client.Collection, len(links))
			for i, link := range links {
				records[i] = link.Collection
			}
			for i, record := range r.withoutMarkedValues(records...) {
				links[i].Collection = record
			}
			return result{links}, explainNotFound(ctx, r, err, nil)
		},
	})
}

// explainNotFound finds out whether a 404 is about the collection itself. If the collection exists, it returns ifItExists.
func explainNotFound(ctx context.Context, r *read, err, ifItExists error) error {
	if !client.IsNotFound(err) {
		return err
	}
	if _, err := r.client.CollectionAccess(ctx, collectionIDArgument.of(r)); err != nil {
		return missingCollection(r, collectionIDArgument, err)
	}
	return ifItExists
}
