package knowngood

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// A plain list may have headings and remarks. An entry that is missed can cause an outage, and a remark that is taken for one
// shields an attacker, so text that could be either is an error.

var (
	// entryShape is a word that was meant as an address, a hash or a domain, valid or not. A date, a time or a decimal is none.
	entryShape = regexp.MustCompile(`(?i)^(\d{1,3}(\.\d{1,3}){2}\b.*|\d+(\.\d+){3}.*|[\da-f:./]*(::|:\w+:\w+:)[\da-z:./]*|` +
		`(\w+:)?(0x)?[\da-f]{20}\w*|[^@/:]*[^@/:.]\.+\pL[\pL\d-]+\.?)$`)
	remarkStart = regexp.MustCompile(`^[-–—(\[: ]*[^-\d\s./:]`)

	// A heading starts with a capital, or names a column. Any other line is more likely a mistyped entry.
	headingShape = regexp.MustCompile(`^[^a-z\d]|^sep=|(?i)(\b|_)(ip(v[46])?|addr|address|cidr|block|net|network|subnet|prefix|range|` +
		`domain|host|hostname|fqdn|name|hash|md5|sha1|sha256|value|entry|indicator|ioc|(allow|white)?list|good)(e?s)?(\b|_)`)
	remarkHeading = regexp.MustCompile(`(?i)^(remark|comment|note|description|reason|owner|contact|source|reference|ticket|` +
		`(added|approved)[ _]by|file[ _]?name)s?$`)
	rangeEndHeading = regexp.MustCompile(`(?i)^((ip|range)[ _]?)?(end|to|last)([ _]?(ip|addr|address))?$`)
)

func (b *Builder) addPlainList(name, text string) (count int, err error) {
	rows, err := rowsOf(text)
	if err != nil {
		return 0, err
	}
	var header row
	for len(rows) > 1 && rows[0].isHeading() {
		header, rows = rows[0], rows[1:]
	}
	if at := slices.IndexFunc(header.cells, rangeEndHeading.MatchString); at > 0 {
		return 0, fmt.Errorf("line %d: the column %s holds the end of a range; write each range as CIDR blocks, as in 192.0.2.0/24",
			header.line, indicator.Quote(header.cells[at]))
	}

	var problems []error
	columns := columnsOf(header, rows)
	for _, r := range rows {
		entries, err := r.entries(columns)
		if err != nil {
			if problems = append(problems, fmt.Errorf("line %d: %w", r.line, err)); len(problems) == maxErrors {
				break
			}
		}
		for _, e := range entries {
			b.Add(e, name)
		}
		count += len(entries)
	}
	if len(problems) > 0 {
		problems = append(problems, errors.New("write one entry on each line, and start a heading or a remark with #"))
	}
	return count, errors.Join(problems...)
}

func (r row) isHeading() bool {
	text := strings.TrimSpace(strings.Join(r.cells, " "))
	return (headingShape.MatchString(text) || slices.ContainsFunc(r.cells, remarkHeading.MatchString)) && !mentionsEntry(text)
}

func mentionsEntry(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, endsWord), meantAsEntry)
}

func meantAsEntry(word string) bool {
	_, err := ParseEntry(word)
	return err == nil || entryShape.MatchString(strings.Trim(word, "()[]"))
}

func endsWord(r rune) bool {
	return r == ' ' || r == '\u00a0' || r == '\n' || strings.ContainsRune(separators, r)
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, endsWord); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// column counts the cells that start with an entry and those that do not.
type column struct {
	entries, others int
	namedAsRemarks  bool
}

func (c column) holdsEntries() bool { return !c.namedAsRemarks && c.entries >= c.others }

func columnsOf(header row, rows []row) []column {
	if !slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) > 1 }) {
		return []column{{}} // A lone column holds the entries, whatever is in it.
	}
	var columns []column
	for _, r := range rows {
		for i, cell := range r.cells {
			if i == len(columns) {
				columns = append(columns, column{namedAsRemarks: i < len(header.cells) && remarkHeading.MatchString(header.cells[i])})
			}
			if word, _ := cutWord(cell); meantAsEntry(word) {
				columns[i].entries++
			} else if cell != "" {
				columns[i].others++
			}
		}
	}
	return columns
}

// entries gives at least one, or an error.
func (r row) entries(columns []column) (all []Entry, err error) {
	for i, cell := range r.cells {
		switch {
		case cell == "":
		case len(all) > 0 && isLengthOf(all[len(all)-1], cell):
			return nil, fmt.Errorf("%s could be the length or mask of the address before it; write a block in one cell, as in 192.0.2.0/24",
				indicator.Quote(cell))
		case columns[i].namedAsRemarks:
			if remark, _ := ParseEntry(cell); remark.block.IsValid() { // A firewall's "source" is no remark.
				return nil, fmt.Errorf("%s is an address, but the header calls its column a remark; rename the column, or remove it",
					indicator.Quote(cell))
			}
		case columns[i].holdsEntries():
			if all, err = appendEntries(all, cell); err != nil {
				return nil, err
			}
		case !strings.ContainsFunc(cell, endsWord) && meantAsEntry(cell):
			return nil, fmt.Errorf("%s could be an entry, but its column is mostly other text; "+
				"give it a line of its own, or name the column \"remark\" in a header", indicator.Quote(cell))
		}
	}
	if len(all) == 0 {
		return nil, notAnEntry(strings.TrimSpace(strings.Join(r.cells, " ")), "")
	}
	return all, nil
}

// isLengthOf reports whether the cell is a mask, or a prefix length that would make a block start at the entry's address.
func isLengthOf(e Entry, cell string) bool {
	if !e.block.IsSingleIP() {
		return false
	}
	bits, err := strconv.Atoi(strings.TrimPrefix(cell, "/"))
	wider := netip.PrefixFrom(e.block.Addr(), bits)
	return strings.HasPrefix(cell, "255.") || err == nil && bits > 0 && bits < e.block.Bits() && wider == wider.Masked()
}

// appendEntries reads a cell: an entry, and then a remark or, after a separator, more entries.
// A space does not separate entries, so that a range is refused and not read as two addresses.
func appendEntries(all []Entry, cell string) ([]Entry, error) {
	word, rest := cutWord(cell)
	entry, err := ParseEntry(word)
	after := strings.TrimLeftFunc(rest, endsWord)
	switch {
	case err != nil && meantAsEntry(word):
		return nil, err
	case err == nil && (after == "" || remarkStart.MatchString(after) && !mentionsEntry(after)):
		return append(all, entry), nil
	case err == nil && strings.ContainsAny(rest[:len(rest)-len(after)], separators):
		return appendEntries(append(all, entry), after)
	}
	entry, err = ParseEntry(cell) // A defanged value may hold spaces.
	return append(all, entry), err
}
