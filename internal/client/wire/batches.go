package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A long list is cut into batches of rows, which the cores decode side by side. Finding a row's end for certain would take as long
// as decoding it, so each cut is a guess that the library then checks: a batch that starts between two rows, and is a valid array
// once it has brackets, also ends between two rows. Whatever fails that check is left to the list's own decoder, errors included.

const (
	rowsBeforeBatches = 1 << 12 // a shorter list is not worth the buffer
	windowSize        = 1 << 20 // the bytes that are cut into batches at a time
)

var likelyRowEnd = regexp.MustCompile(`\}\s*,\s*\{`)

// batchReader feeds the list's decoder, and lets batches of rows be taken out before the decoder sees them.
type batchReader struct {
	source io.Reader
	window *bufio.Reader
	wanted bool // batches are to be taken as soon as the decoder has read up to a row's end, and no further
}

func (b *batchReader) start() {
	b.window = bufio.NewReaderSize(b.source, windowSize)
	b.source, b.wanted = b.window, true
}

func (b *batchReader) Read(p []byte) (int, error) {
	if b.wanted {
		ahead, _ := b.window.Peek(len(p)) // A failure comes again in a later Read.
		if end := bytes.LastIndexByte(ahead, '}'); end >= 0 {
			p = p[:end+1]
		}
	}
	return b.source.Read(p)
}

// readBatches takes rows until a batch fails its check or passes the limit, or too little of the list is left to cut.
func (l *listReader[T]) readBatches() {
	l.batches.wanted = false
	l.earlier, l.Rows = append(l.earlier, l.Rows), nil
	workers := make([]batchDecoder[T], runtime.GOMAXPROCS(0))
	for {
		ahead, _ := l.batches.window.Peek(min(windowSize, l.source.limits.RowSize))
		batches := cutBatches(ahead, len(workers))
		if len(batches) == 0 {
			return
		}
		decoded := make([][]T, len(batches))
		var running sync.WaitGroup
		for i, batch := range batches {
			running.Go(func() { decoded[i] = workers[i].decode(batch) })
		}
		running.Wait()
		for i, rows := range decoded {
			if len(rows) == 0 || l.count+len(rows) > l.source.limits.Rows {
				return
			}
			l.earlier, l.count, l.source.sinceRow = append(l.earlier, rows), l.count+len(rows), 0
			_, _ = l.batches.window.Discard(len(batches[i])) // They are in the buffer.
		}
	}
}

// cutBatches gives up to count batches of about one size. It leaves a little of the text over, in which to find the last cut.
func cutBatches(text []byte, count int) (batches [][]byte) {
	size := len(text) * 15 / 16 / count
	for len(batches) < count && size < len(text) {
		found := likelyRowEnd.FindIndex(text[size:])
		if found == nil {
			break
		}
		end := size + found[0] + len("}")
		batches, text = append(batches, text[:end]), text[end:]
	}
	return batches
}

// batchDecoder keeps its buffers from one batch to the next.
type batchDecoder[T any] struct {
	decoder jsontext.Decoder
	rows    []T
}

// decode gives no rows unless the batch is whole rows, each after a comma.
func (d *batchDecoder[T]) decode(batch []byte) []T {
	// The 0 stands for the row before the first comma.
	d.decoder.Reset(io.MultiReader(strings.NewReader("[0 "), bytes.NewReader(batch), strings.NewReader("]")), lenient)
	_, err := d.decoder.ReadToken()
	err = errors.Join(err, d.decoder.SkipValue())
	for d.rows = d.rows[:0]; err == nil && d.decoder.PeekKind() != ']'; {
		var blank T
		d.rows = append(d.rows, blank)
		err = decodeRow(&d.decoder, &d.rows[len(d.rows)-1])
	}
	if err != nil || !endsList(&d.decoder) {
		return nil
	}
	return slices.Clone(d.rows)
}

// endsList reads the closing bracket. If anything follows, the bracket was the list's own, and the batch reaches past the list.
func endsList(decoder *jsontext.Decoder) bool {
	_, err := decoder.ReadToken()
	_, end := decoder.ReadToken()
	return err == nil && errors.Is(end, io.EOF)
}
