package indicatorfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"terraform-provider-threatintel/internal/indicator/tlp"
)

// workbook saves sheets whose cells are divided by commas, after any changes.
func workbook(t testing.TB, sheets map[string]string, changes ...func(*excelize.File) error) []byte {
	t.Helper()
	book := excelize.NewFile()
	var errs []error
	for name, text := range sheets {
		_, err := book.NewSheet(name)
		errs = append(errs, err)
		for i, line := range strings.Split(text, "\n") {
			if cells := strings.Split(line, ","); line != "" {
				errs = append(errs, book.SetSheetRow(name, fmt.Sprint("A", i+1), &cells))
			}
		}
	}
	for _, change := range changes {
		errs = append(errs, change(book))
	}
	saved, err := book.WriteToBuffer()
	if err := errors.Join(append(errs, err)...); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

func TestEverySheetIsRead(t *testing.T) {
	for want, sheets := range map[string]map[string]string{
		both: {"Net": "Week 3\n\n,Type,Value,Link\n,ip,192.0.2.1,https://a.example/x", "Names": "evil.example", "About": "By us"},

		md5Key + " benign(a.example)": {"Files": "MD5,Name\n" + md5Hex + ",a.zip", "Allowlist": "domain,note\na.example,x"},
		"doubtful(a.example)":         {"Victims": "domain,note\na.example,x"},
		"":                            nil,
	} {
		if got, err := Parse(workbook(t, sheets), Options{}); err != nil || values(got) != want || got.Format != "xlsx" {
			t.Errorf("%v gives %s, %v; want %s", sheets, values(got), err, want)
		}
	}
}

func TestAWorkbookMayBeMarkedAnywhere(t *testing.T) {
	for place, mark := range map[string]func(*excelize.File) error{
		"cell":       func(f *excelize.File) error { return f.SetCellValue("Sheet1", "C3", "TLP:RED") },
		"sheet name": func(f *excelize.File) error { return f.SetSheetName("Sheet1", "TLP RED") },
		"title":      func(f *excelize.File) error { return f.SetDocProps(&excelize.DocProperties{Title: "TLP:RED"}) },
		"comment": func(f *excelize.File) error {
			return f.AddComment("Sheet1", excelize.Comment{Cell: "A1", Text: "TLP:RED"})
		},
		"page header": func(f *excelize.File) error {
			return f.SetHeaderFooter("Sheet1", &excelize.HeaderFooterOptions{OddHeader: `&C&"Arial,Bold"&KFF0000TLP:RED`})
		},
	} {
		if got, err := Parse(workbook(t, map[string]string{"A": "192.0.2.1"}, mark), Options{}); err != nil || got.TLP != tlp.Red {
			t.Errorf("%s: got %q, %v", place, got.TLP, err)
		}
	}
}

func TestAChartSheetIsPassedOver(t *testing.T) {
	data := workbook(t, map[string]string{"A": "192.0.2.1"}, func(f *excelize.File) error {
		return f.AddChartSheet("Chart", &excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{Values: "A!$A$1:$A$1"}}})
	})
	if got, err := Parse(data, Options{}); err != nil || values(got) != "192.0.2.1" {
		t.Errorf("got %s, %v", values(got), err)
	}
}

func TestBadWorkbooks(t *testing.T) {
	claiming := func(name string, size uint64) []byte {
		var saved bytes.Buffer
		archive := zip.NewWriter(&saved)
		_, err := archive.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size})
		if err := errors.Join(err, archive.Close()); err != nil {
			t.Fatal(err)
		}
		return saved.Bytes()
	}
	for want, data := range map[string][]byte{
		`sheet "Net", cell B4: "192.0.2.300"`:  workbook(t, map[string]string{"Net": "note,ip\na,192.0.2.1\n\nb,192.0.2.300"}),
		`sheet "List", cell A2: "192.0.2.300"`: workbook(t, map[string]string{"List": "192.0.2.1\n192.0.2.300"}),
		"limit of 128 MiB when unpacked":       claiming("xl/workbook.xml", MaxUnpackedSize+1),
		"not an .xlsx workbook":                claiming("word/document.xml", 0),
		"damaged":                              workbook(t, nil)[:500],
	} {
		if got := refusal(data, Options{}); !strings.Contains(got, want) {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}
