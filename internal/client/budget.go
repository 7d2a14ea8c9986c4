package client

import (
	"context"
	"math"
	"sync"
)

// budget holds max_records. A read reserves records before it starts and settles when it knows
// how many came, so that reads in parallel cannot pass the limit together.
type budget struct {
	limit int

	mu          sync.Mutex
	spent, held int
	settled     chan struct{} // closed and replaced at each settlement
}

func newBudget(limit int) *budget {
	if limit == 0 {
		limit = math.MaxInt
	}
	return &budget{limit: limit, settled: make(chan struct{})}
}

// metered runs a read that wants up to most records. The read is told how many it may ask for,
// at least one, and says how many it got.
func metered[T any](ctx context.Context, c *Client, most int, read func(allowed int) (T, int, error)) (T, error) {
	var none T
	allowed, err := c.budget.reserve(ctx, most)
	if err != nil {
		return none, err
	}
	answer, records, err := read(allowed)
	if err != nil {
		records = 0
	}
	if overrun := c.budget.settle(allowed, records); err == nil && overrun != nil {
		return none, overrun
	}
	return answer, err
}

// left is the number of records that the run may still read.
func (b *budget) left() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return max(b.limit-b.spent, 0)
}

// afford refuses a read of a known size that cannot fit.
func (b *budget) afford(records int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if records > 0 && records > b.limit-b.spent {
		return &BudgetError{Limit: b.limit, Spent: b.spent, Needed: records}
	}
	return nil
}

func (b *budget) reserve(ctx context.Context, most int) (int, error) {
	for {
		if err := b.afford(1); err != nil {
			return 0, err
		}
		b.mu.Lock()
		allowed, settled := min(most, b.limit-b.spent-b.held), b.settled
		if allowed > 0 {
			b.held += allowed
		}
		waiting := allowed <= 0 && b.held > 0
		b.mu.Unlock()

		if allowed > 0 {
			return allowed, nil
		}
		if waiting { // Reads under way may hand back what they do not use.
			select {
			case <-settled:
			case <-ctx.Done():
				return 0, ctx.Err()
			}
		}
	}
}

func (b *budget) settle(reserved, used int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held -= reserved
	b.spent += used
	close(b.settled)
	b.settled = make(chan struct{})
	if used > reserved && b.spent > b.limit {
		return &BudgetError{Limit: b.limit, Spent: b.spent}
	}
	return nil
}
