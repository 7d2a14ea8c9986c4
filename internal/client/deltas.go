package client

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"terraform-provider-threatintel/internal/client/wire"
)

const (
	maxPullSize = 512 << 20
	maxPullRows = 5_000_000
)

// PullQuery names one pull of a category's chain.
type PullQuery struct {
	Category Category
	After    wire.Optional[int64] // the last pull's id; unset asks for the base

	// Restarts counts the bases that expired earlier in this run, whose pulls must not be given again.
	Restarts int
}

// Pull is a category's base, or one delta.
type Pull struct {
	Rows      []DeltaRow   `json:"data" tfsdk:"rows" doc:"Addresses and scores, in the service's order. A later score replaces an earlier."`
	ID        wire.Integer `json:"pullID" tfsdk:"next_pull_id" doc:"The pull_id that asks for the changes after these."`
	CreatedAt wire.Time    `json:"createdAt" tfsdk:"created_at" doc:"When the service made this base or delta."`
}

func (p Pull) wellFormed() bool { return p.ID.Valid }

// Pull makes one pull. Its size cannot be known beforehand, so max_records is checked before and after it.
// A pull that passes max_records is paid for, so it is returned beside the error. No other failure gives an ID.
func (c *Client) Pull(ctx context.Context, q PullQuery) (Pull, error) {
	query := url.Values{"category": {string(q.Category)}}
	if q.After.Valid {
		query.Set("pull_id", strconv.FormatInt(q.After.Value, 10))
	}
	r := threatAPI("ipr", "deltas").with(query)
	r.maxSize, r.maxRows = maxPullSize, maxPullRows
	return once(ctx, c, fmt.Sprint(r.key(), " restarts ", q.Restarts), unscoped, func() (Pull, error) {
		var whole Pull
		_, err := metered(ctx, c, 1, func(int) (Pull, int, error) {
			pull, err := c.readPull(ctx, r, !q.After.Valid)
			if err == nil {
				whole = pull
			}
			return pull, len(pull.Rows), err
		})
		return whole, err
	})
}

func (c *Client) readPull(ctx context.Context, r request, isBase bool) (Pull, error) {
	list, err := streamList[DeltaRow](ctx, c, r, "data")
	if err != nil {
		return Pull{}, err
	}
	pull, err := parse[Pull](c, r, list.Rest)
	if err == nil && isBase && list.Null { // In a delta, null means no change.
		err = r.unusable("the base has no rows, not even an empty list")
	}
	if err != nil {
		return Pull{}, err
	}
	pull.Rows = list.Rows
	return pull, nil
}
