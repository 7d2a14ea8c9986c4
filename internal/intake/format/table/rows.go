// Package table finds the header and the columns of indicators in rows of cells, whatever format they come from.
package table

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
)

// Row is one row that is not blank. Its cells are trimmed.
type Row struct {
	Line  int
	Cells []string
	// These are optional, and have an item for each cell: its own line, what its format shows, and the target of its link.
	Lines []int
	Facts []record.Facts
	Links []string
	// Text is the row as written, if a separator inside a value could have cut it wrongly. Formats with real cells leave it empty.
	Text string
	// Comment says that the row is commented out. It may still be the header.
	Comment bool
	// BadQuotes says that its quotes break the rules, so that it was cut at every separator.
	BadQuotes bool
	// Loose says that its cells do not line up with the header, as when one spans several rows.
	Loose bool
}

// Rows is what a format gives to be read as a table.
type Rows interface {
	// Next returns false after the last row.
	Next() (Row, bool)
}

// Sheet is what a format knows of some rows beside their cells. All of it is optional.
type Sheet struct {
	// Name is the heading of all the rows.
	Name string
	// Header names the columns, in a format that gives it apart from the rows.
	Header Row
	// Place gives the record.Context.Place of a column.
	Place func(column int) string
	// DaysFrom1904 says that a date's number counts from 1904, and not from 1900.
	DaysFrom1904 bool
}

// Slice is Rows that are all in memory.
type Slice []Row

// Next takes off the first row.
func (s *Slice) Next() (Row, bool) {
	if len(*s) == 0 {
		return Row{}, false
	}
	row := (*s)[0]
	*s = (*s)[1:]
	return row, true
}

// window lets a reader look ahead without holding all rows.
type window struct {
	rows   Rows
	buffer Slice
}

// ahead returns up to count of the coming rows, and fewer if they are very wide.
func (w *window) ahead(count int) []Row {
	const maxCells = 1 << 18
	for cells := 0; len(w.buffer) < count && cells < maxCells; {
		row, ok := w.rows.Next()
		if !ok {
			break
		}
		w.buffer, cells = append(w.buffer, row), cells+len(row.Cells)
	}
	return w.buffer[:min(count, len(w.buffer))]
}

func (w *window) next() (Row, bool) {
	if row, ok := w.buffer.Next(); ok {
		return row, true
	}
	return w.rows.Next()
}

func (r Row) cell(column int) string { return at(r.Cells, column) }

// at returns the zero value for an index that is out of range.
func at[T any](items []T, index int) (item T) {
	if index >= 0 && index < len(items) {
		item = items[index]
	}
	return item
}

// filled counts the cells that are not empty.
func (r Row) filled() (filled int) {
	for _, cell := range r.Cells {
		filled += count(cell != "")
	}
	return filled
}

// asLine returns the row as a line of a list.
func (r Row) asLine() string {
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(r.Cells, "\t"), "\n", "\t"))
}

// valuesIn returns the values in the start of a cell, wherever they stand in its text.
func valuesIn(cell string) []scan.Candidate {
	const shortest, longest = 4, 2000
	if len(cell) < shortest {
		return nil
	}
	line, _, _ := strings.Cut(cell[:min(len(cell), longest)], "\n")
	return scan.Line(nil, line, false)
}

// leadingValue returns the value that a cell is about, if that is a key, a near miss or a block of addresses.
func leadingValue(cell string) (record.Value, bool) {
	found := valuesIn(cell)
	i := slices.IndexFunc(found, func(v scan.Candidate) bool {
		isMiss := v.Facts.Has(record.NearMiss) && (len(cell) > 30 || strings.Count(cell, ".") == 3 || strings.Contains(cell, "\ufffd"))
		return !v.Facts.Has(record.InSentence|record.FileLike|record.Odd) && (v.IsKey() || isMiss || v.Facts.Has(record.Block))
	})
	return at(found, i).Value, i >= 0
}

func holdsValue(cell string) bool {
	_, ok := leadingValue(cell)
	return ok
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
