package workbook

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/table"
	"terraform-provider-threatintel/internal/intake/record"
)

var (
	// pageCodes are the formatting in a page's header or footer, such as &C and &"Arial,Bold".
	pageCodes = regexp.MustCompile(`&(K[[:xdigit:]]{6}|K\d\d[+-]\d{3}|"[^"]*"|\d+|[A-Z])`)
	// linkFormula makes a link to a target that is written out in it.
	linkFormula = regexp.MustCompile(`^(?i:HYPERLINK)\(\s*"([^"#][^"]*)"\s*[,;)]`)
)

// sheetReader holds a sheet whole, since its merged cells and its links are listed after its rows.
type sheetReader struct {
	*book
	// rows are those that are not empty.
	rows  table.Slice
	links map[string]relationship
	// next is where a cell is that does not say.
	next position

	// These are the children of the cell being read.
	inline         richText
	value, formula string
}

func (b *book) readSheet(part string) table.Slice {
	s := sheetReader{book: b, links: b.relationships(part), next: position{line: 1}}
	b.walk(part, s.read)
	return s.rows
}

func (s *sheetReader) read(e element) {
	switch s.inline.read(e); {
	case e.name == "v" && e.parent == "c":
		s.value = string(e.text)
	case e.name == "f" && e.parent == "c":
		s.formula = string(e.text)
	case e.name == "c" && e.parent == "row":
		s.readCell(e)
	case e.name == "row" && e.parent == "sheetData":
		s.next = position{line: lineOf(e.attribute("r"), s.next.line) + 1}
	case e.name == "sheetData" && len(s.rows) > 1:
		slices.SortStableFunc(s.rows, func(a, b table.Row) int { return cmp.Compare(a.Line, b.Line) })
	case e.name == "mergeCell":
		s.merge(e.attribute("ref"))
	case e.name == "hyperlink":
		s.link(e)
	case e.parent == "headerFooter" && tlp.MayHold(e.text):
		s.marking = max(s.marking, tlp.Scan(pageCodes.ReplaceAllString(string(e.text), " ")))
	}
}

func lineOf(number string, otherwise int) int {
	if line, err := strconv.ParseInt(cmp.Or(number, "0"), 10, 32); err == nil && line > 0 {
		return int(line)
	}
	return otherwise
}

// readCell takes a number as it is stored, and not as it is shown.
func (s *sheetReader) readCell(e element) {
	at, ok := position{lineOf(attribute(e.parentAttributes, "r"), s.next.line), s.next.column}, true
	if name := e.attribute("r"); name != "" {
		at, ok = parsePosition(name)
	}
	c, kind := s.inline.take(), e.attribute("t")
	if kind == "s" && s.value != "" && ok {
		c, ok = lookUp(s.strings, s.value)
	} else if c.text == "" {
		c.text = unescape(s.value)
	}
	if link := linkFormula.FindStringSubmatch(s.formula); link != nil {
		c.text, c.link = cmp.Or(c.text, "link"), link[1]
	}
	s.hasUncalculated = s.hasUncalculated || s.formula != "" && c.text == "" && kind != "str"
	struck, _ := lookUp(s.isStruck, cmp.Or(e.attribute("s"), attribute(e.parentAttributes, "s")))
	c.isStruck = c.isStruck || struck
	s.value, s.formula, s.next = "", "", position{at.line, at.column + 1}

	switch {
	case !ok:
		s.fail(errDamaged)
	case c.text == "":
	case len(s.rows) == 0 || s.rows[len(s.rows)-1].Line != at.line:
		s.spend(rowCost)
		isComment := c.text[0] == '#' && c.text != "#" && kind != "e" // not a column of numbers, nor an error such as #N/A
		s.rows = append(s.rows, table.Row{Line: at.line, Comment: isComment})
		fallthrough
	default:
		s.set(&s.rows[len(s.rows)-1], at.column, c)
	}
}

// set keeps a row's facts and links either absent or as long as its cells.
func (s *sheetReader) set(row *table.Row, column int, c cell) {
	width := max(len(row.Cells), column+1)
	if !s.spend(len(c.text) + len(c.link) + max(width-len(row.Cells), 1)*cellCost) {
		return
	}
	row.Cells = put(row.Cells, width, column, c.text)
	row.Facts = put(row.Facts, width, column, record.StruckOut.If(c.isStruck))
	row.Links = put(row.Links, width, column, c.link)
}

func put[Item string | record.Facts](items []Item, width, index int, item Item) []Item {
	var none Item
	if items != nil || item != none {
		items = append(items, make([]Item, width-len(items))...)
		items[index] = item
	}
	return items
}

func cellAt(row *table.Row, column int) (c cell) {
	if column < len(row.Cells) {
		c = cell{text: row.Cells[column], isStruck: row.Facts != nil && row.Facts[column] != 0}
	}
	if column < len(row.Links) {
		c.link = row.Links[column]
	}
	return c
}

// within returns the rows of a range.
func (s *sheetReader) within(name string) (spanned table.Slice, first, last position) {
	first, last, ok := parseRange(name)
	if !ok {
		return nil, first, last
	}
	find := func(line int) int {
		i, _ := slices.BinarySearchFunc(s.rows, line, func(row table.Row, line int) int { return cmp.Compare(row.Line, line) })
		return i
	}
	return s.rows[find(first.line):find(max(first.line, last.line+1))], first, last
}

// merge repeats a merged cell in each row that it spans, as a verdict beside several values is meant.
func (s *sheetReader) merge(name string) {
	spanned, first, _ := s.within(name)
	if len(spanned) == 0 || spanned[0].Line != first.line {
		return
	}
	c := cellAt(&spanned[0], first.column)
	for i := 1; i < len(spanned) && c.text != ""; i++ {
		s.set(&spanned[i], first.column, c)
	}
}

func (s *sheetReader) link(e element) {
	target := s.links[e.attribute("id")].target
	if target == "" { // a link to another cell
		return
	}
	if fragment := e.attribute("location"); fragment != "" && !strings.Contains(target, "#") {
		target += "#" + fragment
	}
	spanned, first, last := s.within(e.attribute("ref"))
	for i := 0; i < len(spanned) && s.spend(1); i++ {
		for column := first.column; column <= min(last.column, len(spanned[i].Cells)-1); column++ {
			c := cellAt(&spanned[i], column)
			c.link = target
			s.set(&spanned[i], column, c)
		}
	}
}
