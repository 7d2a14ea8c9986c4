package datasources

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

const markedContentsNote = " Above `show_tlp`, a collection's `reports` are left out, and so is a `wiki` that names a value."

func collection() datasource.DataSource {
	id := text("id", "Id of the collection. Give this or `title`.", client.ParseCollectionID)
	title := text("title", "Exact title, which must match one collection. The account's own and those shared with it or its groups "+
		"come first; public ones are searched only if none of those matches.", nonBlank)

	return declare(source[client.Collection]{
		name: "collection",
		description: "Reads a collection's record, by its id or its title. " +
			"One that does not exist is an error, so that no write is planned against nothing." + markedContentsNote,
		arguments: []declared{id, title, showTLPArgument},
		check: func(r *read) error {
			if id.given(r) == title.given(r) {
				return id.refuse("Give id or title", "Exactly one of id and title is needed.")
			}
			return nil
		},
		fetch: func(ctx context.Context, r *read) (client.Collection, error) {
			if id.given(r) {
				record, err := r.client.Collection(ctx, id.of(r))
				return r.withoutMarkedValues(record)[0], missingCollection(r, id, err)
			}
			matches, err := collectionsTitled(ctx, r.client, title.of(r))
			switch {
			case err != nil:
				return client.Collection{}, err
			case len(matches) == 0:
				return client.Collection{}, title.refuse("Collection not found",
					"This account sees no collection titled %q. The title must match exactly, letter case included. %s",
					title.of(r), diagnose.IfCollectionIsGone)
			case len(matches) > 1:
				return client.Collection{}, title.refuse("More than one collection has this title",
					"%d collections are titled %q. Give the id of one: %s.", len(matches), title.of(r), strings.Join(matches, ", "))
			}
			record, err := r.client.Collection(ctx, matches[0])
			return r.withoutMarkedValues(record)[0], err
		},
	})
}

// missingCollection puts the API's "not found" on the argument that names the collection.
func missingCollection(r *read, id argument[string], err error) error {
	if client.IsNotFound(err) {
		return id.refuse("Collection not found",
			"This account sees no collection with the id %q. Check the id, and that it is shared with the account. %s",
			id.of(r), diagnose.IfCollectionIsGone)
	}
	return err
}

// collectionsTitled looks at public collections last: anyone can give one a title that a team relies on.
func collectionsTitled(ctx context.Context, c *client.Client, title string) ([]string, error) {
	var ids []string
	collect := func(collections []client.Collection, err error) error {
		for _, candidate := range collections {
			if candidate.Title.Value == title && !slices.Contains(ids, candidate.ID.Value) {
				ids = append(ids, candidate.ID.Value)
			}
		}
		if client.IsNotFound(err) {
			return nil
		}
		return err
	}
	err := collect(c.Collections(ctx, client.Mine))
	if err == nil {
		err = collect(c.Collections(ctx, client.SharedWithMe))
	}
	if err == nil && len(ids) == 0 { // Only this search is specified to cover the account's groups.
		err = collect(c.SearchPrivateCollections(ctx, title))
	}
	if err == nil && len(ids) == 0 {
		err = collect(c.SearchPublicCollections(ctx, title))
	}
	return ids, err
}
