package text

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/format/table"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
)

// shortestHash is the length of an MD5 hash.
const shortestHash = 32

var (
	remarkStart  = regexp.MustCompile(`\s(;\s|//\s|!\s|<!--)`)
	checksumLine = regexp.MustCompile(`^\\?([\da-fA-F]{32,}) [ *](\S.*)|^(?:MD5|SHA[\d-]+) ?\((.+)\) ?= ([\da-fA-F]{32,})$`)
	yaraRule     = regexp.MustCompile(`^((private|global) )*rule \w+\s*(:[\w ]+)?\{?$`)
	ruleEnd      = regexp.MustCompile(`^\s*(condition:.*)?\}\s*$`)
	commentEnd   = regexp.MustCompile(`\*/|-->`)
)

// list reads one entry a line, among headings, comments and the lines of a few tools' formats.
type list struct {
	*table.Reader
	// entries counts the lines that are no comments, and checksums those of them that sha256sum could have written.
	entries, checksums int
}

func (l *list) read(at cursor) (err error) {
	for !at.done() && err == nil && !l.IsOverweight() {
		line, next := at.cut()
		if l.PlainAddress(at.number, line) {
			l.entries, at = l.entries+1, next
			continue
		}
		l.TLP = max(l.TLP, markingAt(at))
		switch {
		case startsMarkdownTable(at):
			rows := &markdownRows{at: at}
			l.Format, err = "markdown", l.Read(rows, table.Sheet{})
			next = rows.at
		case isAsciidocFence(line):
			rows := &asciidocRows{at: next}
			l.Format, err = "asciidoc", l.Read(rows, table.Sheet{})
			next = rows.at
		case strings.Contains(line, "rule ") && yaraRule.MatchString(strings.TrimSpace(line)):
			next = l.readBlock(at, ruleEnd)
		case line == "/*" || line == "<!--":
			next = l.readBlock(at, commentEnd)
		default:
			l.readLine(at.number, line)
		}
		at = next
	}
	if l.checksums > 0 && l.checksums == l.entries {
		l.Format = "checksums"
	}
	return err
}

func (l *list) readLine(number int, written string) {
	line := indicator.Trim(written)
	switch {
	case isBlank(line):
		l.Line(number, "", "")
		return
	case l.readAdblock(number, line):
		return
	case isComment(line) || isListComment(line):
		l.Comment(line)
		return
	}
	line, comment := cutRemark(line)
	l.entries++
	if l.readFilter(number, line, comment) || l.readChecksum(number, line, comment) {
		return
	}
	// A spreadsheet saves a list with its empty cells, and with quotes around a value that holds a separator.
	bare, quoted := unquote(strings.Trim(line, separators+" "))
	if quoted && strings.ContainsAny(bare, separators) {
		if key, err := indicator.InferKey(bare); err == nil {
			l.Add(number, scan.Candidate{Value: record.Value{Key: key}}, l.Context())
			return
		}
	}
	isColumnName := len(bare) < shortestHash && !strings.Contains(bare, ".") && table.NamesValueColumn([]string{bare})
	// One name or CVE id above a line such as "Indicators" is the list's title.
	if isColumnName && len(l.Records) == 1 && (l.Records[0].Kind() == "cve" || l.Records[0].Kind() == "domain") {
		l.Records[0].Facts |= record.InTitle
	}
	if l.HasContent = l.HasContent || !isColumnName; bare == line && comment == "" {
		bare = written // Its indent may show that it goes on with a mail header.
	}
	l.Line(number, bare, comment)
}

// isListComment is false for a spreadsheet's row with empty cells on both sides of its value.
func isListComment(line string) bool {
	isRow := strings.HasSuffix(line, ";") && !strings.HasPrefix(line, "; ")
	return line[0] == '!' || line[0] == ';' && !isRow || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<!--")
}

func cutRemark(line string) (before, comment string) {
	line, comment = scan.CutComment(line)
	if strings.ContainsAny(line, " \t") && (strings.ContainsAny(line, ";!<") || strings.Contains(line, "// ")) {
		if at := remarkStart.FindStringIndex(line); at != nil {
			return strings.TrimSpace(line[:at[0]]), strings.Trim(line[at[1]:]+" "+comment, " ->")
		}
	}
	return line, comment
}

// readChecksum reads a line of sha256sum or its BSD twin, in which all beside the hash is a file's name, however it looks.
func (l *list) readChecksum(number int, line, comment string) bool {
	if strings.IndexByte(line, ' ') < shortestHash && !strings.Contains(line, "= ") {
		return false
	}
	match := checksumLine.FindStringSubmatch(line)
	// Columns that are aligned with two spaces look the same, but hold another indicator.
	if match == nil || slices.ContainsFunc(scan.Line(nil, match[2], false), func(v scan.Candidate) bool {
		isPath := strings.Contains(match[2], "/")
		return scan.IsDeliberate(v.Value) && !isPath || v.Key.Type == indicator.IP || strings.Contains(v.Key.Value, "://")
	}) {
		return false
	}
	l.checksums, l.HasContent = l.checksums+1, true
	l.Line(number, match[1]+match[4], strings.Trim(match[2]+match[3]+"; "+comment, "; "))
	return true
}

// readBlock reads a comment of several lines, or a YARA rule, whose strings are often harmless names. It returns the cursor after it.
func (l *list) readBlock(at cursor, end *regexp.Regexp) cursor {
	for l.HasContent = true; !at.done(); at = at.next() {
		l.TLP = max(l.TLP, markingAt(at))
		for _, each := range scan.Line(nil, indicator.Trim(at.line()), false) {
			if each.Facts |= record.Aside | record.InSentence; each.IsKey() {
				l.Add(at.number, each, record.Context{})
			}
		}
		if end.MatchString(at.line()) {
			return at.next()
		}
	}
	return at
}
