package indicatorfile

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
	"terraform-provider-threatintel/internal/intake/indicatorfile/table"
)

// shortestHash is the length of an MD5 hash.
const shortestHash = 32

var (
	// A comment says nothing about the lines below it, unless it is plainly the heading of a section.
	sectionHeading = regexp.MustCompile(`(?i)^##+ +\S|^# +(references|further reading|see also):?$`)
	remarkStart    = regexp.MustCompile(`\s(;\s|//\s|!\s|<!--)`)
	checksumLine   = regexp.MustCompile(`^\\?([\da-fA-F]{32,})( [ *])\S|^(?:MD5|SHA[\d-]+) ?\(.+\) ?= ([\da-fA-F]{32,})$`)
	yaraRule       = regexp.MustCompile(`^((private|global) )*rule \w+\s*(:[\w ]+)?\{?$`)
)

// list reads one entry a line, among headings, comments and the lines of a few tools' formats.
type list struct {
	*table.Reader
	// firstLine is the first that is no comment, or zero.
	firstLine int
	// entries counts the lines that are no comments, and checksums those of them that sha256sum could have written.
	entries, checksums int
}

func (l *list) read(at cursor) error {
	for !at.done() {
		line, next := at.cut()
		var err error
		switch {
		case l.PlainAddress(at.number, line):
			l.entries++
		case startsMarkdownTable(at):
			l.Document.Format = "markdown"
			next, err = l.readTable(&markdownRows{at: at})
		case isAsciidocFence(line):
			l.Document.Format = "asciidoc"
			next, err = l.readTable(&asciidocRows{at: next})
		case strings.Contains(line, "rule ") && yaraRule.MatchString(strings.TrimSpace(line)):
			next = l.readRule(at)
		default:
			l.readLine(at.number, indicator.Trim(line))
		}
		if err != nil {
			return err
		}
		at = next
	}
	if l.checksums > 0 && l.checksums == l.entries {
		l.Document.Format = "checksums"
	}
	return nil
}

// markupRows is a table among the lines of a list.
type markupRows interface {
	table.Rows
	// rest is the text after the rows that have been read.
	rest() cursor
}

func (l *list) readTable(rows markupRows) (after cursor, err error) {
	heading := l.Heading
	err = l.Read(rows)
	l.Heading = heading
	return rows.rest(), err
}

func (l *list) readLine(number int, line string) {
	if isBlank(line) {
		l.Line(number, "")
		return
	}
	if l.readAdblock(number, line) {
		return
	}
	if isComment(line) || isListComment(line) {
		if line[0] == '#' && sectionHeading.MatchString(line) {
			l.SetHeading(line)
		} else {
			l.Comment(line)
		}
		return
	}
	line = withoutRemark(line)
	if l.entries++; isColumnName(line) {
		l.readColumnName()
	} else if l.firstLine == 0 {
		l.firstLine = number
	}
	if l.readHosts(number, line) || l.readDnsmasq(number, line) || l.readChecksum(number, line) {
		return
	}
	// A spreadsheet saves a list with its empty cells, and with quotes around a value that holds a separator.
	bare := strings.Trim(line, separators+" ")
	if inner, quoted := unquote(bare); quoted {
		if key, err := indicator.InferKey(inner); err == nil && strings.ContainsAny(inner, separators) {
			l.Add(number, phrase.Value{Value: finding.Value{Key: key}, Stands: true})
			return
		}
		bare = inner
	}
	l.Line(number, bare)
}

// isListComment is false for a spreadsheet's row with empty cells on both sides of its value.
func isListComment(line string) bool {
	isRow := strings.HasSuffix(line, ";") && !strings.HasPrefix(line, "; ")
	return line[0] == '!' || line[0] == ';' && !isRow || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<!--")
}

func withoutRemark(line string) string {
	line = phrase.CutComment(line)
	if strings.ContainsAny(line, " \t") && (strings.ContainsAny(line, ";!<") || strings.Contains(line, "// ")) {
		if at := remarkStart.FindStringIndex(line); at != nil {
			return strings.TrimSpace(line[:at[0]])
		}
	}
	return line
}

// isColumnName first rules out names, addresses and hashes, which is quicker.
func isColumnName(line string) bool {
	if strings.Contains(line, ".") {
		return false
	}
	name := strings.Trim(line, separators+`"`)
	return len(name) < shortestHash && table.NamesValueColumn([]string{name})
}

// readColumnName takes a line such as "Indicators". One name or CVE id above it is what the list is about, or may as well be.
func (l *list) readColumnName() {
	if values := l.Document.Values; len(values) == 1 {
		key := values[0].Key
		if key.Type == indicator.Vulnerability || key.Type == indicator.URL && !strings.Contains(key.Value, "/") {
			values[0].Context |= finding.Doubtful
		}
	}
}

// readChecksum reads a line of sha256sum or its BSD twin, in which all beside the hash is a file's name, however it looks.
func (l *list) readChecksum(number int, line string) bool {
	if strings.IndexByte(line, ' ') < shortestHash && !strings.Contains(line, "= ") {
		return false
	}
	match := checksumLine.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	// Columns that are aligned with two spaces look the same, but hold what no file is named like.
	if match[1] != "" && !isFileName(line[len(match[0])-1:]) {
		return false
	}
	l.checksums++
	l.Line(number, match[1]+match[3])
	return true
}

// isFileName is false for a remark that calls a file harmless, and for another indicator.
func isFileName(text string) bool {
	if _, aside, _ := strings.Cut(text, " "); phrase.SaysHarmless(aside) ||
		strings.Contains(text, " ") && (phrase.SaysHarmless(text) || phrase.SaysNotFile(text)) {
		return false
	}
	return !slices.ContainsFunc(phrase.Setting{}.Read(nil, text), func(value phrase.Value) bool {
		return value.Firm && !strings.Contains(text, "/") || value.Key.Type == indicator.IP || strings.Contains(value.Key.Value, "://")
	})
}

// readRule passes a YARA rule, whose strings are often harmless names, and returns the cursor after it.
func (l *list) readRule(at cursor) cursor {
	if l.firstLine == 0 {
		l.firstLine = at.number
	}
	for ; !at.done(); at = at.next() {
		for _, value := range (phrase.Setting{}).Read(nil, indicator.Trim(at.line())) {
			if value.IsKey() {
				value.Context, value.Stands = value.Context|finding.Doubtful, false
				l.Add(at.number, value)
			}
		}
		if strings.TrimSpace(at.line()) == "}" {
			return at.next()
		}
	}
	return at
}
