package text

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/format/table"
)

var (
	// markdownRule matches the line below a table's header.
	markdownRule = regexp.MustCompile(`(?m)^[ \t]*(\|[ \t]*:?-+:?[ \t]*)+\|?[ \t]*$|^[ \t]*:?-+:?[ \t]*(\|[ \t]*:?-+:?[ \t]*)+\|?[ \t]*$`)
	lineBreak    = regexp.MustCompile(`(?i)<br\s*/?>`)
	escapes      = strings.NewReplacer(`\[`, "[", `\]`, "]", `\_`, "_", `\*`, "*", "&amp;", "&", "[]()", "", "\x00", "|")
)

func startsMarkdownTable(at cursor) bool {
	line, next := at.cut()
	return strings.Contains(line, "|") && markdownRule.MatchString(next.line())
}

type markdownRows struct{ at cursor }

func (m *markdownRows) Next() (table.Row, bool) {
	for strings.Contains(m.at.line(), "|") {
		line, number := indicator.Trim(m.at.line()), m.at.number
		if m.at = m.at.next(); isBlank(line) || strings.Trim(line, "|-: \t") == "" {
			continue
		}
		// The text has no NUL, so one can stand for an escaped bar.
		line = strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(line, `\|`, "\x00"), "|"), "|")
		cells := strings.Split(line, "|")
		for i, cell := range cells {
			cells[i] = plainCell(cell)
		}
		return table.Row{Line: number, Cells: cells}, true
	}
	return table.Row{}, false
}

// plainCell takes the markup off a cell of Markdown or AsciiDoc. An empty link, [](), only keeps a name from becoming a link.
func plainCell(cell string) string {
	if strings.ContainsAny(cell, "<\\&(\x00") {
		cell = escapes.Replace(lineBreak.ReplaceAllString(cell, "\n"))
	}
	cell = strings.TrimSpace(cell)
	for _, mark := range []string{"**", "`", "++"} {
		if strings.Count(cell, mark) == 2 && strings.HasPrefix(cell, mark) && strings.HasSuffix(cell, mark) && len(cell) > 2*len(mark) {
			cell = cell[len(mark) : len(cell)-len(mark)]
		}
	}
	return cell
}
