package wire_test

import (
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/client/wire"
)

func TestCounterCountsTheItemsOfEveryList(t *testing.T) {
	for text, want := range map[string]int{
		`[]`: 0, ` { "a": [ ], "b": {} }`: 0, `[0, null, "", {}, []]`: 5, `{"a": [1, {"b": [2, 3], "c": 4}]}`: 4,
		`["a,[b:", "\",,", "\\", "]"]`: 4, `<a>1, 2, [3]</a>`: 0,
	} {
		var whole, bytewise wire.Counter
		whole.Count([]byte(text))
		for i := range len(text) {
			bytewise.Count([]byte{text[i]})
		}
		if whole.Items() != want || bytewise.Items() != want {
			t.Errorf("%s has %d items, and %d when read by the byte; want %d", text, whole.Items(), bytewise.Items(), want)
		}
	}
}

func TestXMLOfTooManyPartsIsRefused(t *testing.T) {
	for body, refused := range map[string]bool{
		strings.Repeat(`<a b=""/>`, 10_000):                true,
		"<a " + strings.Repeat(`b=">" `, 10_001) + "/>":    true,
		"\xff\xfe" + strings.Repeat("<\x00", 20_000):       true,
		"<a>" + strings.Repeat(`&lt;b c="d"/&gt;`, 20_000): false,
		"<a>" + strings.Repeat(`<b c="d">it's</b>`, 9000):  false,
	} {
		if _, err := wire.NewXMLDecoder([]byte(body), 20_000); (err != nil) != refused {
			t.Errorf("%.30q... gives %v", body, err)
		}
	}
}
