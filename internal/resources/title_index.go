package resources

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-threatintel/internal/client"
)

// titleIndex has the titles of the account's collections, from one listing and the run's own writes.
type titleIndex struct {
	client *client.Client

	mu   sync.Mutex
	byID map[string]string
}

// withTitle returns the ids of the collections with this title. With relist, it asks the service again.
func (x *titleIndex) withTitle(ctx context.Context, title string, relist bool) (ids []string, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.byID == nil || relist {
		hadRows := len(x.byID) > 0
		x.byID = nil
		mine, err := x.client.Collections(ctx, client.Mine)
		if err == nil && mine == nil && hadRows {
			return nil, errNullList
		}
		if err != nil && !client.IsNotFound(err) {
			return nil, err
		}
		x.byID = map[string]string{}
		for _, record := range mine {
			x.byID[record.ID.Value] = record.Title.Value
		}
	}
	for id, other := range x.byID {
		if sameText(other, title) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// note records a collection that the run made or, with an empty title, deleted.
func (x *titleIndex) note(id, title string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.byID != nil {
		x.byID[id] = title
	}
}
