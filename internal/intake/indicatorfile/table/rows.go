// Package table finds the header and the columns of indicators in rows of cells, whatever format they come from.
package table

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

// Row is one row that is not blank. Its cells are trimmed.
type Row struct {
	Line  int
	Cells []string
	// Lines gives each cell a line of its own, in a format that spreads a row over several.
	Lines []int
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

func (r Row) cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// filled counts the cells that are not empty.
func (r Row) filled() (count int) {
	for _, cell := range r.Cells {
		if cell != "" {
			count++
		}
	}
	return count
}

// asLine returns the row as a line of a list.
func (r Row) asLine() string {
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(r.Cells, "\t"), "\n", "\t"))
}

// leadingValue returns the value that a cell is about, if that is a key, a near miss or a block of addresses.
func leadingValue(cell string) (phrase.Value, bool) {
	if values := standingValues(cell); len(values) > 0 {
		return values[0], true
	}
	return phrase.Value{}, false
}

// standingValues returns all such values at the start of a cell.
func standingValues(cell string) []phrase.Value {
	if len(cell) < 4 {
		return nil
	}
	line := firstLine(cell)
	return slices.DeleteFunc(phrase.Setting{}.Read(nil, line), func(v phrase.Value) bool {
		isBlock := v.Context == finding.Unsupported && strings.Trim(v.Key.Value, "0123456789.[]") == "/"
		isMiss := v.Context == finding.Bad && (len(line) > 30 || strings.Count(line, ".") == 3)
		isSure := v.IsKey() && v.Context&finding.Doubtful == 0
		return !v.Stands || !isSure && !isMiss && !isBlock
	})
}

// keysInside returns the keys at the start of a cell, wherever they stand in its text.
func keysInside(cell string) []phrase.Value {
	return slices.DeleteFunc(phrase.Setting{}.Read(nil, firstLine(cell)), func(v phrase.Value) bool { return !v.IsKey() })
}

func firstLine(cell string) string {
	const longest = 2000
	line, _, _ := strings.Cut(cell[:min(len(cell), longest)], "\n")
	return line
}

func holdsValue(cell string) bool {
	_, ok := leadingValue(cell)
	return ok
}
