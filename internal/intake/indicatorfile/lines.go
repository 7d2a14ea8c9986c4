package indicatorfile

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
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

// readLines reads a table with separators, or else a list.
func readLines(f file) (finding.Document, error) {
	start := cursor{rest: textcode.UnixLines(string(f.text)), number: 1}
	if separatorHint.MatchString(start.line()) {
		start = start.next()
	}
	r := f.newReader("list")
	r.Document.TLP = markingOfLines(start.rest)
	r.Document.Values = make([]finding.Value, 0, min(strings.Count(start.rest, "\n")+1, len(start.rest)/len("192.0.2.1\n")))

	separator, err := findSeparator(start, f.Columns)
	if err != nil {
		return finding.Document{}, err
	}
	if separator == 0 {
		l := list{Reader: r}
		if err := l.read(start); err != nil {
			return finding.Document{}, err
		}
		return finish(r, l.firstLine)
	}
	if r.Document.Format = "csv"; separator == '\t' {
		r.Document.Format = "tsv"
	}
	r.Heading.NotFile = isOfFingerprints(start)
	if err := r.Read(newDelimited(start, separator)); err != nil {
		return finding.Document{}, err
	}
	return finish(r, start.number)
}

// isOfFingerprints reports whether the comments above a table call it one of certificates or the like.
func isOfFingerprints(at cursor) bool {
	for ; !at.done() && isIgnored(at.line()); at = at.next() {
		if title := at.line(); !strings.ContainsAny(title, ":"+separators) && phrase.SaysNotFile(title) {
			return true
		}
	}
	return false
}

// markingOfLines returns the highest marking in text. Each line is taken alone, so that a column named TLP does not label the next row.
func markingOfLines(text string) (highest tlp.Level) {
	if !tlp.MayHold(text) {
		return tlp.Unmarked
	}
	for at := (cursor{rest: text}); !at.done(); at = at.next() {
		line := at.line()
		if !tlp.MayHold(line) {
			continue
		}
		highest = max(highest, phrase.Marking(indicator.Trim(line)))
		below := strings.TrimLeft(at.next().rest[:min(len(at.next().rest), 80)], "#;!/*> \t\n")
		if wrappedLabel.MatchString(line) {
			highest = max(highest, tlp.Scan("TLP "+below))
		}
	}
	return highest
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
