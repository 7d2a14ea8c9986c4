package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// rowContext is what a row says about its values.
type rowContext struct {
	record.Context
	facts  record.Facts
	reader *Reader
}

// role is what a column says about the values in its row.
type role func(row *rowContext, c *column, cell string)

// contextColumn is a column that has a role.
type contextColumn struct {
	*column
	read role
}

// roles give the meaning of columns by their simplified names. The first match counts.
var roles = []struct {
	name *regexp.Regexp
	read role
}{
	{regexp.MustCompile(`^(attribute)?(toids|(is)?ioc|fordetection)$`), readFlag},
	// These may as well be counts or names, so they are flags only if they hold nothing else.
	{regexp.MustCompile(`^(ids|block|detect(ion)?|actionable)$`), func(row *rowContext, c *column, cell string) {
		if c.flags == c.filled {
			readFlag(row, c, cell)
		}
	}},
	{regexp.MustCompile(`^(is)?malicious$`), func(row *rowContext, c *column, cell string) {
		row.facts |= record.Allowed.If(vocabulary.IsNo(cell) && (cell != "0" || c.flags == c.filled))
	}},
	{
		regexp.MustCompile(`^(is)?(benign|legit(imate)?|falsepositive|fp|(allow|white)list(ed)?|allowed|knowngood)$`),
		flag(vocabulary.IsYes, record.Allowed),
	},
	{
		regexp.MustCompile(`^(is)?(revoked|deleted|withdrawn|superseded|retracted|disabled|inactive|expired)$`),
		flag(vocabulary.IsYes, record.Withdrawn),
	},
	{regexp.MustCompile(`^(is)?(active|enabled)$`), flag(vocabulary.IsNo, record.Withdrawn)},
	{expiryName, readExpiry},
	{regexp.MustCompile(`confidence(level|score)?$`), readConfidence},
	{regexp.MustCompile(`^(marking|sharing|handling|distribution)s?(level)?$`), readMarking},
	{regexp.MustCompile(`^(name|title|campaign|threat(name)?|malware(name|family|printable)?|family|signature|filename)$`), readName},
	{regexp.MustCompile(`(class(ification)?|verdict|action|status|state|disposition|label|tag|category|reputation|` +
		`assessment|type|result|severity|list|family|^group|^section)s?(name)?$`), readTags},
	{
		regexp.MustCompile(`(note|comment|description|remark|detail|context)s?$|^(info|role|purpose|usage|reason|evidence|function|message)$`),
		readRemark,
	},
	{regexp.MustCompile(`^$`), readUnnamed},
}

var expiryName = regexp.MustCompile(`^(valid(until|to|till|through)|expir(es|y|ation|e)(at|on|date|time|datetime|timestamp)?)(utc)?$`)

func flag(applies func(cell string) bool, facts record.Facts) role {
	return func(row *rowContext, _ *column, cell string) { row.facts |= facts.If(applies(cell)) }
}

func readFlag(row *rowContext, _ *column, cell string) {
	if vocabulary.IsYes(cell) || vocabulary.IsNo(cell) {
		row.facts |= row.reader.Flag(vocabulary.IsYes(cell))
	}
}

func readConfidence(row *rowContext, _ *column, cell string) {
	if share, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil && share <= 1 && len(cell) > 1 {
		cell = strconv.Itoa(int(share*100 + 0.5)) // 0.85, which is also how a spreadsheet stores 85%
	}
	row.Confidence, row.Rated = field.Confidence(strings.TrimRight(strings.TrimPrefix(strings.ToLower(cell), "very "), " %"))
}

func readTLP(row *rowContext, _ *column, cell string) {
	row.TLP = max(row.TLP, tlp.OfField("tlp", cell))
}

// readMarking reads a column that may hold a colour of TLP, or a marking of any other kind.
func readMarking(row *rowContext, _ *column, cell string) {
	level, _ := tlp.Parse(cell)
	row.TLP = max(row.TLP, level)
}

func readName(row *rowContext, c *column, cell string) {
	row.Name = cmp.Or(row.Name, record.Brief(cell))
	readTags(row, c, cell)
}

func readTags(row *rowContext, _ *column, cell string) {
	if cell = field.Tags(strings.Split(cell, "\n")); len(row.Tags) < 10*vocabulary.MaxLabelSize || vocabulary.SaysHarmless(cell) {
		row.Tags += cell + "\n"
	}
}

func readRemark(row *rowContext, c *column, cell string) {
	if row.Remark == "" {
		row.Remark = record.Brief(cell)
	} else {
		readTags(row, c, cell)
	}
}

// readUnnamed takes a cell for a remark if it has several words, and else for a tag.
func readUnnamed(row *rowContext, c *column, cell string) {
	if strings.Contains(cell, " ") && strings.Trim(cell, "0123456789-/.: TZUC") != "" {
		readRemark(row, c, cell)
	} else if !strings.ContainsAny(cell, ".0123456789") {
		readTags(row, c, cell)
	}
}

func (l *layout) findContext() (found []contextColumn) {
	for _, c := range l.columns {
		if read := l.roleOf(c); read != nil && !slices.Contains(l.read, c) {
			found = append(found, contextColumn{c, read})
		}
	}
	return found
}

func (l *layout) roleOf(c *column) role {
	switch {
	case c.namesColour:
		return readTLP
	// The status of a certificate and the end of a domain's registration are not the indicator's.
	case c.Has(vocabulary.Fingerprint), expiryName.MatchString(c.simple) && l.column("registrar") != nil:
		return nil
	}
	for _, each := range roles {
		if each.name.MatchString(c.simple) {
			return each.read
		}
	}
	if c.verdicts > 0 && !c.isAboutOthers() { // Its cells show what an unknown name does not.
		return readTags
	}
	return nil
}

// contextOf reads what a row says. A marking in a column for markings is the row's own, and any other covers the file.
func (r *Reader) contextOf(l *layout, row Row) *rowContext {
	context := &rowContext{Context: r.Context(), reader: r}
	for _, c := range l.context {
		// "Unknown" in the place of a colour is no proof that there is none.
		if cell := row.cell(c.index); !scan.IsEmpty(cell) || len(cell) > 2 && c.namesColour {
			c.read(context, c.column, cell)
		}
	}
	line := row.asLine()
	marking := scan.Marking(line)
	if marking > context.TLP {
		r.TLP = max(r.TLP, marking)
	}
	byID, unresolved := stix.MarkingsIn(line)
	context.Unresolved = unresolved && max(marking, context.TLP, byID) == tlp.Unmarked
	if context.TLP = max(context.TLP, byID); len(l.read) == 0 { // Its values may be in another table.
		r.TLP = max(r.TLP, context.TLP)
	}
	r.PartTLP = max(r.PartTLP, context.TLP)
	return context
}
