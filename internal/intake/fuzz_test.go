package intake

import (
	"encoding/csv"
	"strings"
	"testing"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/indicator"
)

// fuzzSamples reads any text, which must not panic, and makes sure that every key would read back the same.
func fuzzSamples(f *testing.F, samples map[string]sample, prose bool) {
	f.Helper()
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := lenient.read(Source{Data: []byte(text), Prose: prose})
		if err != nil {
			return
		}
		for _, each := range file.Records {
			if again, _ := indicator.ParseKey(each.Key.Type, each.Key.Value); again != each.Key || !utf8.ValidString(each.Description()) {
				t.Errorf("%v reads back as %v, and is described as %q", each.Key, again, each.Description())
			}
		}
	})
}

func FuzzLists(f *testing.F) {
	for text := range refused {
		f.Add(text)
	}
	fuzzSamples(f, lists, false)
}

func FuzzTables(f *testing.F) { fuzzSamples(f, tables, false) }

func FuzzProse(f *testing.F) { fuzzSamples(f, prose, true) }

// Whatever the ignored columns of a well-formed table hold, its keys are those of the value column.
func FuzzIgnoredCells(f *testing.F) {
	f.Add("a, \"b\"", "198.51.100.1\nvalue", uint8(0))
	f.Add("ioc", "# x", uint8(2))
	f.Fuzz(func(t *testing.T, before, after string, choice uint8) {
		if strings.Contains(before+after, "\x00") {
			t.Skip("not text")
		}
		var table strings.Builder
		writer := csv.NewWriter(&table)
		writer.Comma = rune(",;\t|"[choice%4])
		if err := writer.WriteAll([][]string{
			{"a", "value", "b"}, {before, "192.0.2.1", after}, {after, "evil.example", before},
		}); err != nil {
			t.Fatal(err)
		}
		document, err := lenient.read(Source{Data: []byte(table.String())})
		commentedOut := strings.HasPrefix(indicator.Trim(before), "#") || strings.HasPrefix(indicator.Trim(after), "#")
		if !commentedOut && (err != nil || !strings.HasPrefix(values(document), both)) {
			t.Errorf("%q gives %v, %v", table.String(), document, err)
		}
	})
}
