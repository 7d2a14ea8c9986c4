package client

import (
	"context"
	"sync"
	"time"
)

// semaphore is one whose wait ends with the context.
type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) release() { <-s }

// limiter holds max_concurrency and requests_per_minute.
//
// A turn comes back a minute after its request ended. So no 60 seconds, as the server sees them,
// hold more requests than there are turns, and a run that needs fewer never waits.
type limiter struct {
	slots, turns semaphore

	mu       sync.Mutex
	resumeAt time.Time
}

func newLimiter(requestsPerMinute, maxConcurrency int) *limiter {
	return &limiter{slots: make(semaphore, maxConcurrency), turns: make(semaphore, requestsPerMinute)}
}

// enter waits until a request may start. Call leave when it has ended.
func (l *limiter) enter(ctx context.Context) (leave func(), err error) {
	if err := l.slots.acquire(ctx); err != nil {
		return nil, err
	}
	if err := l.takeTurn(ctx); err != nil {
		l.slots.release()
		return nil, err
	}
	return func() {
		l.returnTurn()
		l.slots.release()
	}, nil
}

func (l *limiter) takeTurn(ctx context.Context) error {
	if err := l.turns.acquire(ctx); err != nil {
		return err
	}
	for wait := l.pauseLeft(); wait > 0; wait = l.pauseLeft() {
		if err := sleep(ctx, wait); err != nil {
			l.turns.release()
			return err
		}
	}
	return nil
}

func (l *limiter) returnTurn() { time.AfterFunc(time.Minute, l.turns.release) }

// pause holds back every request that has not started.
func (l *limiter) pause(duration time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until := time.Now().Add(duration); until.After(l.resumeAt) {
		l.resumeAt = until
	}
}

func (l *limiter) pauseLeft() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Until(l.resumeAt)
}
