// Package text reads files of lines: lists, filter rules, prose, and tables with separators or in markup.
package text

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/table"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
)

var (
	// separatorHint is the line with which a spreadsheet names its separator.
	separatorHint = regexp.MustCompile(`(?i)^"?sep=.`)
	// wrappedLabel ends a line that has its colour on the next, but not a header whose last column is TLP.
	wrappedLabel = regexp.MustCompile(`(?i)(^|[^,;|\t] |[(\[*#])(TLP|protocol)[ :=)-]*$`)
)

// cursor is the start of a line in text with LF line ends.
type cursor struct {
	rest   string
	number int
}

func (c cursor) done() bool { return c.rest == "" }

func (c cursor) line() string {
	line, _ := c.cut()
	return line
}

func (c cursor) next() cursor {
	_, next := c.cut()
	return next
}

func (c cursor) cut() (line string, next cursor) {
	line, rest, _ := strings.Cut(c.rest, "\n")
	return line, cursor{rest: rest, number: c.number + 1}
}

// lastOfComments passes the comments at a cursor, which may be many. It stops at the last, which may be a table's header.
func (c cursor) lastOfComments() cursor {
	for !c.done() && isIgnored(c.line()) && isIgnored(c.next().line()) {
		c = c.next()
	}
	return c
}

// Parse reads a table with separators, or else a list. columns are those that the user asked for.
func Parse(text []byte, columns []string) (*record.Document, error) {
	start := cursor{rest: textcode.UnixLines(string(text)), number: 1}
	if separatorHint.MatchString(start.line()) {
		start = start.next()
	}
	separator, err := findSeparator(start, columns)
	if err != nil {
		return nil, err
	}
	r := table.NewReader("list", columns)
	r.Records = make([]record.Record, 0, min(strings.Count(start.rest, "\n")+1, len(start.rest)/len("192.0.2.1\n")))
	if separator == 0 {
		err = (&list{Reader: r}).read(start)
	} else {
		if r.Format = "csv"; separator == '\t' {
			r.Format = "tsv"
		}
		for last := start.lastOfComments(); start.number < last.number; start = start.next() {
			r.TLP = max(r.TLP, markingAt(start))
			r.Comment(start.line())
		}
		err = r.Read(newDelimited(start, separator), table.Sheet{})
	}
	if err != nil {
		return nil, err
	}
	return r.Finish()
}

// markingAt returns the marking on a line, whose colour may stand on the next.
func markingAt(at cursor) tlp.Level {
	line, next := at.cut()
	if !tlp.MayHold(line) {
		return tlp.Unmarked
	}
	marking := scan.Marking(indicator.Trim(line))
	below := strings.TrimLeft(next.rest[:min(len(next.rest), 80)], "#;!/*> \t\n")
	if wrappedLabel.MatchString(line) {
		marking = max(marking, tlp.Scan("TLP "+below))
	} else if marking == tlp.Amber && strings.HasPrefix(strings.ToUpper(strings.TrimLeft(below, "+")), "STRICT") {
		marking = tlp.AmberStrict
	}
	return marking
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

func isIgnored(line string) bool { return isBlank(line) || isComment(line) }

// isBlank is also true of a spreadsheet's empty row, which keeps its separators, but not of a line that opens a quoted cell.
func isBlank(line string) bool {
	return strings.Trim(indicator.Trim(line), separators+"\" \x1a") == "" && strings.Count(line, `"`)%2 == 0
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
