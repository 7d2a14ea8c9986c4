package indicatorfile

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator"
)

// checkKeys reads data, which must not panic, and makes sure that every key would read back the same.
func checkKeys(t *testing.T, data []byte, options Options) {
	t.Helper()
	document, err := Parse(data, options)
	for _, value := range document.Values {
		if again, _ := indicator.ParseKey(value.Key.Type, value.Key.Value); value.IsKey() && again != value.Key || err != nil {
			t.Errorf("%v reads back as %v; error %v", value.Key, again, err)
		}
	}
}

func fuzzSamples(f *testing.F, samples map[string]sample, options Options) {
	f.Helper()
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkKeys(t, []byte(text), options) })
}

func FuzzLists(f *testing.F) {
	for text := range refused {
		f.Add(text)
	}
	fuzzSamples(f, lists, Options{})
}

func FuzzTables(f *testing.F) { fuzzSamples(f, tables, Options{}) }

func FuzzProse(f *testing.F) { fuzzSamples(f, prose, Options{Prose: true}) }

// The XML of a sheet is changed inside a sound archive, since changed bytes would only fail its checksum.
func FuzzWorkbook(f *testing.F) {
	data := workbook(f, map[string]string{"Sheet1": "value\n192.0.2.1"})
	original, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(`<row r="1"><c r="A1" t="s"><v>0</v></c></row><row r="3"><c r="B3" t="inlineStr"><is><t>a.example</t></is></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		var changed bytes.Buffer
		archive := zip.NewWriter(&changed)
		for _, part := range original.File {
			if part.Name != "xl/worksheets/sheet1.xml" {
				_ = archive.Copy(part) // Writing to memory does not fail.
				continue
			}
			sheet, _ := archive.Create(part.Name)
			fmt.Fprintf(sheet, "<worksheet><sheetData>%s</sheetData></worksheet>", rows)
		}
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		checkKeys(t, changed.Bytes(), Options{})
	})
}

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
		writer.Comma = rune(separators[int(choice)%len(separators)])
		if err := writer.WriteAll([][]string{
			{"a", "value", "b"}, {before, "192.0.2.1", after}, {after, "evil.example", before},
		}); err != nil {
			t.Fatal(err)
		}
		document, err := ParseText(table.String())
		commentedOut := slices.ContainsFunc([]string{before, after}, isComment)
		if !commentedOut && (err != nil || !strings.HasPrefix(values(document), both)) {
			t.Errorf("%q gives %v, %v", table.String(), document, err)
		}
	})
}
