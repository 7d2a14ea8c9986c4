// Package memo makes equal reads once in a run.
package memo

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
)

// Scope groups the remembered reads that one write can outdate.
type Scope string

// Memo remembers reads, and is safe for concurrent use.
type Memo struct {
	lasting func(error) bool

	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	scope Scope
	done  chan struct{}
	value any // its type follows from the key
	err   error
}

// New returns a memo that, of failures, remembers only those for which lasting holds.
func New(lasting func(error) bool) *Memo {
	return &Memo{lasting: lasting, entries: map[string]*entry{}}
}

// Once makes a read unless one with the same key was made or is under way.
func Once[T any](ctx context.Context, m *Memo, key string, within Scope, read func() (T, error)) (T, error) {
	for {
		e, first := m.claim(key, within)
		if first {
			value, err := read()
			e.value, e.err = value, err
			if err != nil && (!m.lasting(err) || errors.Is(err, context.Canceled)) {
				m.drop(key, e)
			}
			close(e.done)
			return value, err
		}
		select {
		case <-e.done:
		case <-ctx.Done():
			var none T
			return none, ctx.Err()
		}
		// Another caller's cancellation says nothing about this read.
		if !errors.Is(e.err, context.Canceled) {
			return e.value.(T), e.err //nolint:forcetypeassert // A key is always read as one type.
		}
	}
}

func (m *Memo) claim(key string, within Scope) (e *entry, first bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e, ok := m.entries[key]; ok {
		return e, false
	}
	e = &entry{scope: within, done: make(chan struct{})}
	m.entries[key] = e
	return e, true
}

// Has reports whether a read was made or is under way.
func (m *Memo) Has(key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.entries[key] != nil
}

func (m *Memo) drop(key string, e *entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[key] == e {
		delete(m.entries, key)
	}
}

// Forget drops what a write has outdated, reads under way included.
func (m *Memo) Forget(outdated ...Scope) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.entries, func(_ string, e *entry) bool { return slices.Contains(outdated, e.scope) })
}
