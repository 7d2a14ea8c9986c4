package client

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// metered runs a read that wants up to most records, within max_records. The read is told how many
// it may ask for, at least one, and says how many it got.
func metered[T any](ctx context.Context, c *Client, most int, read func(allowed int) (T, int, error)) (T, error) {
	var answer, none T
	records := 0
	err := c.budgetFor(ctx).Spend(ctx, most, func(allowed int) (_ int, err error) {
		answer, records, err = read(allowed)
		return records, err
	})
	if records > 0 { // A provider is not told when its run ends, so each line has the total.
		tflog.Info(ctx, "Records read", map[string]any{"records": records, "total": c.RecordsRead()})
	}
	if err != nil {
		return none, err
	}
	return answer, nil
}

// readOnce makes a read of unknown size once in a run, and within max_records. The read says how many records it got.
func readOnce[T any](ctx context.Context, c *Client, r request, read func() (T, int, error)) (T, error) {
	return once(ctx, c, r.key(), r.scope(), func() (T, error) {
		return metered(ctx, c, 1, func(int) (T, int, error) { return read() })
	})
}

// get reads one record.
func get[T any](ctx context.Context, c *Client, r request) (T, error) {
	r.Shaped = true
	return getCounted(ctx, c, r.limitedTo(cmp.Or(r.maxSize, maxRecordSize)), func(T) int { return 1 })
}

// getCounted is get for an answer that holds any number of records.
func getCounted[T any](ctx context.Context, c *Client, r request, records func(T) int) (T, error) {
	return readOnce(ctx, c, r, func() (T, int, error) {
		answer, err := decode[T](ctx, c, r)
		return answer, records(answer), err
	})
}

// getList reads the list that an answer holds under field.
func getList[T any](ctx context.Context, c *Client, r request, field string) ([]T, error) {
	return readOnce(ctx, c, r, func() ([]T, int, error) {
		rows, err := decodeList[T](ctx, c, r, field)
		return rows, len(rows), err
	})
}

// getBytes reads one document, and leaves it as it came.
func getBytes(ctx context.Context, c *Client, r request) ([]byte, error) {
	r.maxItems = maxSmallItems
	return readOnce(ctx, c, r, func() ([]byte, int, error) {
		body, err := c.send(ctx, r)
		return body, 1, err
	})
}

// progress shows in the log that a long read or write is moving.
func progress(ctx context.Context, activity string, done int) {
	tflog.Info(ctx, activity, map[string]any{"done": done})
}
