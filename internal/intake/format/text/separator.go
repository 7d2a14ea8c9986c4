package text

import (
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/format/table"
)

const (
	// separators are the characters that may divide cells.
	separators = ",;\t|"
	// sampleSize is how much text tells whether it is a table.
	sampleSize = 256 << 10
)

// plainCells matches the cells after a URL that can hardly be part of it: words and dates.
var plainCells = regexp.MustCompile(`^([,;|]([a-zA-Z][\w-]+|\d{4}-\d\d-\d\d[\w:.+-]*|[a-z]+://.*)?)+$`)

// findSeparator returns the separator with which the text is most surely a table, or zero for a list.
func findSeparator(start cursor, wanted []string) (separator byte, err error) {
	start = start.lastOfComments()
	start.rest = start.rest[:min(len(start.rest), sampleSize)]
	if strings.Contains(start.rest, "|") && (markdownRule.MatchString(start.rest) || asciidocFence.MatchString(start.rest)) {
		return 0, nil
	}
	var best table.Fit
	for _, each := range []byte(separators) {
		if strings.IndexByte(start.rest, each) < 0 || each == ';' && strings.HasPrefix(start.rest, "; ") {
			continue
		}
		rows := newDelimited(start, each)
		if fit := table.Measure(sampled{rows}, wanted); fit > best && (fit.HasHeader() || !hasListSigns(start.rest, each)) {
			best, separator = fit, each
		}
	}
	if separator != 0 && !best.HasHeader() {
		return separator, checkBareURLs(start, separator)
	}
	return separator, nil
}

type sampled struct{ *delimited }

func (s sampled) Next() (table.Row, bool) { return s.read(false) }

// hasListSigns reports whether a separator in text with no header is rather part of a comment, a filter rule or a hosts line.
func hasListSigns(text string, separator byte) bool {
	text = "\n" + text
	for _, sign := range map[byte][]string{
		';': {" ;", "\n;"}, '|': {"\n||", "\n@@"}, ',': {"\n!", "\n;", "\n||"},
		'\t': {"\n0.0.0.0\t", "\n127.0.0.1\t", "\n;", "\t# ", "\t; ", "\tCNAME\t"},
	}[separator] {
		if strings.Contains(text, sign) {
			return true
		}
	}
	return separator != '\t' && strings.Contains(text, " # ")
}

// checkBareURLs refuses lines that could all be whole URLs as well as rows of cells, such as "http://example.com/a?b=1,2".
func checkBareURLs(at cursor, separator byte) error {
	first := 0
	for ; !at.done(); at = at.next() {
		line := indicator.Trim(at.line())
		if isIgnored(line) {
			continue
		}
		if _, err := indicator.InferKey(line); err != nil {
			return nil //nolint:nilerr // This line is no URL, so the separator divides cells.
		}
		if cut := strings.IndexByte(line, separator); first == 0 && cut >= 0 && !plainCells.MatchString(line[cut:]) {
			first = at.number
		}
	}
	if first == 0 {
		return nil
	}
	return fmt.Errorf("line %d: this and every other line could be one URL or a row of cells; "+
		"put each URL in double quotes, or add a header such as value%cnote", first, separator)
}
