package client

import (
	"context"

	"terraform-provider-threatintel/internal/client/transport"
)

type recordLimitLifted struct{}

// WithoutRecordLimit is for the reads around a write, whose size the plan has checked. They are counted, but never refused:
// an apply that stopped halfway would cost more to finish.
func WithoutRecordLimit(ctx context.Context) context.Context {
	return context.WithValue(ctx, recordLimitLifted{}, true)
}

func (c *Client) budgetFor(ctx context.Context) *transport.Budget {
	if ctx.Value(recordLimitLifted{}) != nil {
		return c.unlimited
	}
	return c.budget
}

// MaxRecords is the provider's max_records, or 0 for no limit.
func (c *Client) MaxRecords() int { return c.config.MaxRecords }

// RecordsRead is what the run has spent, as max_records counts it.
func (c *Client) RecordsRead() int { return c.budget.Spent() + c.unlimited.Spent() }

// CanAfford reports whether the run would stay within max_records after reading this many more.
func (c *Client) CanAfford(records int) bool { return records <= c.budget.Left()-c.unlimited.Spent() }
