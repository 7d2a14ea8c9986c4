package text

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/format/table"
)

var (
	// asciidocFence matches the line above and below a table.
	asciidocFence = regexp.MustCompile(`(?m)^\|={3,}[ \t]*$`)
	// cellStart matches a bar, with the span and the style that may stand before it, as in 2+| and a|.
	cellStart = regexp.MustCompile(`(^|\s)([\d.]+[+*])?[<^>.]*[adehlms]?\||\|`)
)

func isAsciidocFence(line string) bool {
	return strings.HasPrefix(line, "|===") && asciidocFence.MatchString(line)
}

// asciidocRows is the rows below a table's opening fence. A row is on one line, or has a line for each cell.
type asciidocRows struct {
	at cursor
	// width is the number of cells in the first row.
	width int
	ended bool
}

func (a *asciidocRows) Next() (row table.Row, ok bool) {
	var cells [][]string // the lines of each
	for ; !a.ended && !a.at.done(); a.at = a.at.next() {
		line := indicator.Trim(a.at.line())
		if a.ended = isAsciidocFence(line); a.ended || strings.HasPrefix(line, "//") {
			continue
		}
		parts := cellStart.Split(line, -1)
		if cells != nil && parts[0] == "" && a.isComplete(row.Lines, len(parts)-1) {
			break
		}
		if parts[0] != "" && cells != nil {
			cells[len(cells)-1] = append(cells[len(cells)-1], plainCell(parts[0]))
		} else if parts[0] != "" {
			parts = append([]string{""}, parts...) // text with no bar before it
		}
		for _, cell := range parts[1:] {
			cells, row.Lines = append(cells, []string{plainCell(cell)}), append(row.Lines, a.at.number)
		}
	}
	if cells == nil {
		return row, false
	}
	for _, lines := range cells {
		row.Cells = append(row.Cells, strings.TrimSpace(strings.Join(lines, "\n")))
	}
	if a.width == 0 {
		a.width = len(row.Cells)
	}
	row.Line, row.Loose = row.Lines[0], len(row.Cells) != a.width
	return row, true
}

// isComplete reports whether a row whose cells start on these lines ends before a line with more cells. An empty line has none.
func (a *asciidocRows) isComplete(lines []int, more int) bool {
	if a.width == 0 {
		return more != 1 || len(lines) > 1 && lines[0] == lines[1]
	}
	return more == 0 || len(lines)+more > a.width
}
