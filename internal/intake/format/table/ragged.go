package table

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/scan"
)

// realign deals with a row of text that has more or fewer cells than its header. Such a row may have its values in the wrong
// columns (shifted), or one cut short. flaw says why it cannot be read at all.
func (l *layout) realign(row Row) (aligned Row, shifted bool, flaw string) {
	width := len(l.columns)
	if row.Text == "" || len(row.Cells) == width || len(l.read) == 0 {
		return row, false, ""
	}
	value := l.read[0].index
	switch extra := row.Cells[min(width, len(row.Cells)):]; {
	case row.BadQuotes:
		return row, false, `has a double quote out of place; quote the whole cell and write a quote inside it as ""`
	case len(row.Cells) == 1 && strings.ContainsAny(row.Text, ",;\t|") && holdsValue(row.Text):
		return row, false, "looks like several cells; divide cells as the header does, or percent-encode the separator"
	case len(row.Cells) < width && len(l.read) == 1 && slices.ContainsFunc(row.Cells[:min(value, len(row.Cells))], holdsValue):
		return row, false, "has fewer cells than the header, and a value left of the value column; add the missing cells"
	case strings.Join(extra, "") == "", strings.Contains(row.Cells[width-1], " #") && !strings.Contains(row.cell(value), "/"):
		return row, false, ""
	case len(l.read) > 1:
		return row, true, ""
	case value == width-1 && !slices.ContainsFunc(row.Cells[value:], func(cell string) bool { return cell != "" && !holdsValue(cell) }):
		row.Cells = append(slices.Clone(row.Cells[:value]), strings.Join(row.Cells[value:], "\n")) // several values with no quotes
		return row, false, ""
	case l.overflowsOnlyRemark(row):
		return row, false, ""
	}
	return row, false, fmt.Sprintf("has %d cells where the header has %d; put a cell that holds the separator in double quotes",
		len(row.Cells), width)
}

// overflowsOnlyRemark reports whether the extra cells of a row are only the rest of a remark after its value.
func (l *layout) overflowsOnlyRemark(row Row) bool {
	index := l.read[0].index
	cell := row.cell(index)
	// The next cell could be the rest of a URL, unless it is words or the commas of a sentence explain the extra cells.
	isExplained := strings.Count(row.Text, ", ") == len(row.Cells)-len(l.columns) && index < len(l.columns)-1
	if next := row.cell(index + 1); strings.Contains(cell, "/") && next != "" && !strings.Contains(next, " ") && !isExplained {
		return false
	}
	value, ok := leadingValue(cell)
	return index == 0 || index == 1 && l.kind != nil && l.kind.index == 0 || ok && scan.IsDeliberate(value)
}

// showQuotedRows reports the rows that two stray quotes, such as ditto marks, have made part of one cell.
func (r *Reader) showQuotedRows(l *layout, row Row) {
	_, rest, spans := strings.Cut(row.Text, "\n")
	if !spans || len(l.read) == 0 || len(row.Cells) < 2 {
		return
	}
	separator := row.Text[max(strings.IndexAny(row.Text, ",;\t|"), 0):][:1]
	for i, line := range strings.Split(rest, "\n") {
		if cells := strings.Split(line, separator); len(cells) == len(l.columns) {
			r.addAside(row.Line+1+i, cells[l.read[0].index], &rowContext{})
		}
	}
}
