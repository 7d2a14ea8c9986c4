package table

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

const (
	// maxTitleRows is how many rows may stand above the header.
	maxTitleRows = 100
	// sampleRows is how many rows below the header tell what its columns hold.
	sampleRows = 300
	// maxColumns is how many columns a header may name.
	maxColumns = 1000
	// maxNameSize is the longest name of a column that the reader knows.
	maxNameSize = 60
)

var (
	valueNames = []string{"value", "values", "indicator", "indicators", "ioc", "iocs", "indicatorvalue", "iocvalue", "observablevalue"}
	// Beside one of the first, a plain "type" is the type of something else.
	typeNames = []string{"indicatortype", "ioctype", "entitytype", "observabletype", "attributetype", "valuetype", "datatype", "type"}
)

// Fit says how surely some rows are a table. A greater one is surer, and zero says that they are none.
type Fit int

// What makes a table, in rising order. The number of columns is added, to choose among separators.
const (
	regularRows Fit = (iota + 1) << 20
	unknownHeader
	emptyTable
	knownHeader
)

// Measure tells how surely rows are a table. wanted are the names of the columns that the user asked for.
func Measure(rows Rows, wanted []string) Fit {
	_, fit := findHeader((&window{rows: rows}).ahead(maxTitleRows+sampleRows/4), simplifyAll(wanted))
	return fit
}

// HasHeader reports whether the table has a header row.
func (f Fit) HasHeader() bool { return f >= unknownHeader }

// NamesValueColumn reports whether one of the cells has a usual name of a value column.
func NamesValueColumn(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(valueNames, simpleName(cell)) })
}

// simpleName is empty for a cell that is no name. Simplifying must not make one of a value, as of "io.c", or of several cells.
func simpleName(cell string) string {
	cell, _, _ = strings.Cut(strings.TrimLeft(cell, "#"), " #")
	if len(cell) > maxNameSize || strings.ContainsAny(cell, ",;\t|.") {
		return ""
	}
	return vocabulary.Simplify(cell)
}

func simplifyAll(names []string) []string {
	simple := make([]string, len(names))
	for i, name := range names {
		simple[i] = vocabulary.Simplify(name)
	}
	return simple
}

// knownNames counts the cells that name a column of values or of types. It is zero for a row that holds a value.
func knownNames(row Row, wanted []string) (count int) {
	for _, cell := range row.Cells[:min(len(row.Cells), maxColumns)] {
		name := simpleName(cell)
		switch {
		case len(wanted) > 0 && cell != "" && slices.Contains(wanted, vocabulary.Simplify(cell)):
			count += len(row.Cells)
		case name == "pattern", slices.Contains(valueNames, name), slices.Contains(typeNames, name),
			name != "" && vocabulary.Read(cell).IsType():
			count++
		}
	}
	if count > 0 && slices.ContainsFunc(row.Cells, isUnmistakable) {
		return 0
	}
	return count
}

// isUnmistakable reports whether a cell is a value that no column would be named like, as one may be like the domain event.id.
func isUnmistakable(cell string) bool {
	value, ok := leadingValue(cell)
	return ok && (scan.IsDeliberate(value) || value.Key.Type != indicator.URL || strings.Contains(value.Key.Value, "/"))
}

// findHeader returns the index of the header among the first rows, or -1 if there is none.
func findHeader(rows []Row, wanted []string) (index int, fit Fit) {
	index = -1
	var bestNames, bestFilled int
	for i, row := range rows[:min(len(rows), maxTitleRows+1)] {
		if index >= 0 && !row.Comment && hasValueUnderName(rows[index], row) {
			break
		}
		names := knownNames(row, wanted)
		if (names > bestNames || names > 0 && names == bestNames && row.filled() > bestFilled) && isHeaderOf(row, rows[i+1:]) {
			index, bestNames, bestFilled = i, names, row.filled()
		}
	}
	if index >= 0 {
		header := rows[index]
		if slices.ContainsFunc(rows[index+1:], func(row Row) bool { return len(row.Cells) > 1 && hasValueUnderName(header, row) }) {
			return index, knownHeader + Fit(len(header.Cells))
		}
		return index, emptyTable + Fit(len(header.Cells))
	}

	first := slices.IndexFunc(rows, func(row Row) bool { return !row.Comment && slices.ContainsFunc(row.Cells, holdsValue) })
	if first < 0 {
		return -1, 0
	}
	width, regular := usualWidth(rows[first:])
	switch {
	case !regular:
		return -1, 0
	case first > 0 && len(rows[first-1].Cells) == width && rows[first-1].filled() > max(1, width/2) &&
		isHeaderOf(rows[first-1], rows[first:]):
		return first - 1, unknownHeader + Fit(width)
	case len(rows)-first > 1:
		return -1, regularRows + Fit(width)
	}
	return -1, 0
}

// isHeaderOf reports whether the rows below fit a row with the names of a header. A heading in a list may have such names too.
func isHeaderOf(header Row, below []Row) bool {
	if header.filled() < 2 {
		return len(header.Cells) > 1 && NamesValueColumn(header.Cells)
	}
	below = below[:min(len(below), sampleRows/10)]
	if len(below) == 0 {
		return !header.Comment && !slices.ContainsFunc(header.Cells, holdsValue)
	}
	// An editor may have trimmed the empty cells off the first row.
	isAsWide := func(row Row) bool { return len(row.Cells) == len(header.Cells) }
	isTrimmed := strings.Contains(below[0].Text, "\t") && len(below[0].Cells) < len(header.Cells) && slices.ContainsFunc(below, isAsWide)
	if header.Comment && (!isAsWide(below[0]) && !isTrimmed || knownNames(below[0], nil) > 1) {
		return false
	}
	if slices.ContainsFunc(header.Cells, holdsValue) { // Either event.id is a column, or "url,example.com" is a row.
		return slices.ContainsFunc(below[:1], func(row Row) bool { return hasValueUnderName(header, row) })
	}
	wide := 0
	for _, row := range below {
		if len(row.Cells) > 1 {
			wide++
		}
	}
	return wide*2 > len(below) || NamesValueColumn(header.Cells) && !strings.Contains(header.Text, ", ")
}

// hasValueUnderName reports whether row has a value under a cell of header that is no value itself.
func hasValueUnderName(header, row Row) bool {
	for i, cell := range row.Cells[:min(len(row.Cells), len(header.Cells))] {
		if header.Cells[i] != "" && holdsValue(cell) && !holdsValue(header.Cells[i]) {
			return true
		}
	}
	return false
}

// usualWidth returns the most common number of cells, and whether nearly all rows have it.
func usualWidth(rows []Row) (width int, regular bool) {
	counts, total := map[int]int{}, 0
	for _, row := range rows {
		if row.Comment {
			continue
		}
		total++
		if counts[len(row.Cells)]++; counts[len(row.Cells)] > counts[width] {
			width = len(row.Cells)
		}
	}
	return width, width > 1 && width <= maxColumns && counts[width]*10 >= total*8
}

// isNextHeader reports whether a row is the header of another table, as when several exports are joined.
func isNextHeader(row, below Row) bool {
	if row.Comment || row.filled() < 2 || knownNames(row, nil) == 0 || slices.ContainsFunc(row.Cells, holdsValue) {
		return false
	}
	// A row such as "domain,unknown" has a known name too, but no value stands below that name.
	for i, name := range row.Cells {
		if (NamesValueColumn(row.Cells[i:i+1]) || vocabulary.Read(name).IsType()) && holdsValue(below.cell(i)) {
			return true
		}
	}
	return knownNames(row, nil) > 1 && NamesValueColumn(row.Cells) && hasValueUnderName(row, below)
}
