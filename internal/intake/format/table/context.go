package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/field"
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

// contextColumn is a column that says something about the values in its row.
type contextColumn struct {
	*column
	read func(row *rowContext, cell string)
}

// roles give the meaning of columns by their simplified names. The first match counts.
var roles = []struct {
	name *regexp.Regexp
	read func(row *rowContext, cell string)
}{
	{regexp.MustCompile(`^(attribute)?(toids|(is)?ioc|fordetection)$`), func(row *rowContext, cell string) {
		if vocabulary.IsYes(cell) || vocabulary.IsNo(cell) {
			row.facts |= row.reader.Flag(vocabulary.IsYes(cell))
		}
	}},
	{regexp.MustCompile(`^(is)?(benign|legit(imate)?|falsepositive|fp|(allow|white)list(ed)?|allowed|knowngood)$`), flag(vocabulary.IsYes, record.Allowed)},
	// A number under "malicious" is more likely a count of engines.
	{regexp.MustCompile(`^(is)?malicious$`), flag(func(cell string) bool { return cell != "0" && vocabulary.IsNo(cell) }, record.Allowed)},
	{regexp.MustCompile(`^(is)?(revoked|deleted|withdrawn|superseded|retracted|disabled|inactive|expired)$`), flag(vocabulary.IsYes, record.Withdrawn)},
	{regexp.MustCompile(`^(is)?(active|enabled)$`), flag(vocabulary.IsNo, record.Withdrawn)},
	{regexp.MustCompile(`^(valid(until|to|till|through)|expir(es|y|ation|e)(at|on|date|time|datetime|timestamp)?)(utc)?$`), readExpiry},
	{regexp.MustCompile(`confidence(level|score)?$`), func(row *rowContext, cell string) {
		if share, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil && share <= 1 && len(cell) > 1 {
			cell = strconv.Itoa(int(share*100 + 0.5)) // 0.85, which is also how a spreadsheet stores 85%
		}
		row.Confidence, row.Rated = field.Confidence(strings.TrimRight(cell, " %"))
	}},
	{regexp.MustCompile(`^(name|title|campaign|threat(name)?|malware(name|family|printable)?|family|signature|filename)$`), func(row *rowContext, cell string) {
		row.Name = cmp.Or(row.Name, cell)
		readTags(row, cell)
	}},
	{regexp.MustCompile(`(class(ification)?|verdict|action|status|state|disposition|label|tag|category|reputation|` +
		`assessment|type|result|severity|list|family)s?(name)?$`), readTags},
	{regexp.MustCompile(`(note|comment|description|remark|detail|context)s?$|^(info|role|purpose|usage|reason|evidence|function|message)$`), readRemark},
	// A cell with no column name is a remark if it has several words.
	{regexp.MustCompile(`^$`), func(row *rowContext, cell string) {
		if strings.Contains(cell, " ") && strings.Trim(cell, "0123456789-/.: TZUC") != "" {
			readRemark(row, cell)
		} else if !strings.ContainsAny(cell, ".0123456789") {
			readTags(row, cell)
		}
	}},
}

func flag(applies func(cell string) bool, facts record.Facts) func(*rowContext, string) {
	return func(row *rowContext, cell string) { row.facts |= facts.If(applies(cell)) }
}

func readTags(row *rowContext, cell string) { row.Tags += cell + "\n" }

func readRemark(row *rowContext, cell string) {
	if row.Remark == "" {
		row.Remark = cell
	} else {
		readTags(row, cell)
	}
}

func findContext(columns, read []*column) (found []contextColumn) {
	for _, c := range filter(columns, func(c *column) bool { return !slices.Contains(read, c) }) {
		if tlp.NamesColour(c.name) {
			found = append(found, contextColumn{c, func(row *rowContext, cell string) { row.TLP = max(row.TLP, tlp.OfField(c.name, cell)) }})
			continue
		}
		for _, role := range roles {
			if role.name.MatchString(c.simple) {
				found = append(found, contextColumn{c, role.read})
				break
			}
		}
	}
	return found
}

// contextOf reads what a row says. A marking in a column for markings is the row's own, and any other covers the file.
func (r *Reader) contextOf(l *layout, row Row) *rowContext {
	context := &rowContext{Context: r.Context(), reader: r}
	for _, c := range l.context {
		// "Unknown" in the place of a colour is no proof that there is none.
		if cell := row.cell(c.index); !scan.IsEmpty(cell) || len(cell) > 2 && tlp.NamesColour(c.name) {
			c.read(context, cell)
		}
	}
	if marking := scan.Marking(row.asLine()); marking > context.TLP {
		r.TLP = max(r.TLP, marking)
	}
	r.PartTLP = max(r.PartTLP, context.TLP)
	return context
}

var (
	timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 UTC",
		"2006-01-02T15:04:05Z0700", "2006-01-02 15:04", "2006-01-02T15:04"}
	dayLayouts = []string{time.DateOnly, "2006/1/2", "20060102", "2.1.2006", "2 Jan 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006",
		"2 January 2006", "2/1/2006", "1/2/2006"}
)

// readExpiry finds the first instant at which a row is no longer valid. A day with no time is valid to its end, in UTC.
func readExpiry(row *rowContext, cell string) {
	var readings []time.Time
	for _, layout := range timeLayouts {
		if instant, err := time.Parse(layout, cell); err == nil {
			row.ValidUntil = instant.UTC()
			return
		}
	}
	if strings.Contains(cell, "/") {
		cell, _, _ = strings.Cut(cell, " ")
	}
	for _, layout := range dayLayouts {
		if day, err := time.Parse(layout, cell); err == nil {
			readings = append(readings, day.AddDate(0, 0, 1))
		}
	}
	// A spreadsheet's count of days, and Unix time in seconds or milliseconds, have ranges that do not overlap.
	const unixEpochDay, secondsPerDay, daysBefore1904 = 25569, 86400, 1462
	switch number, err := strconv.ParseFloat(cell, 64); {
	case len(readings) > 0 && readings[0].Equal(readings[len(readings)-1]):
		row.ValidUntil = readings[0]
	case number > unixEpochDay && number < 1e5:
		number += float64(count(!strings.Contains(cell, ".")) + daysBefore1904*count(row.reader.sheet.DaysFrom1904))
		row.ValidUntil = time.Unix(int64((number-unixEpochDay)*secondsPerDay+0.5), 0).UTC()
	case number > 1e8 && number < 1e11:
		row.ValidUntil = time.Unix(int64(number), 0).UTC()
	case number >= 1e11 && number < 1e14:
		row.ValidUntil = time.UnixMilli(int64(number)).UTC()
	default:
		row.facts |= record.UnclearDate.If((err != nil || number != 0) && !strings.EqualFold(cell, "never"))
	}
}
