package client

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client/wire"
)

// ShortListError is a list that may lack items, which allow_short_lists would take.
type ShortListError struct{ Request, Problem string }

func (e *ShortListError) Error() string { return e.Request + ": " + e.Problem }

// refuseShort returns nil if the user allows short lists.
func (c *Client) refuseShort(ctx context.Context, r request, format string, args ...any) error {
	short := &ShortListError{Request: r.String(), Problem: fmt.Sprintf(format, args...)}
	if !c.config.AllowShortLists {
		return short
	}
	tflog.Warn(ctx, short.Error())
	return nil
}

// checkLength is for a list that has ended. A count that the service left out is 0.
func (c *Client) checkLength(ctx context.Context, r request, counted int64, sent int) error {
	if counted <= int64(sent) {
		return nil
	}
	return c.refuseShort(ctx, r, "the service counts %d items and sent only %d", counted, sent)
}

// totalIn finds the length that an answer gives for its whole list, among the fields beside the list.
func totalIn(rest []byte) int64 {
	var counts struct {
		Total, TotalRows, TotalCount wire.Integer
		AsInSearches                 wire.Integer `json:"total_rows"`
	}
	_ = wire.Unmarshal(rest, &counts) // What is no number counts nothing.
	return max(counts.Total.Value, counts.TotalRows.Value, counts.TotalCount.Value, counts.AsInSearches.Value)
}
