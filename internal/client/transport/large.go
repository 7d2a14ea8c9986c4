package transport

import (
	"bytes"
	"context"
	"io"
	"time"
)

const (
	// BytesPerObject is about what a JSON object takes in memory once it is decoded, however short it is on the wire.
	BytesPerObject = 256

	// largeAnswer is the memory past which a service's answers are read one at a time.
	// Otherwise each of many parallel reads could fill its size cap at once.
	largeAnswer = 1 << 20
)

// inTurn returns a body that waits for the service's other large answers once it proves to be one itself.
// The turn ends with the context. The wait is not the service's fault, so the timeout starts anew after it.
func (e exchanger) inTurn(ctx context.Context, body io.ReadCloser, timeout *time.Timer) io.ReadCloser {
	return &weighedReader{ReadCloser: body, onLarge: func() error {
		if !e.largeTurn.TryAcquire(1) {
			timeout.Stop()
			if e.largeTurn.Acquire(ctx, 1) != nil {
				return context.Cause(ctx)
			}
			timeout.Reset(e.Timeout)
		}
		context.AfterFunc(ctx, func() { e.largeTurn.Release(1) })
		return nil
	}}
}

// weighedReader calls onLarge once, before it reads on past largeAnswer.
type weighedReader struct {
	io.ReadCloser
	onLarge func() error
	weight  int
}

func (w *weighedReader) Read(p []byte) (int, error) {
	if w.weight > largeAnswer && w.onLarge != nil {
		if err := w.onLarge(); err != nil {
			return 0, err
		}
		w.onLarge = nil
	}
	n, err := w.ReadCloser.Read(p)
	w.weight += n + BytesPerObject*bytes.Count(p[:n], []byte("{"))
	return n, err
}
