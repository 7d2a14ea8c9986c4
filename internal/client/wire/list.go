package wire

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Limits bound the memory that a list can take, however small it is on the wire.
type Limits struct {
	Rows     int
	Expected int // rows to make room for at once, if there is one
	RowSize  int // in bytes; it also bounds all that stands around the list
}

// rowsPerPiece is how many rows are gathered in one slice. One that kept growing would be copied again and again.
const rowsPerPiece = 1 << 16

// List is an answer that holds a list.
type List[T any] struct {
	Rows  []T
	Found bool   // the answer has the list, if only as null
	Null  bool   // the list is null
	Rest  []byte // the answer's other fields, as a JSON object
}

// Row is for the rows of lists that may hold millions. They are decoded without reflection.
type Row interface {
	json.UnmarshalerFrom
	// Blank reports that the row holds none of its fields, which is an error.
	Blank() bool
}

// ReadList reads a bare array, or the array under one field of an object, row by row.
func ReadList[T any](r io.Reader, field string, limits Limits) (List[T], error) {
	source := &boundedReader{Reader: r, limits: limits}
	l := listReader[T]{source: source, decoder: NewDecoder(source), List: List[T]{Rest: []byte("{}")}}
	var err error
	if l.decoder.PeekKind() == '{' {
		err = l.readObject(field)
	} else {
		err = l.readRows()
	}
	if err == nil {
		if _, end := l.decoder.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("something follows its end")
		}
	}
	if source.failure != nil {
		err = source.failure
	}
	return l.List, err
}

type listReader[T any] struct {
	List[T]
	earlier [][]T // the rows before List.Rows
	count   int   // of all rows
	source  *boundedReader
	decoder *jsontext.Decoder
}

func (l *listReader[T]) readObject(field string) error {
	rest := map[string]jsontext.Value{}
	_, err := l.decoder.ReadToken()
	for err == nil && l.decoder.PeekKind() != '}' {
		var name string
		switch err = json.UnmarshalDecode(l.decoder, &name); {
		case err != nil:
		case name != field || l.Found:
			var value jsontext.Value
			value, err = l.decoder.ReadValue()
			rest[name] = value.Clone()
		case l.decoder.PeekKind() == 'n':
			l.Found, l.Null, err = true, true, l.decoder.SkipValue()
		default:
			err = l.readRows()
		}
	}
	if err == nil {
		_, err = l.decoder.ReadToken()
	}
	if err == nil {
		l.Rest, err = json.Marshal(rest, lenient)
	}
	return err
}

func (l *listReader[T]) readRows() error {
	if start, err := l.decoder.ReadToken(); err != nil || start.Kind() != '[' {
		return errors.New("it holds no JSON array where the list should be")
	}
	l.Found = true
	for l.decoder.PeekKind() != ']' {
		if err := l.readRow(); err != nil {
			return err
		}
	}
	if l.earlier != nil {
		l.Rows = slices.Concat(append(l.earlier, l.Rows)...)
	}
	_, err := l.decoder.ReadToken()
	return err
}

func (l *listReader[T]) readRow() error {
	if len(l.Rows) >= rowsPerPiece && len(l.Rows) == cap(l.Rows) {
		l.earlier, l.Rows = append(l.earlier, l.Rows), make([]T, 0, rowsPerPiece)
	}
	limits, at := l.source.limits, len(l.Rows)
	if l.count == limits.Rows {
		return fmt.Errorf("it has more rows than the limit of %d", l.count)
	}
	if at == cap(l.Rows) {
		l.Rows = slices.Grow(l.Rows, max(at, limits.Expected, 1)) // Doubling leaves less garbage than append does.
	}
	l.Rows, l.count = l.Rows[:at+1], l.count+1
	if err := decodeRow(l.decoder, &l.Rows[at]); err != nil {
		return fmt.Errorf("row %d: %w", l.count, err)
	}
	l.source.sinceRow = 0
	return nil
}

func decodeRow[T any](decoder *jsontext.Decoder, into *T) error {
	row, isRow := any(into).(Row)
	if !isRow {
		return json.UnmarshalDecode(decoder, into)
	}
	err := row.UnmarshalJSONFrom(decoder)
	if err == nil && row.Blank() {
		return errors.New("it holds none of the fields that were expected")
	}
	return err
}

// boundedReader stops a decoder before it has buffered more than one row may take.
type boundedReader struct {
	io.Reader
	limits   Limits
	sinceRow int
	failure  error
}

func (b *boundedReader) Read(p []byte) (int, error) {
	if b.sinceRow > b.limits.RowSize {
		b.failure = fmt.Errorf("one row is larger than the limit of %d MiB", b.limits.RowSize>>20)
		return 0, b.failure
	}
	n, err := b.Reader.Read(p[:min(len(p), 64<<10)])
	b.sinceRow += n
	return n, err
}
