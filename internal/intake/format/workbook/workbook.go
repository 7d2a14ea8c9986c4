// Package workbook reads the sheets of an xlsx file as tables. It reads the few parts that it needs itself, within limits:
// a spreadsheet library holds every element of a part, and a small file can have millions.
package workbook

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/table"
	"terraform-provider-threatintel/internal/intake/record"
)

const mainPart = "xl/workbook.xml"

var (
	errDamaged = errors.New("it is a damaged workbook; open it and save it again as .xlsx or CSV")

	// annotations are the parts, other than sheets, in which people put a marking.
	annotations = regexp.MustCompile(`^docprops/(core|custom)\.xml$|^xl/(comments/?|threadedcomments/|drawings/drawing)[^/]*\.xml$`)
)

// Recognise reports whether data is a zip file that holds a workbook.
func Recognise(data []byte) bool {
	_, err := openParts(data)
	return err == nil
}

// book is what the sheets of a workbook share.
type book struct {
	*parts
	strings []cell
	// isStruck says of each style whether its font is struck through.
	isStruck []bool

	marking tlp.Level
	// hasUncalculated says that some formula was saved without its result.
	hasUncalculated bool
}

// Parse reads every sheet, hidden ones too. columns are those that the user asked for.
func Parse(data []byte, columns []string) (*record.Document, error) {
	parts, err := openParts(data)
	if err != nil {
		return nil, err
	}
	b, r := book{parts: parts}, table.NewReader("xlsx", columns)
	var sheets []struct{ name, id string }
	var from1904 bool
	b.walk(mainPart, func(e element) {
		if e.name == "workbookPr" && xmlwalk.IsTrue(e.attribute("date1904")) {
			from1904 = true
		} else if e.name == "sheet" && e.parent == "sheets" {
			sheets = append(sheets, struct{ name, id string }{e.attribute("name"), e.attribute("id")})
			b.spend(sheetCost)
		}
	})
	related := b.relationships(mainPart)
	b.readShared(related)
	for _, sheet := range sheets {
		rows := b.readSheet(related[sheet.id].part(mainPart))
		if b.err != nil {
			break
		}
		cellOf := fmt.Sprintf("sheet %s, cell ", indicator.Quote(sheet.name))
		place := func(column int) string { return cellOf + columnName(column) }
		b.err = r.Read(&rows, table.Sheet{Name: sheet.name, Place: place, DaysFrom1904: from1904})
	}
	if r.TLP = max(r.TLP, b.marking); b.hasUncalculated {
		r.Notes = append(r.Notes,
			"A formula was saved without its result, so its cell was read as empty. Open the workbook in a spreadsheet, and save it.")
	}
	if b.err != nil || len(sheets) == 0 {
		return nil, cmp.Or(b.err, errDamaged)
	}
	return r.Finish()
}

func (b *book) readShared(related map[string]relationship) {
	for _, each := range related {
		switch {
		case strings.HasSuffix(each.kind, "/sharedStrings") && b.strings == nil:
			b.readStrings(each.part(mainPart))
		case strings.HasSuffix(each.kind, "/styles") && b.isStruck == nil:
			b.readStyles(each.part(mainPart))
		}
	}
	for name := range b.entries {
		if annotations.MatchString(name) {
			b.readAnnotation(name)
		}
	}
}

func (b *book) readStrings(part string) {
	var text richText
	b.walk(part, func(e element) {
		if text.read(e); e.name == "si" {
			b.strings = append(b.strings, text.take())
			b.spend(stringCost)
		}
	})
}

func (b *book) readStyles(part string) {
	var fonts []bool
	struck := false
	b.walk(part, func(e element) {
		switch {
		case e.name == "strike":
			struck = e.isOn()
		case e.name == "font" && e.parent == "fonts":
			fonts, struck = append(fonts, struck), false
		case e.name == "xf" && e.parent == "cellXfs":
			font, _ := lookUp(fonts, cmp.Or(e.attribute("fontId"), "0"))
			b.isStruck = append(b.isStruck, font)
		}
	})
}

// readAnnotation joins a part's texts, since a marking may span several runs, or a property's name and its value.
func (b *book) readAnnotation(part string) {
	var text strings.Builder
	last := ""
	b.walk(part, func(e element) {
		if e.name == "property" {
			b.marking = max(b.marking, tlp.OfField(e.attribute("name"), last))
		}
		if words := strings.TrimSpace(string(e.text) + e.attribute("descr")); words != "" { // descr describes a picture.
			last = words
			text.WriteString(words + " ")
		}
	})
	b.marking = max(b.marking, tlp.Scan(text.String()))
}
