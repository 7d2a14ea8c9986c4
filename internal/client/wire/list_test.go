package wire_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/client/wire"
)

var limits = wire.Limits{Rows: 1000, RowSize: 1 << 20}

func TestReadList(t *testing.T) {
	for body, want := range map[string]string{
		`[1, 2]`:                              "[1 2] true {}",
		`{"total": 2, "rows": [1, 2]}`:        `[1 2] true {"total":2}`,
		`{"rows": [1], "error": "timeout"}  `: `[1] true {"error":"timeout"}`,
		`{"rows": null}`:                      "[] true {}",
		`{"other": [1]}`:                      `[] false {"other":[1]}`,

		``: "", `null`: "", `[1, 2`: "", `{"rows": [1]`: "", `{"rows": {}}`: "", `[1] [2]`: "", `["a"]`: "",
	} {
		list, err := wire.ReadList[int](strings.NewReader(body), "rows", limits)
		if got := fmt.Sprint(list.Rows, list.Found, " ", string(list.Rest)); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s gave %s, %v; want %q", body, got, err, want)
		}
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestAnEndlessListStopsAtALimit(t *testing.T) {
	for start, repeated := range map[string]string{
		`[`: `{},`, `[{"a": "`: `A`, `{"rows": `: ` `, `[{"a": [`: `{},`, `{"rows": [], `: `"a": 1,`, `{"rows": []}`: "\n",
	} {
		rest := &endless{text: repeated}
		_, err := wire.ReadList[struct{}](io.MultiReader(strings.NewReader(start), rest), "rows", limits)
		if err == nil || !strings.Contains(err.Error(), "than the limit of") || rest.read > 2*limits.RowSize {
			t.Errorf("%s%s... gave %v after %d bytes", start, repeated, err, rest.read)
		}
	}
}
