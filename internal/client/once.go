package client

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-threatintel/internal/base/memo"
)

// scope groups the remembered reads that one write can outdate.
type scope = memo.Scope

const (
	unscoped        scope = ""
	collectionLists scope = "collections"
)

func collectionScope(id string) scope { return scope("collection " + id) }

// existenceScope is outdated only by the collection's deletion.
func existenceScope(id string) scope { return scope("existence " + id) }

func (r request) scope() scope {
	switch {
	case r.service != ThreatAPI || r.path[0] != "casefiles":
		return unscoped
	case len(r.path) == 1 || slices.Contains(collectionListPaths, r.path[1]):
		return collectionLists
	}
	return collectionScope(r.path[1])
}

// collectionListPaths are the segments after /casefiles that are not an id.
var collectionListPaths = []string{"public", "shared", "private", "group"}

// once makes a read unless an equal one was made or is under way. Of failures it keeps only "not found".
func once[T any](ctx context.Context, c *Client, key string, within scope, read func() (T, error)) (T, error) {
	return memo.Once(ctx, c.memo, key, within, read)
}

// Once does work that is built on reads once in a run. Equal keys must mean equal work.
func Once[T any](ctx context.Context, c *Client, key string, work func() (T, error)) (T, error) {
	return once(ctx, c, fmt.Sprintf("%T %s", work, key), unscoped, work)
}
