package client

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"terraform-provider-threatintel/internal/client/wire"
)

// ParseCollectionID accepts text that can be a collection's id. Its form is not documented, so little is refused.
func ParseCollectionID(text string) (string, error) {
	id, err := ParseSegment(text)
	if err == nil && slices.Contains(collectionListPaths, id) {
		return "", fmt.Errorf("%q is not a collection's id; give the id from its record or its address in the console", id)
	}
	return id, err
}

func casefile(id string, path ...string) request {
	return casefiles(append([]string{id}, path...)...)
}

// casefiles is a request under /casefiles, where what is absent gets written again.
func casefiles(path ...string) request {
	r := threatAPI(append([]string{"casefiles"}, path...)...)
	r.AskTwice = true
	return r
}

// maxCollectionSize allows for a record that lists the collection's keys.
const maxCollectionSize = 128 << 20

// Collection reads a collection's full record.
func (c *Client) Collection(ctx context.Context, id string) (Collection, error) {
	return get[Collection](ctx, c, casefile(id).limitedTo(maxCollectionSize))
}

// CollectionAccess is Collection for a caller that needs only sharing, TLP and write access.
// No write changes those, so it reads once in a run.
func (c *Client) CollectionAccess(ctx context.Context, id string) (Collection, error) {
	return once(ctx, c, "access "+id, existenceScope(id), func() (Collection, error) { return c.Collection(ctx, id) })
}

// Visibility is one of the lists of collections.
type Visibility string

// The lists of collections.
const (
	Mine          Visibility = "mine"
	SharedWithMe  Visibility = "shared"
	PublicToWorld Visibility = "public"
)

// Collections reads one of the lists of collections.
func (c *Client) Collections(ctx context.Context, list Visibility) ([]Collection, error) {
	r := casefiles()
	if list != Mine {
		r = casefiles(string(list))
	}
	return getList[Collection](ctx, c, r, "casefiles")
}

const collectionsPerPage = 200

// PublicCollections pages through the public collections, of which the plain list may hold only the latest.
// The endpoint is outside the specification.
func (c *Client) PublicCollections(ctx context.Context, limit int) (Rows[Collection], error) {
	l := listing{request: casefiles("public", "paginated"), field: "casefiles", pageSize: collectionsPerPage, mayNotPage: true}
	return getRows[Collection](ctx, c, l, limit)
}

// SearchPublicCollections searches the titles and wikis of public collections.
func (c *Client) SearchPublicCollections(ctx context.Context, query string) ([]Collection, error) {
	hits, err := c.searchCollections(ctx, "public", query)
	hits = slices.Clone(hits)
	for i := range hits {
		hits[i].Shared.Optional = wire.Some("public") // A hit says only true or false.
	}
	return hits, err
}

// SearchPrivateCollections searches the account's own collections and those shared with it or its groups.
func (c *Client) SearchPrivateCollections(ctx context.Context, query string) ([]Collection, error) {
	return c.searchCollections(ctx, "private", query)
}

func (c *Client) searchCollections(ctx context.Context, index, query string) ([]Collection, error) {
	return getList[Collection](ctx, c, casefiles(index, "fulltext").with(url.Values{"q": {query}}), "casefiles")
}

// GroupCollections lists the collections that are shared with a group.
func (c *Client) GroupCollections(ctx context.Context, groupID string) ([]Collection, error) {
	return getList[Collection](ctx, c, casefiles("group", groupID), "casefiles")
}
