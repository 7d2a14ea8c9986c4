package resources

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"terraform-provider-threatintel/internal/tfutil/configured"
)

// Run is what the resources share during one plan or one apply: the order of their writes, and what they have listed.
type Run struct {
	provider configured.Provider
	links    *linkBook
	titles   *titleBook

	mu          sync.Mutex
	locks       map[string]*semaphore.Weighted
	inventories map[string]*inventory
}

// NewRun returns the data that the provider hands to every resource.
func NewRun(provider configured.Provider) *Run {
	return &Run{
		provider: provider, links: newLinkBook(provider.Client), titles: &titleBook{client: provider.Client},
		locks: map[string]*semaphore.Weighted{}, inventories: map[string]*inventory{},
	}
}

// lock makes writes take turns. Hold it from the look at what a collection has to the last write.
func (r *Run) lock(ctx context.Context, names ...string) (unlock func(), err error) {
	var held []*semaphore.Weighted
	unlock = func() {
		for _, lock := range held {
			lock.Release(1)
		}
	}
	// One order for all callers, so that two links in opposite directions cannot wait on each other.
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		lock := r.lockNamed(name)
		if err := lock.Acquire(ctx, 1); err != nil {
			unlock()
			return nil, err
		}
		held = append(held, lock)
	}
	return unlock, nil
}

func (r *Run) lockNamed(name string) *semaphore.Weighted {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.locks[name] == nil {
		r.locks[name] = semaphore.NewWeighted(1)
	}
	return r.locks[name]
}

// openCollection locks a collection and returns what it holds, listing it unless the run has done so.
func (r *Run) openCollection(ctx context.Context, id string) (held *inventory, unlock func(), err error) {
	if unlock, err = r.lock(ctx, id); err != nil {
		return nil, nil, err
	}
	r.mu.Lock()
	if r.inventories[id] == nil {
		r.inventories[id] = newInventory(r.provider.Client, id)
	}
	held = r.inventories[id]
	r.mu.Unlock()

	if err := held.ensureCurrent(ctx); err != nil {
		unlock()
		return nil, nil, err
	}
	return held, unlock, nil
}
