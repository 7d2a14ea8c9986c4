package table

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
)

// realign deals with a row of text that has more or fewer cells than its header. Such a row may have its values in the wrong
// columns (doubt), or one cut short. flaw says why it cannot be read at all.
func (l *layout) realign(row Row) (aligned Row, doubt bool, flaw string) {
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
	return index == 0 || index == 1 && l.kind != nil && l.kind.index == 0 || ok && value.Firm
}

// checkComment shows a row that may be a comment by accident, its first cell being a remark such as "#1234".
func (r *Reader) checkComment(l *layout, row Row) {
	if len(l.read) == 0 || l.reads(0) || l.kind != nil && l.kind.index == 0 || strings.HasPrefix(row.Text, "# ") {
		return
	}
	r.addDoubted(row.Line, row.cell(l.read[0].index))
}

// addDoubted shows the key in a cell that is not read, if it has one.
func (r *Reader) addDoubted(line int, cell string) {
	if value, ok := leadingValue(cell); ok && value.IsKey() {
		value.Context |= finding.Doubtful
		r.Add(line, value)
	}
}

// checkShiftedCells shows the values of a row that does not fit its header, and has none where the header says.
func (r *Reader) checkShiftedCells(l *layout, row Row) {
	isInPlace := func(c *column) bool { return holdsValue(row.cell(c.index)) }
	if row.Text == "" || len(row.Cells) == len(l.columns) || len(l.read) == 0 || slices.ContainsFunc(l.read, isInPlace) {
		return
	}
	for _, cell := range row.Cells {
		r.addDoubted(row.Line, cell)
	}
}

// checkQuotedLines shows the rows that two stray quotes, such as ditto marks, have made part of one cell.
func (r *Reader) checkQuotedLines(l *layout, row Row) {
	_, rest, spans := strings.Cut(row.Text, "\n")
	if !spans || len(l.read) == 0 || len(row.Cells) < 2 {
		return
	}
	separator := row.Text[max(strings.IndexAny(row.Text, ",;\t|"), 0):][:1]
	for i, line := range strings.Split(rest, "\n") {
		cells := strings.Split(line, separator)
		if len(cells) != len(l.columns) {
			continue
		}
		if value, ok := leadingValue(cells[l.read[0].index]); ok && value.IsKey() {
			r.Add(row.Line+1+i, phrase.Value{Value: finding.Value{Key: value.Key, Context: finding.Doubtful}})
		}
	}
}
