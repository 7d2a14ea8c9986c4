package client

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client/wire"
)

// ShortListError is a list that ended before the service's own count of it was reached.
type ShortListError struct {
	Request       string
	Counted, Sent int64
}

func (e *ShortListError) Error() string {
	return fmt.Sprintf("%s: the service counts %d items and sent only %d", e.Request, e.Counted, e.Sent)
}

// checkLength is for a list that has ended. A count that the service left out is 0.
func (c *Client) checkLength(ctx context.Context, r request, counted int64, sent int) error {
	if counted <= int64(sent) {
		return nil
	}
	short := &ShortListError{Request: r.String(), Counted: counted, Sent: int64(sent)}
	if !c.config.AllowShortLists {
		return short
	}
	tflog.Warn(ctx, short.Error())
	return nil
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
