package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
	"terraform-provider-threatintel/internal/intake/old/misp"
)

// role is what a column says about the values in its row.
type role uint8

const (
	detectionFlag role = iota
	benignFlag
	maliciousFlag
	withdrawnFlag
	expiry
	verdict
	remark
	marking
)

var (
	// roleNames match simplified names. The first match counts.
	roleNames = []struct {
		role role
		name *regexp.Regexp
	}{
		{detectionFlag, regexp.MustCompile(`^(attribute)?toids$`)},
		{benignFlag, regexp.MustCompile(`^(is)?(benign|legit(imate)?|falsepositive|fp|(allow|white)list(ed)?|allowed|knowngood)$`)},
		{maliciousFlag, regexp.MustCompile(`^(is)?malicious$`)},
		{withdrawnFlag, regexp.MustCompile(`^(is)?(revoked|deleted|withdrawn|superseded|retracted)$`)},
		{expiry, regexp.MustCompile(`^(valid(until|to|till|through)|expir(es|y|ation|e)(at|on|date|time|datetime|timestamp)?)(utc)?$`)},
		{verdict, regexp.MustCompile(`(class(ification)?|verdict|action|status|state|disposition|label|tag|category|reputation|` +
			`assessment|type|result|severity|confidence|list|family)s?(name)?$`)},
		{remark, regexp.MustCompile(`(note|comment|description|remark|detail|context)s?$|` +
			`^(info|role|purpose|usage|reason|evidence|function)$`)},
	}
	benignVerdict    = regexp.MustCompile(`(?i)^(allow|permit(ted)?|clean|safe|harmless|trusted|good|fp|(not|non)[ _-]?malicious)$`)
	withdrawnVerdict = regexp.MustCompile(`(?i)^(revoked|deleted|withdrawn|superseded|retracted)$`)
	dateLayouts      = []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 UTC",
		"2006-01-02T15:04:05Z0700", "2006-01-02 15:04", "2006-01-02T15:04"}
	dayLayouts = []string{time.DateOnly, "2006/1/2", "20060102", "2.1.2006", "2 Jan 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006",
		"2 January 2006"}
)

type contextColumn struct {
	*column
	role role
}

type contextColumns []contextColumn

func findContext(columns, read []*column) (found contextColumns) {
	for _, c := range columns {
		name := phrase.Simplify(c.name)
		switch {
		case slices.Contains(read, c):
			continue
		case tlp.NamesColour(c.name):
			found = append(found, contextColumn{c, marking})
			continue
		case c.name == "":
			found = append(found, contextColumn{c, verdict}, contextColumn{c, remark})
		}
		for _, each := range roleNames {
			if each.name.MatchString(name) {
				found = append(found, contextColumn{c, each.role})
				break
			}
		}
	}
	return found
}

// of returns what a row says about its values, and records in document what it says about the whole file.
func (columns contextColumns) of(row Row, document *finding.Document) (context finding.Context, until time.Time) {
	add := func(condition bool, more finding.Context) {
		if condition {
			context |= more
		}
	}
	for _, c := range columns {
		cell := row.cell(c.index)
		if cell == "" || phrase.IsEmpty(cell) && (c.role != marking || len(cell) < 3) {
			continue
		}
		switch c.role {
		case detectionFlag:
			document.UsesDetectionFlag = document.UsesDetectionFlag || isYes(cell)
			add(!isYes(cell), finding.NotForDetection)
		case benignFlag:
			add(isYes(cell), finding.Benign)
		case maliciousFlag:
			add(strings.EqualFold(cell, "false") || strings.EqualFold(cell, "no"), finding.Benign)
		case withdrawnFlag:
			add(isYes(cell), finding.Withdrawn)
		case verdict:
			context |= verdictOf(cell)
		case remark:
			add(phrase.SaysHarmless(cell), finding.Benign)
		case marking:
			document.TLP = max(document.TLP, tlp.OfField(c.name, cell))
		case expiry:
			var readable bool
			if until, readable = parseExpiry(cell); !readable && !slices.Contains(document.Notes, unreadableDate) {
				document.Notes = append(document.Notes, unreadableDate)
			}
		}
	}
	return context, until
}

// sayNotFile reports whether a remark or a type in the row says that its hashes are not those of files.
func (columns contextColumns) sayNotFile(row Row) bool {
	return slices.ContainsFunc(columns, func(c contextColumn) bool {
		return (c.role == remark || strings.HasSuffix(c.simple, "type")) && phrase.SaysNotFile(row.cell(c.index))
	})
}

const unreadableDate = "Some expiry dates are unreadable or ambiguous, so their rows never expire. Write dates as 2025-03-31."

func isYes(cell string) bool {
	return misp.IsTrue(cell) || strings.EqualFold(cell, "y") || strings.EqualFold(cell, "x")
}

// verdictOf reads a cell that holds one verdict, or several tags.
func verdictOf(cell string) (context finding.Context) {
	for tag := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		tag, _, _ = strings.Cut(strings.ReplaceAll(tag, " (", " - "), " - ") // as in "benign - a CDN"
		switch tag = strings.TrimSpace(tag); {
		case len(tag) > maxNameSize:
		case misp.IsBenignTag(tag), benignVerdict.MatchString(tag):
			context |= finding.Benign
		case withdrawnVerdict.MatchString(tag):
			context |= finding.Withdrawn
		}
	}
	return context
}

// parseExpiry returns the first instant at which a row is no longer valid. A day with no time is valid to its end, in UTC.
func parseExpiry(cell string) (until time.Time, ok bool) {
	for _, layout := range dateLayouts {
		if instant, err := time.Parse(layout, cell); err == nil {
			return instant, true
		}
	}
	for _, layout := range dayLayouts {
		if day, err := time.Parse(layout, cell); err == nil {
			return day.AddDate(0, 0, 1), true
		}
	}
	date, _, _ := strings.Cut(cell, " ")
	dayFirst, dayErr := time.Parse("2/1/2006", date)
	monthFirst, monthErr := time.Parse("1/2/2006", date)
	switch {
	case dayErr == nil && (monthErr != nil || dayFirst.Equal(monthFirst)):
		return dayFirst.AddDate(0, 0, 1), true
	case monthErr == nil && dayErr != nil:
		return monthFirst.AddDate(0, 0, 1), true
	}
	return parseNumericExpiry(cell)
}

// parseNumericExpiry reads a spreadsheet's count of days, or Unix time in seconds or milliseconds. Their ranges do not overlap.
func parseNumericExpiry(cell string) (until time.Time, ok bool) {
	const unixEpochDay, secondsPerDay = 25569, 86400
	number, err := strconv.ParseFloat(cell, 64)
	switch {
	case err != nil:
		return time.Time{}, strings.EqualFold(cell, "never")
	case number > unixEpochDay && number < 1e5:
		if !strings.Contains(cell, ".") {
			number++
		}
		return time.Unix(int64((number-unixEpochDay)*secondsPerDay+0.5), 0).UTC(), true
	case number > 1e8 && number < 1e11:
		return time.Unix(int64(number), 0).UTC(), true
	case number >= 1e11 && number < 1e14:
		return time.UnixMilli(int64(number)).UTC(), true
	}
	return time.Time{}, number == 0
}
