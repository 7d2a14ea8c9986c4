package resources

import (
	"context"
	"slices"
	"strings"
	"sync"

	"terraform-provider-threatintel/internal/base/memo"
	"terraform-provider-threatintel/internal/client"
)

// linkTracker knows which links a run has listed, written and taken over.
type linkTracker struct {
	client     *client.Client
	firstLists *memo.Memo

	mu      sync.Mutex
	written map[linkKey]bool // in either direction, since a link may be mutual
	claimed map[linkKey]bool // made or adopted by a resource
}

type linkKey struct{ from, to string }

func linkKeyOf(from, to string) linkKey { return linkKey{strings.ToLower(from), strings.ToLower(to)} }

func newLinkTracker(c *client.Client) *linkTracker {
	return &linkTracker{client: c, firstLists: memo.New(client.IsNotFound), written: map[linkKey]bool{}, claimed: map[linkKey]bool{}}
}

// isLinked answers from the run's first list, unless the run has written to this very link.
// So making fifty links reads the list once. The API's 404 is a no: the collection is gone, or has no links.
// A list that is null is a no as well, but comes with errNullList, since it cannot prove that a link is gone.
func (t *linkTracker) isLinked(ctx context.Context, from, to string) (bool, error) {
	list := func() ([]client.LinkedCollection, error) { return t.client.Links(ctx, from) }
	var (
		links []client.LinkedCollection
		err   error
	)
	if t.has(t.written, from, to) {
		links, err = list()
	} else {
		links, err = memo.Once(ctx, t.firstLists, from, "", list)
	}
	if client.IsNotFound(err) {
		return false, nil
	} else if err == nil && links == nil {
		return false, errNullList
	}
	isTarget := func(link client.LinkedCollection) bool { return strings.EqualFold(link.Collection.ID.Value, to) }
	return slices.ContainsFunc(links, isTarget), err
}

func (t *linkTracker) noteWrite(from, to string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.written[linkKeyOf(from, to)], t.written[linkKeyOf(to, from)] = true, true
}

func (t *linkTracker) claim(from, to string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.claimed[linkKeyOf(from, to)] = true
}

// isClaimed tells the destroy of a renamed resource that its successor holds the link now.
func (t *linkTracker) isClaimed(from, to string) bool { return t.has(t.claimed, from, to) }

func (t *linkTracker) has(set map[linkKey]bool, from, to string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return set[linkKeyOf(from, to)]
}
