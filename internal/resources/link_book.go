package resources

import (
	"context"
	"slices"
	"strings"
	"sync"

	"terraform-provider-threatintel/internal/base/memo"
	"terraform-provider-threatintel/internal/client"
)

// linkBook knows the links of a run.
type linkBook struct {
	client     *client.Client
	firstLists *memo.Memo

	mu      sync.Mutex
	written map[linkKey]bool // in either direction, since a link may be mutual
	claimed map[linkKey]bool // made or adopted by a resource
}

type linkKey struct{ from, to string }

func linkKeyOf(from, to string) linkKey { return linkKey{strings.ToLower(from), strings.ToLower(to)} }

func newLinkBook(c *client.Client) *linkBook {
	return &linkBook{client: c, firstLists: memo.New(client.IsNotFound), written: map[linkKey]bool{}, claimed: map[linkKey]bool{}}
}

// isLinked answers from the run's first list, unless the run has written to this very link.
// So making fifty links reads the list once. The API's 404 is a no: the collection is gone, or has no links.
func (b *linkBook) isLinked(ctx context.Context, from, to string) (bool, error) {
	list := func() ([]client.LinkedCollection, error) { return b.client.Links(ctx, from) }
	var (
		links []client.LinkedCollection
		err   error
	)
	if b.has(b.written, from, to) {
		links, err = list()
	} else {
		links, err = memo.Once(ctx, b.firstLists, from, "", list)
	}
	if client.IsNotFound(err) {
		return false, nil
	}
	isTarget := func(link client.LinkedCollection) bool { return strings.EqualFold(link.Collection.ID.Value, to) }
	return slices.ContainsFunc(links, isTarget), err
}

func (b *linkBook) noteWrite(from, to string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.written[linkKeyOf(from, to)], b.written[linkKeyOf(to, from)] = true, true
}

func (b *linkBook) claim(from, to string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.claimed[linkKeyOf(from, to)] = true
}

// isClaimed tells the destroy of a renamed resource that its successor holds the link now.
func (b *linkBook) isClaimed(from, to string) bool { return b.has(b.claimed, from, to) }

func (b *linkBook) has(set map[linkKey]bool, from, to string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return set[linkKeyOf(from, to)]
}
