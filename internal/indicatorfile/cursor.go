package indicatorfile

import (
	"encoding/csv"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
)

// separators are the characters that may divide cells.
const separators = ",;\t|"

// cursor is the start of a line in text with LF line ends.
type cursor struct {
	rest   string
	number int
}

func (c cursor) done() bool { return c.rest == "" }

func (c cursor) line() string {
	line, _, _ := strings.Cut(c.rest, "\n")
	return line
}

func (c cursor) next() cursor {
	_, rest, _ := strings.Cut(c.rest, "\n")
	return cursor{rest: rest, number: c.number + 1}
}

// skipToRow passes blank lines and comments.
func (c cursor) skipToRow() cursor {
	for !c.done() && (isBlank(c.line()) || isComment(c.line())) {
		c = c.next()
	}
	return c
}

// cells reads the CSV record that starts here, which may span lines, and returns the cursor after it.
// If its quotes break the rules, the line is cut at every separator and sound is false.
func (c cursor) cells(separator rune) (cells []string, after cursor, sound bool) {
	line := c.line()
	if sound = !strings.Contains(line, `"`); !sound {
		reader := csv.NewReader(strings.NewReader(c.rest))
		reader.Comma = separator
		reader.TrimLeadingSpace = separator != '\t' // which would trim empty cells away
		if cells, err := reader.Read(); err == nil {
			record := c.rest[:reader.InputOffset()]
			return cells, cursor{rest: c.rest[len(record):], number: c.number + max(strings.Count(record, "\n"), 1)}, true
		}
	}
	cells = strings.Split(line, string(separator))
	for i, cell := range cells {
		cells[i], _ = unquote(strings.TrimSpace(cell))
	}
	return cells, c.next(), sound
}

func unquote(text string) (inner string, quoted bool) {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text, false
	}
	inner = text[1 : len(text)-1]
	if strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`) {
		return text, false
	}
	return strings.ReplaceAll(inner, `""`, `"`), true
}

// isBlank is also true of a spreadsheet's empty row, which keeps its separators, but not of a line that opens a quoted cell.
func isBlank(line string) bool {
	return strings.Trim(indicator.Trim(line), separators+"\" \u00a0\x1a") == "" && strings.Count(line, `"`)%2 == 0
}

// isComment is also true of a comment that a spreadsheet has put in quotes.
func isComment(line string) bool {
	line = indicator.Trim(line)
	if strings.HasPrefix(line, `"#`) {
		_, quoted := unquote(strings.TrimRight(line, separators))
		return quoted
	}
	return strings.HasPrefix(line, "#")
}

// cutComment removes a trailing comment. A # that is joined to a URL, after a slash or a question mark, is its fragment.
func cutComment(text string) (value string, found bool) {
	inURL, afterSpace := false, false
	for i, r := range text {
		if r == '#' && (afterSpace || !inURL) {
			return indicator.Trim(text[:i]), true
		}
		inURL = inURL || r == '/' || r == '?'
		afterSpace = unicode.IsSpace(r)
	}
	return indicator.Trim(text), false
}
