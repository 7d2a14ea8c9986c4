package text

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/format/table"
)

// delimited is the rows of CSV, with any separator.
type delimited struct {
	at        cursor
	separator byte
	buffer    *bufio.Reader
	// aligned says that a run of tabs parts two cells, and holds no empty ones.
	aligned bool
}

func newDelimited(at cursor, separator byte) *delimited {
	return &delimited{at: at, separator: separator, buffer: bufio.NewReader(nil), aligned: separator == '\t' && isAlignedWithTabs(at)}
}

var tabRun = regexp.MustCompile(`\t+`)

// isAlignedWithTabs tells a table that was typed to look straight: its lines have unequal numbers of tabs, in equally many runs.
// Every line counts, a commented header too, since one with fewer runs shows that a run can hold an empty cell.
func isAlignedWithTabs(at cursor) bool {
	if !strings.Contains(at.rest, "\t\t") {
		return false
	}
	tabs, runs := map[int]bool{}, map[int]bool{}
	for ; !at.done() && len(runs) < 2; at = at.next() {
		if line := strings.TrimRight(at.line(), "\t "); strings.Contains(line, "\t") {
			tabs[strings.Count(at.line(), "\t")], runs[len(tabRun.FindAllStringIndex(line, -1))] = true, true
		}
	}
	return len(tabs) > 1 && len(runs) == 1
}

// Next passes blank lines.
func (d *delimited) Next() (table.Row, bool) { return d.read(true) }

// read with whole false is for telling the separator: it passes the comments that are no rows.
func (d *delimited) read(whole bool) (table.Row, bool) {
	for !d.at.done() {
		line, next := d.at.cut()
		switch {
		case isBlank(line), strings.HasPrefix(line, "```"): // A table may be pasted with its code fence.
			d.at = next
		case isComment(line):
			row := d.commentedRow(line)
			if d.at = next; len(row.Cells) > 1 || whole {
				return row, true
			}
		default:
			var row table.Row
			row, d.at = d.record(d.at)
			return row, true
		}
	}
	return table.Row{}, false
}

func (d *delimited) commentedRow(line string) table.Row {
	text := strings.TrimPrefix(strings.TrimLeft(indicator.Trim(line), "# "), "fields\t") // as Zeek starts its header
	row, _ := d.record(cursor{rest: text, number: d.at.number})
	row.Comment, row.Text = true, line
	return row
}

// record reads the record that starts at a cursor, which may span lines, and returns the cursor after it.
func (d *delimited) record(at cursor) (table.Row, cursor) {
	line, next := at.cut()
	row := table.Row{Line: at.number, Text: line}
	if d.aligned {
		row.Cells = tabRun.Split(line, -1)
	} else if strings.Contains(line, `"`) {
		if cells, size := d.quotedCells(at.rest, false); cells != nil {
			row.Cells, row.Text = cells, strings.TrimSuffix(at.rest[:size], "\n")
			next = cursor{rest: at.rest[size:], number: at.number + 1 + strings.Count(row.Text, "\n")}
		} else {
			row.BadQuotes = true
		}
	}
	if row.Cells == nil {
		row.Cells = strings.Split(line, string(d.separator))
	}
	for i, cell := range row.Cells {
		if row.Cells[i] = indicator.Trim(cell); row.BadQuotes || d.aligned {
			row.Cells[i], _ = unquote(row.Cells[i])
		}
	}
	return row, next
}

// quotedCells returns nil if the quotes of the first record break the rules.
func (d *delimited) quotedCells(text string, lazy bool) (cells []string, size int) {
	d.buffer.Reset(strings.NewReader(text))
	reader := csv.NewReader(d.buffer)
	reader.Comma, reader.LazyQuotes = rune(d.separator), lazy
	reader.TrimLeadingSpace = d.separator != '\t' // which would trim empty cells away
	cells, err := reader.Read()
	switch {
	case errors.Is(err, csv.ErrBareQuote) && !lazy: // as in 5" disk
		line, _, _ := strings.Cut(text, "\n")
		cells, _ = d.quotedCells(line, true)
		return cells, min(len(line)+1, len(text))
	case err != nil:
		return nil, 0
	}
	return cells, int(reader.InputOffset())
}
