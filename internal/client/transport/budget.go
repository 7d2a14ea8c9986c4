package transport

import (
	"cmp"
	"context"
	"math"
	"sync"
)

// Budget holds max_records. A read reserves records before it starts and settles when it knows
// how many came, so that reads in parallel cannot pass the limit together.
type Budget struct {
	limit int

	mu          sync.Mutex
	spent, held int
	settled     chan struct{} // closed and replaced at each settlement
}

// NewBudget takes 0 for no limit.
func NewBudget(limit int) *Budget {
	if limit == 0 {
		limit = math.MaxInt
	}
	return &Budget{limit: limit, settled: make(chan struct{})}
}

// Spend runs a read that wants up to most records. The read is told how many it may ask for, at least one,
// and says how many it got. A read that expects none may always start, and fails if what it gets passes the limit.
func (b *Budget) Spend(ctx context.Context, most int, read func(allowed int) (records int, err error)) error {
	allowed, err := b.reserve(ctx, most)
	if err != nil {
		return err
	}
	records, err := read(allowed)
	if err != nil {
		records = 0
	}
	return cmp.Or(err, b.settle(allowed, records))
}

// Spent is the number of records that the run has read.
func (b *Budget) Spent() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent
}

// Left is the number of records that the run may still read.
func (b *Budget) Left() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return max(b.limit-b.spent, 0)
}

// Afford refuses a read of a known size that cannot fit.
func (b *Budget) Afford(records int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if records > 0 && records > b.limit-b.spent {
		return &BudgetError{Limit: b.limit, Spent: b.spent, Needed: records}
	}
	return nil
}

func (b *Budget) reserve(ctx context.Context, most int) (int, error) {
	for most > 0 {
		if err := b.Afford(1); err != nil {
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
	return 0, nil
}

func (b *Budget) settle(reserved, used int) error {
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
