package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

// Reader reads the tables of one file into its Collector.
type Reader struct {
	*phrase.Collector
	// Wanted are the names of the columns that the user asked for.
	Wanted []string
	// Place names a cell for messages. Without it they give the line.
	Place func(line, column int) string

	// headed are the columns of all tables that have a header.
	headed      []*column
	firstHeader string
	// hasColumn says that some table has a column to read, if only an empty one.
	hasColumn bool
	kinds     map[string]phrase.Label
	found     []phrase.Value
}

// Read finds the header among the first rows, and reads the rest under it and under any later header.
// Rows that make no table are read as the lines of a list.
func (r *Reader) Read(rows Rows) error {
	w := &window{rows: rows}
	index, fit := findHeader(w.ahead(maxTitleRows+sampleRows/4), simplifyAll(r.Wanted))
	if fit == 0 {
		for row, ok := w.next(); ok; row, ok = w.next() {
			r.readAsLine(row)
		}
		return nil
	}
	var header Row
	if index >= 0 {
		r.readTitles(w.buffer[:index])
		header, w.buffer = w.buffer[index], w.buffer[index+1:]
	}
	return r.readUnder(header, w)
}

// ReadUnder reads rows whose header is known.
func (r *Reader) ReadUnder(header Row, rows Rows) error {
	return r.readUnder(header, &window{rows: rows})
}

func (r *Reader) readUnder(header Row, w *window) error {
	l, err := r.start(header, w)
	for row, ok := w.next(); ok && err == nil; row, ok = w.next() {
		switch {
		case row.Comment:
			r.checkComment(l, row)
		case !r.startsTable(l, row, w):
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
	for i, row := range sample[:max(len(sample)-1, 0)] {
		if i > 0 && isNextHeader(row, sample[i+1]) {
			sample = sample[:i]
			break
		}
	}
	l, err := newLayout(header, sample, simplifyAll(r.Wanted))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.place(header.Line, 0), err)
	}
	if len(header.Cells) > 0 {
		r.headed, r.firstHeader = append(r.headed, l.columns...), cmp.Or(r.firstHeader, r.place(header.Line, 0))
	}
	r.hasColumn = r.hasColumn || len(l.read) > 0
	return l, nil
}

// startsTable reports whether a row is the header of another table, as when several exports are joined.
func (r *Reader) startsTable(l *layout, row Row, w *window) bool {
	if len(l.read) > 0 && looksLikeValue(row.cell(l.read[0].index)) {
		return false // the usual case, told quickly
	}
	below := w.ahead(1)
	return slices.Equal(row.Cells, l.header.Cells) || len(below) > 0 && isNextHeader(row, below[0])
}

func looksLikeValue(cell string) bool {
	return len(cell) > maxNameSize/2 || strings.Contains(cell, ".")
}

func isNextHeader(row, below Row) bool {
	if row.Comment || row.filled() < 2 || knownNames(row, nil) == 0 || slices.ContainsFunc(row.Cells, holdsValue) {
		return false
	}
	// A row such as "domain,unknown" has a known name too, but no value stands below that name.
	for i, name := range row.Cells {
		if (NamesValueColumn(row.Cells[i:i+1]) || phrase.ParseLabel(name).IsType()) && holdsValue(below.cell(i)) {
			return true
		}
	}
	return knownNames(row, nil) > 1 && NamesValueColumn(row.Cells) && hasValueUnderName(row, below)
}

// readTitles reads the rows above a header. A few values there are what the table is about or where it comes from.
func (r *Reader) readTitles(rows []Row) {
	const few = 3
	from, heading := len(r.Document.Values), r.Heading
	for _, row := range rows {
		r.readAsLine(row)
	}
	if values := r.Document.Values[from:]; len(values) <= few {
		for i, value := range values {
			if value.Context&^finding.Bad == 0 {
				values[i].Context = finding.Doubtful
			}
		}
	}
	// Apart from these two, the names of the columns say more than a title does.
	heading.Harmless, heading.NotFile = heading.Harmless || r.Heading.Harmless, heading.NotFile || r.Heading.NotFile
	r.Heading = heading
}

func (r *Reader) readAsLine(row Row) {
	if row.Comment {
		return
	}
	from := len(r.Document.Values)
	r.Line(row.Line, row.asLine())
	for i := from; r.Place != nil && i < len(r.Document.Values); i++ {
		if value := &r.Document.Values[i]; value.Context&finding.Bad != 0 {
			column := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.Contains(cell, value.Key.Value) })
			value.Detail.Place = r.Place(row.Line, max(column, 0))
		}
	}
}

func (r *Reader) place(line, column int) string {
	if r.Place == nil {
		return fmt.Sprintf("line %d", line)
	}
	return r.Place(line, column)
}

// HasColumn reports whether some table has a column to read, even if it has no rows.
func (r *Reader) HasColumn() bool { return r.hasColumn }

// Check follows the last table of a file. It refuses a file whose tables have no column to read.
func (r *Reader) Check() error {
	var missing []string
	for _, name := range r.Wanted {
		if !slices.ContainsFunc(r.headed, func(c *column) bool { return phrase.Simplify(c.name) == phrase.Simplify(name) }) {
			missing = append(missing, indicator.Quote(name))
		}
	}
	passedOver := filter(r.headed, func(c *column) bool { return c.values > 0 })
	switch {
	case len(r.headed) == 0:
	case len(missing) > 0 && len(missing) == len(r.Wanted):
		return fmt.Errorf("%s: no column is named %s, as the columns argument asks; the header has %s",
			r.firstHeader, strings.Join(missing, " or "), quoteNames(r.headed))
	case len(missing) > 0:
		r.Document.Notes = append(r.Document.Notes, "It has no column named "+strings.Join(missing, " or ")+".")
	case !r.hasColumn && len(r.Document.Values) == 0 && len(passedOver) > 0:
		return fmt.Errorf("%s: no column is named like one of indicators; to read %s, use the columns argument",
			r.firstHeader, quoteNames(passedOver))
	}
	return nil
}
