package transport

import (
	"context"
	"io"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// largeAnswer is the memory past which a service's answers are read one at a time.
// Otherwise each of many parallel reads could fill its size cap at once.
const largeAnswer = 1 << 20

// waitForLargeTurn waits for the service's other large answers. The turn ends with the context.
// The wait is not the service's fault, so the timeout starts anew after it.
func (e exchanger) waitForLargeTurn(ctx context.Context, timeout *time.Timer) error {
	if !e.largeTurn.TryAcquire(1) {
		timeout.Stop()
		if e.largeTurn.Acquire(ctx, 1) != nil {
			return context.Cause(ctx)
		}
		timeout.Reset(e.Timeout)
	}
	context.AfterFunc(ctx, func() { e.largeTurn.Release(1) })
	return nil
}

// weighedBody estimates the memory that an answer will take. It also holds a JSON answer to its limit on items.
type weighedBody struct {
	io.ReadCloser
	request Request
	onLarge func() error // called once, before reading on past largeAnswer

	size    int
	counter wire.Counter
}

func (w *weighedBody) Read(p []byte) (int, error) {
	if w.size+wire.BytesPerItem*w.counter.Items() > largeAnswer && w.onLarge != nil {
		if err := w.onLarge(); err != nil {
			return 0, err
		}
		w.onLarge = nil
	}
	n, err := w.ReadCloser.Read(p)
	if w.size += n; !w.request.Verbatim {
		w.counter.Count(p[:n])
	}
	if tooMany := w.counter.Within(w.request.MaxItems); tooMany != nil {
		return 0, w.request.unusable("the answer is too large: %s", tooMany)
	}
	return n, err
}
