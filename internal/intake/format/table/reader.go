package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/format/outline"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// Reader reads the tables and lines of one file into its Document.
type Reader struct {
	outline.Reader
	// HasContent says that the file has more than comments, so that it should have values.
	HasContent bool

	// wanted are the simplified names of the columns that the user asked for.
	wanted []string
	sheet  Sheet
	// hasColumn says that some table has a column to read, if only an empty one. passedOver are the others that hold values.
	hasColumn   bool
	passedOver  []*column
	firstHeader string
	kinds       map[string]vocabulary.Meaning
	found       []scan.Candidate
}

// NewReader starts a document of a format that people edit. columns are those that the user asked for.
func NewReader(format string, columns []string) *Reader {
	document := &record.Document{Format: format, Strict: true}
	return &Reader{Reader: outline.Reader{Document: document}, wanted: simplifyAll(columns), kinds: map[string]vocabulary.Meaning{}}
}

// Read finds the header among the first rows, and reads the rest under it and under any later header.
// Rows that make no table are read as the lines of a list.
func (r *Reader) Read(rows Rows, sheet Sheet) error {
	w, header := &window{rows: rows}, sheet.Header
	if r.sheet = sheet; sheet.Name != "" || header.Cells != nil {
		r.TLP = max(r.TLP, scan.Marking(sheet.Name))
		r.Title(sheet.Name)
	}
	if header.Cells == nil {
		index, fit := findHeader(w.ahead(maxTitleRows+sampleRows/4), r.wanted)
		if fit == 0 {
			for row, ok := w.next(); ok && !r.IsOverweight(); row, ok = w.next() {
				r.readAsLine(row)
			}
			return nil
		}
		if index >= 0 {
			r.readTitles(w.buffer[:index])
			header, w.buffer = w.buffer[index], w.buffer[index+1:]
		}
	}
	l, err := r.start(header, w)
	for row, ok := w.next(); ok && err == nil && !r.IsOverweight(); row, ok = w.next() {
		switch {
		case row.Comment:
			r.readAsLine(row)
			// Its first cell may be a remark such as "#1234", which only looks like the start of a comment.
			if len(l.read) > 0 && l.read[0].index > 0 && l.kind != l.columns[0] && !strings.HasPrefix(row.Text, "# ") {
				r.addAside(row.Line, row.cell(l.read[0].index), &rowContext{})
			}
		case !startsTable(l, row, w):
			r.readRow(l, row)
		case !slices.Equal(row.Cells, l.header.Cells):
			l, err = r.start(row, w)
		}
	}
	return err
}

func (r *Reader) start(header Row, w *window) (*layout, error) {
	r.StartTable()
	sample := w.ahead(sampleRows)
	for i := 1; i < len(sample)-1; i++ {
		if isNextHeader(sample[i], sample[i+1]) {
			sample = sample[:i]
		}
	}
	l, err := newLayout(header, sample, r.wanted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.place(max(header.Line, at(sample, 0).Line*count(header.Line == 0)), 0), err)
	}
	for _, c := range filter(l.columns, func(c *column) bool { return c.name != "" }) {
		r.TLP = max(r.TLP, scan.Marking(header.cell(c.index)))
		if r.Columns = append(r.Columns, c.name); c.values > 0 {
			r.passedOver, r.firstHeader = append(r.passedOver, c), cmp.Or(r.firstHeader, r.place(header.Line, 0))
		}
	}
	r.hasColumn, r.HasContent = r.hasColumn || len(l.read) > 0, true
	return l, nil
}

func startsTable(l *layout, row Row, w *window) bool {
	if len(l.read) > 0 && looksLikeValue(row.cell(l.read[0].index)) {
		return false // the usual case, told quickly
	}
	below := w.ahead(1)
	return slices.Equal(row.Cells, l.header.Cells) || len(below) > 0 && isNextHeader(row, below[0])
}

func looksLikeValue(cell string) bool {
	return len(cell) > maxNameSize/2 || strings.Contains(cell, ".")
}

// readTitles reads the rows above a header. A few values there are what the table is about or where it comes from.
func (r *Reader) readTitles(rows []Row) {
	const few = 3
	from := len(r.Records)
	for _, row := range rows {
		r.readAsLine(row)
	}
	for i := from; i < len(r.Records) && len(r.Records)-from <= few; i++ {
		r.Records[i].Facts |= record.InTitle
	}
}

func (r *Reader) readAsLine(row Row) {
	line, from := row.asLine(), len(r.Records)
	if r.TLP = max(r.TLP, scan.Marking(line)); row.Comment {
		r.Comment(cmp.Or(row.Text, line))
		return
	}
	r.HasContent = true
	r.Line(row.Line, line, "")
	if r.sheet.Place == nil || from >= len(r.Records) {
		return
	}
	// Each value gets its cell's place and facts.
	columns := map[indicator.Key]int{}
	for column, cell := range slices.Backward(row.Cells) {
		for _, each := range scan.Cell(nil, cell, vocabulary.Meaning{}) {
			columns[each.Key] = column
		}
	}
	for i := from; i < len(r.Records); i++ {
		each := &r.Records[i]
		context := *each.Context
		context.Place = r.sheet.Place(columns[each.Key])
		each.Context, each.Facts = &context, each.Facts|at(row.Facts, columns[each.Key])
	}
}

func (r *Reader) place(line, column int) string {
	if r.sheet.Place == nil {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprint(r.sheet.Place(column), line)
}

// Finish returns the document. It refuses a file that has content, and neither a column to read nor an entry.
func (r *Reader) Finish() (*record.Document, error) {
	switch hasEntries := r.Reader.Finish(); {
	case hasEntries || r.hasColumn || !r.HasContent:
		return r.Document, nil
	case len(r.Records) == 0 && len(r.passedOver) > 0:
		return nil, fmt.Errorf("%s: no column is named like one of indicators; to read %s, use the columns argument",
			r.firstHeader, quoteColumns(r.passedOver))
	case len(r.Records) > 0 && r.Format != "json":
		return nil, fmt.Errorf("line %d: its values all stand inside sentences; to read it as prose, name it in text_sources", r.Records[0].Line)
	}
	return nil, fmt.Errorf("line 1: it holds no address, URL, domain, hash or CVE id; a file must be %s, "+
		"and one with nothing to file yet may hold only comments that start with #", KnownFormats)
}

// KnownFormats completes a sentence about a file that is of none of them.
const KnownFormats = "a list, a table, STIX, MISP or OpenIOC"
