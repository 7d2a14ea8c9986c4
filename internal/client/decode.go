package client

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net/http"

	"terraform-provider-threatintel/internal/client/transport"
	"terraform-provider-threatintel/internal/client/wire"
)

// envelope is an answer that can tell whether it has the shape that was asked for,
// so that {} never reads as "nothing found".
type envelope interface{ wellFormed() bool }

// decode sends the request and reads its JSON answer. It neither remembers nor counts it: see get.
func decode[T any](ctx context.Context, c *Client, r request) (T, error) {
	body, err := c.send(ctx, r)
	if err != nil {
		var none T
		return none, err
	}
	return parse[T](c, r, body)
}

// parse reads the JSON answer to a request.
func parse[T any](c *Client, r request, body []byte) (T, error) {
	var answer T
	if transport.IsWebPage(body) {
		return answer, r.unusable("the answer is a web page, not JSON")
	}
	if err := wire.Unmarshal(body, &answer); err != nil {
		return answer, r.unusable("the answer is not the JSON that was expected (%s)", c.Redact(err.Error()))
	}
	if shaped, ok := any(answer).(envelope); ok && !shaped.wellFormed() {
		if message := c.messageIn(body); message != "" {
			return answer, r.unusable("the answer is an error: %s", message)
		}
		return answer, r.unusable("the answer lacks the fields that were expected")
	}
	return answer, nil
}

// decodeList is decode for a list under field, or a bare array. The rows are nil only for a list that is null or not there.
func decodeList[T any](ctx context.Context, c *Client, r request, field string) ([]T, error) {
	list, err := streamList[T](ctx, c, r, field)
	if list.Rows == nil && list.Found && !list.Null {
		return []T{}, err
	}
	return list.Rows, err
}

// streamList decodes the rows as they arrive, so that the answer is never held whole. An answer without the list is an error.
func streamList[T any](ctx context.Context, c *Client, r request, field string) (wire.List[T], error) {
	var list wire.List[T]
	r.Bulk = r.maxRows > maxListRows
	r.stream = func(body io.Reader) (rest []byte, err error) {
		buffered := bufio.NewReaderSize(body, 16<<10)
		if start, _ := buffered.Peek(2048); transport.IsWebPage(start) {
			return nil, r.unusable("the answer is a web page, not JSON")
		}
		limits := wire.Limits{Rows: cmp.Or(r.maxRows, maxListRows), RowSize: maxRecordSize, Expected: r.expectedRows}
		if list, err = wire.ReadList[T](buffered, field, limits); err != nil {
			return nil, r.unusable("the answer is not the JSON that was expected (%s)", c.Redact(err.Error()))
		}
		return list.Rest, nil
	}
	if answer, err := c.exchange(ctx, r); err != nil || r.earlierRows > 0 && answer.Status == http.StatusNoContent {
		return wire.List[T]{}, err
	}
	if message := c.messageIn(list.Rest); !list.Found || list.Null && message != "" {
		return wire.List[T]{}, r.unusable("the answer lacks the fields that were expected: it has no %q list. %s", field, message)
	}
	if r.query.Has("skip") && len(list.Rows) > 0 {
		return list, nil // Only an empty page ends a paged list.
	}
	return list, c.checkLength(ctx, r, totalIn(list.Rest), r.earlierRows+len(list.Rows))
}

func (c *Client) messageIn(body []byte) string { return c.Redact(transport.MessageIn(body)) }
