package workbook_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/format/workbook"
	"terraform-provider-threatintel/internal/testsupport/readtest"
)

const (
	sheetPart, stringsPart = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
	// struck is the attribute of the style whose font is struck through.
	struck = ` s="1"`
)

// parts are those of a workbook, by name.
type parts map[string]string

// book has one sheet, "Net", with these rows and what follows them. Other parts are added or replaced.
func book(rows, after string, others parts) parts {
	all := parts{
		"xl/workbook.xml": `<workbook><sheets><sheet name="Net" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Target="/` + sheetPart + `"/>
			<Relationship Id="2" Type="x/sharedStrings" Target="sharedStrings.xml"/>
			<Relationship Id="3" Type="x/styles" Target="styles.xml"/><Relationship Id="4" Target="worksheets/sheet2.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet><fonts><font><strike val="false"/></font><font><strike/></font></fonts>
			<cellStyleXfs><xf fontId="1"/></cellStyleXfs><cellXfs><xf fontId="0"/><xf fontId="1"/></cellXfs></styleSheet>`,
		stringsPart: "<sst/>",
		sheetPart:   "<worksheet><sheetData>" + rows + "</sheetData>" + after + "</worksheet>",
	}
	maps.Copy(all, others)
	return all
}

func (p parts) save(t testing.TB) string {
	t.Helper()
	var saved bytes.Buffer
	archive := zip.NewWriter(&saved)
	for name, text := range p {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = entry.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func cell(attributes, text string) string {
	return `<c t="inlineStr"` + attributes + `><is><t>` + text + `</t></is></c>`
}

// rows has a row for each line, whose cells are divided by commas and do not say where they are.
func rows(lines ...string) (written string) {
	for _, line := range lines {
		written += "<row>"
		for text := range strings.SplitSeq(line, ",") {
			written += cell("", text)
		}
		written += "</row>"
	}
	return written
}

func shared(index int) string { return fmt.Sprintf(`<row><c t="s"><v>%d</v></c></row>`, index) }

var (
	oneAddress = rows("ip", "192.0.2.1")
	books      = map[string]struct {
		parts
		want string
	}{
		"a title, and empty rows": {book(rows("Week 3", "", ",Type,Value", ",ip,192.0.2.1"), "", nil), "192.0.2.1"},
		"no cell":                 {book("", "", nil), ""},
		"a hidden sheet, and a chart": {
			book(oneAddress, "", parts{
				"xl/workbook.xml": `<workbook><sheets><sheet name="Chart" r:id="4"/><sheet name="Allowlist" state="hidden" r:id="1"/>` +
					`</sheets></workbook>`,
				"xl/worksheets/sheet2.xml": "<chartsheet/>",
			}),
			"benign(192.0.2.1)",
		},
		"shared strings": {
			book(rows("domain")+shared(1)+shared(2)+shared(3), "", parts{stringsPart: `<sst><si/>
				<si><r><t>a.</t></r><r><rPr><b/></rPr><t>example_x000D_</t></r><rPh><t>x</t></rPh></si>
				<si><r><rPr><strike/></rPr><t>b.example</t></r></si><si><t>c.example</t></si></sst>`}),
			"a.example c.example withdrawn(b.example)",
		},
		"a struck cell": {book(oneAddress+"<row>"+cell(struck, "192.0.2.2")+"</row>", "", nil), "192.0.2.1 withdrawn(192.0.2.2)"},
		"a struck row": {
			book(oneAddress+"<row"+struck+">"+cell("", "192.0.2.2")+"</row><row"+struck+">"+cell(` s="0"`, "192.0.2.3")+"</row>", "", nil),
			"192.0.2.1 192.0.2.3 withdrawn(192.0.2.2)",
		},
		"a merged verdict": {
			book(rows("ip,verdict", "192.0.2.1,benign", "192.0.2.2", "192.0.2.3"),
				`<mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="C9:A1"/></mergeCells>`, nil),
			"192.0.2.3 benign(192.0.2.1) benign(192.0.2.2)",
		},
		"links": {
			book(rows("url,note", "http://a.example/1,x", "link,x")+
				`<row><c t="str"><f>HYPERLINK("http://c.example/3","link")</f><v>link</v></c></row>`,
				`<hyperlinks><hyperlink ref="A3" r:id="1" location="f"/><hyperlink ref="A2" location="Net!A1"/></hyperlinks>`,
				parts{"xl/worksheets/_rels/sheet1.xml.rels": `<Relationships><Relationship Id="1" Target="http://b.example/2"/></Relationships>`}),
			"http://a.example/1 unsupported(link) doubtful(http://b.example/2#f) doubtful(http://c.example/3)",
		},
		"a date from 1900": {
			book(rows("ip,expires")+"<row>"+cell("", "192.0.2.1")+"<c><v>45443</v></c></row>", "", nil), "expired(192.0.2.1)",
		},
		"a date from 1904": {
			book(rows("ip,expires")+"<row>"+cell("", "192.0.2.1")+"<c><v>45443</v></c></row>", "", parts{
				"xl/workbook.xml": `<workbook><workbookPr date1904="true"/><sheets><sheet name="Net" r:id="1"/></sheets></workbook>`,
			}),
			"192.0.2.1",
		},
		"an error before a value": {book(rows("score,ip")+`<row><c t="e"><v>#N/A</v></c>`+cell("", "192.0.2.1")+"</row>", "", nil), "192.0.2.1"},
	}
)

func TestWorkbooks(t *testing.T) {
	for name, test := range books {
		saved := test.save(t)
		if got, file := readtest.Summary(t, saved), readtest.Read(t, saved); got != test.want || file.Format != "xlsx" || len(file.Notes) > 0 {
			t.Errorf("%s gives %q as %s, with the notes %q; want %q", name, got, file.Format, file.Notes, test.want)
		}
	}
}

func TestAFormulaWithNoResultIsNoted(t *testing.T) {
	if notes := readtest.Read(t, book(oneAddress+"<row><c><f>A9</f><v/></c></row>", "", nil).save(t)).Notes; len(notes) != 1 {
		t.Errorf("got the notes %q", notes)
	}
}

func TestAWorkbookMayBeMarkedAnywhere(t *testing.T) {
	in := func(part, text string) parts { return book(oneAddress, "", parts{part: text}) }
	for place, marked := range map[string]parts{
		"a cell":         book(rows("TLP:RED")+oneAddress, "", nil),
		"a sheet's name": in("xl/workbook.xml", `<workbook><sheets><sheet name="TLP RED" r:id="1"/></sheets></workbook>`),
		"the title":      in("docProps/core.xml", "<p><title>TLP:RED</title></p>"),
		"a property":     in("docProps/custom.xml", `<p><property name="TLP"><lpwstr>red</lpwstr></property></p>`),
		"a comment":      in("xl/comments1.xml", "<comments><r><t>TLP:</t></r><r><t>RED</t></r></comments>"),
		"a picture":      in("xl/drawings/drawing1.xml", `<d><cNvPr descr="TLP:RED"/></d>`),
		"a page header":  book(oneAddress, `<headerFooter><oddHeader>&amp;C&amp;"Arial,Bold"&amp;KFF0000TLP:RED</oddHeader></headerFooter>`, nil),
	} {
		if got := readtest.Read(t, marked.save(t)).TLP; got != tlp.Red {
			t.Errorf("%s gives %q", place, got)
		}
	}
	if got := readtest.Read(t, in("docProps/core.xml", "<p><title>Red team</title></p>").save(t)).TLP; got != tlp.Unmarked {
		t.Errorf("a title with no marking gives %q", got)
	}
}

func TestBadWorkbooks(t *testing.T) {
	long := parts{stringsPart: "<sst><si><t>" + strings.Repeat("a", 1<<20) + "</t></si></sst>"}
	for name, test := range map[string]struct{ saved, want string }{
		"a near miss":       {book(oneAddress+`<row r="7">`+cell(` r="A7"`, "192.0.2.300")+"</row>", "", nil).save(t), `sheet "Net", cell A7: `},
		"a far column":      {book(`<row>`+cell(` r="AB1"`, "192.0.2.300")+"</row>", "", nil).save(t), "cell AB1: "},
		"a sheet cut short": {book("", "", parts{sheetPart: "<worksheet><sheetData>" + oneAddress}).save(t), "damaged"},
		"a missing sheet":   {book("", "", parts{"xl/_rels/workbook.xml.rels": "<a/>"}).save(t), "damaged"},
		"a missing string":  {book(shared(0), "", nil).save(t), "damaged"},
		"no sheet":          {book("", "", parts{"xl/workbook.xml": "<workbook/>"}).save(t), "damaged"},
		"a file cut short":  {book(oneAddress, "", nil).save(t)[:500], "damaged"},
		"a repeated string": {book(strings.Repeat(shared(0), 129), "", long).save(t), "limit of 128 MiB"},
		"cells far apart": {
			book(strings.Repeat("<row>"+cell(` r="XFD1"`, "a")+cell(` r="XFD2"`, "a")+"</row>", 300), "", nil).save(t), "limit of",
		},
		"a flood": {book("", "", parts{stringsPart: "<sst>" + strings.Repeat("<si/>", 5_000_000) + "</sst>"}).save(t), "5 million XML"},
	} {
		if _, err := (intake.Policy{}).Read(intake.Source{Data: []byte(test.saved)}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gives %.200v, want %q", name, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range books {
		f.Add(test.parts[sheetPart], test.parts[stringsPart])
	}
	f.Fuzz(func(t *testing.T, sheet, sharedStrings string) {
		saved := book("", "", parts{sheetPart: sheet, stringsPart: sharedStrings, "docProps/core.xml": "<a>TLP:RED</a>"}).save(t)
		if document, err := workbook.Parse([]byte(saved), nil); err == nil && document.TLP != tlp.Red {
			t.Errorf("the marking reads as %q", document.TLP)
		}
	})
}
