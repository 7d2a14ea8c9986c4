package transport

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// limiter holds one service to max_concurrency and requests_per_minute.
//
// A request takes a turn, which comes back a minute after the request ended. So no 60 seconds, as the
// server sees them, hold more requests than there are turns, and a run that needs fewer never waits.
type limiter struct {
	slots, turns *semaphore.Weighted

	mu       sync.Mutex
	resumeAt time.Time
}

func newLimiter(requestsPerMinute, maxConcurrency int) *limiter {
	return &limiter{slots: semaphore.NewWeighted(int64(maxConcurrency)), turns: semaphore.NewWeighted(int64(requestsPerMinute))}
}

func (l *limiter) limiting(next Send) Send {
	return func(ctx context.Context, r Request) (Answer, error) {
		err := l.slots.Acquire(ctx, 1)
		if err == nil {
			defer l.slots.Release(1)
			err = l.takeTurn(ctx)
		}
		if err != nil {
			return Answer{}, &ConnectionError{Request: r.String(), Host: "the service", Err: err}
		}
		defer l.returnTurn()

		answer, err := next(ctx, r)
		refusal, ok := errors.AsType[*StatusError](err)
		if ok && refusal.Status == http.StatusTooManyRequests && refusal.RetryAfter <= MaxRetryAfter {
			l.pause(max(refusal.RetryAfter, Backoff(r.retries)))
		}
		return answer, err
	}
}

func (l *limiter) takeTurn(ctx context.Context) error {
	if err := l.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	for wait := l.pauseLeft(); wait > 0; wait = l.pauseLeft() {
		if err := Sleep(ctx, wait); err != nil {
			l.turns.Release(1)
			return err
		}
	}
	return nil
}

func (l *limiter) returnTurn() { time.AfterFunc(time.Minute, func() { l.turns.Release(1) }) }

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
