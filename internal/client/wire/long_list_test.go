package wire_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"

	"terraform-provider-threatintel/internal/client/wire"
)

type numbered struct{ N wire.Integer }

func (r *numbered) Blank() bool { return !r.N.Valid }

func (r *numbered) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return wire.EachField(decoder, func(name []byte) error {
		if wire.IsNamed(name, "n") {
			return wire.ReadValue(decoder, &r.N)
		}
		return wire.ReadValue(decoder, nil)
	})
}

const longListRows = 150_000

// longList numbers its rows from 1, and is long enough to be gathered in pieces.
func longList(row, separator string) string {
	rows := make([]string, longListRows)
	for i := range rows {
		rows[i] = fmt.Sprintf(row, i+1)
	}
	return `{"rows":[` + strings.Join(rows, separator) + `],"other":[{"n":1},{"n":2}],"error":"timeout"}`
}

func readLongList(body io.Reader, rows int) (wire.List[numbered], error) {
	return wire.ReadList[numbered](body, "rows", wire.Limits{Rows: rows, RowSize: 64 << 10})
}

func TestALongListGivesEveryRowInOrder(t *testing.T) {
	for name, body := range map[string]string{
		"compact":        longList(`{"n":%d}`, ","),
		"nested objects": longList(`{"n":%d,"tags":[{"n":0},{"n":0}]}`, ","),
	} {
		list, err := readLongList(iotest.HalfReader(strings.NewReader(body)), longListRows)
		if err != nil || len(list.Rows) != longListRows || !strings.Contains(string(list.Rest), `"error":"timeout"`) {
			t.Fatalf("%s: got %d rows beside %s, %v", name, len(list.Rows), list.Rest, err)
		}
		for i, row := range list.Rows {
			if row.N.Value != int64(i+1) {
				t.Fatalf("%s: row %d is %d", name, i+1, row.N.Value)
			}
		}
	}
}

func TestALongListFailsAtItsFirstFault(t *testing.T) {
	whole := longList(`{"n":%d}`, ",")
	with := func(row string) io.Reader { return strings.NewReader(strings.Replace(whole, `{"n":15000}`, row, 1)) }
	start, _, _ := strings.Cut(whole, `,{"n":15000}`)
	for want, body := range map[string]io.Reader{
		`row 15000: "x" is not a whole number`: with(`{"n":"x"}`),
		"row 15000: it holds none":             with(`{}`),
		"invalid character '{'":                with(`{"n":1}{"n":2}`),
		"more rows than the limit":             with(`{"n":1},{"n":2}`),
		"one row is larger than the limit":     with(`{"n":1,"note":"` + strings.Repeat("a", 3<<20) + `"}`),
		"unexpected EOF":                       strings.NewReader(start),
		"connection lost":                      io.MultiReader(strings.NewReader(start), iotest.ErrReader(errors.New("connection lost"))),
	} {
		if _, err := readLongList(body, longListRows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
