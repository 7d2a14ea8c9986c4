package resources

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/configured"
)

// Run is what the resources share during one plan or one apply: the order of their writes, and what they have listed.
type Run struct {
	provider configured.Provider
	links    *linkTracker
	titles   *titleIndex

	publications publications

	mu          sync.Mutex
	locks       map[string]*semaphore.Weighted
	inventories map[string]*inventory
	written     map[string]bool
	plannedRows map[string]int
}

// NewRun returns the data that the provider hands to every resource.
func NewRun(provider configured.Provider) *Run {
	return &Run{
		provider: provider, links: newLinkTracker(provider.Client), titles: &titleIndex{client: provider.Client},
		locks: map[string]*semaphore.Weighted{}, inventories: map[string]*inventory{},
		written: map[string]bool{}, plannedRows: map[string]int{},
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

// openCollection locks a collection and returns what the run knows of it.
func (r *Run) openCollection(ctx context.Context, id string) (held *inventory, unlock func(), err error) {
	if unlock, err = r.lock(ctx, id); err != nil {
		return nil, nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.inventories[id] == nil {
		r.inventories[id] = newInventory(r.provider.Client, id)
	}
	return r.inventories[id], unlock, nil
}

// beginWrite notes that the run makes or adds to a collection. It returns the context for the reads around that write.
func (r *Run) beginWrite(ctx context.Context, id string) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.written[id] = true
	return client.WithoutRecordLimit(ctx)
}

func (r *Run) hasWritten(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.written[id]
}

// planToRead notes the rows of a collection that the apply will read, and returns those of all collections.
func (r *Run) planToRead(id string, rows int) (total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.plannedRows[id] = max(r.plannedRows[id], rows)
	for _, rows := range r.plannedRows {
		total += rows
	}
	return total
}
