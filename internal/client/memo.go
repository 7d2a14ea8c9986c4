package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// scope groups the remembered reads that one write can outdate.
type scope string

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

// memo remembers a run's reads.
type memo struct {
	mu      sync.Mutex
	entries map[string]*memoEntry
}

type memoEntry struct {
	scope scope
	done  chan struct{}
	value any // its type follows from the key
	err   error
}

func newMemo() *memo { return &memo{entries: map[string]*memoEntry{}} }

// once makes a read unless an equal one was made or is under way. Of failures it keeps only "not found".
func once[T any](ctx context.Context, c *Client, key string, within scope, read func() (T, error)) (T, error) {
	for {
		entry, first := c.memo.claim(key, within)
		if first {
			value, err := read()
			entry.value, entry.err = value, err
			if err != nil && !IsNotFound(err) {
				c.memo.drop(key, entry)
			}
			close(entry.done)
			return value, err
		}
		select {
		case <-entry.done:
		case <-ctx.Done():
			var none T
			return none, ctx.Err()
		}
		// Another caller's cancellation says nothing about this read.
		if !errors.Is(entry.err, context.Canceled) {
			return entry.value.(T), entry.err //nolint:forcetypeassert // A key is always read as one type.
		}
	}
}

// Once does work that is built on reads once in a run. Equal keys must mean equal work.
func Once[T any](ctx context.Context, c *Client, key string, work func() (T, error)) (T, error) {
	return once(ctx, c, fmt.Sprintf("%T %s", work, key), unscoped, work)
}

func (m *memo) claim(key string, within scope) (entry *memoEntry, first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if entry, ok := m.entries[key]; ok {
		return entry, false
	}
	entry = &memoEntry{scope: within, done: make(chan struct{})}
	m.entries[key] = entry
	return entry, true
}

func (m *memo) has(key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.entries[key] != nil
}

func (m *memo) drop(key string, entry *memoEntry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == entry {
		delete(m.entries, key)
	}
}

// forget drops what a write has outdated, reads under way included.
func (m *memo) forget(outdated ...scope) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.entries, func(_ string, entry *memoEntry) bool { return slices.Contains(outdated, entry.scope) })
}
