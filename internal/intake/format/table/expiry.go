package table

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/intake/record"
)

var (
	timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 UTC",
		"2006-01-02T15:04:05Z0700", "2006-01-02 15:04", "2006-01-02T15:04", "Mon, 02 Jan 2006 15:04:05 GMT"}
	dayLayouts = []string{time.DateOnly, "2006/1/2", "20060102", "2.1.2006", "2 Jan 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006",
		"2 January 2006", dayFirstLayout, monthFirstLayout}
	// localTime matches a time of day in a spreadsheet's own format, whose zone is not known.
	localTime = regexp.MustCompile(`,? \d\d?:\d\d.*`)
	never     = regexp.MustCompile(`(?i)^(never|permanent|indefinite|no expiry|0|-1)$`)
)

const dayFirstLayout, monthFirstLayout = "2/1/2006", "1/2/2006"

// readExpiry finds the first instant at which a row is no longer valid. A day with no time is valid to its end, in UTC.
func readExpiry(row *rowContext, c *column, cell string) {
	for _, layout := range timeLayouts {
		if instant, err := time.Parse(layout, cell); err == nil {
			row.ValidUntil = instant.UTC()
			return
		}
	}
	var readings []time.Time
	date := localTime.ReplaceAllString(cell, "")
	for _, layout := range dayLayouts {
		// A column's other dates may show whether the day or the month comes first.
		isRuledOut := layout == dayFirstLayout && c.monthFirst > 0 && c.dayFirst == 0 ||
			layout == monthFirstLayout && c.dayFirst > 0 && c.monthFirst == 0
		if day, err := time.Parse(layout, date); err == nil && !isRuledOut {
			readings = append(readings, day.AddDate(0, 0, 1))
		}
	}
	// A spreadsheet's count of days, and Unix time in seconds or milliseconds, have ranges that do not overlap.
	const unixEpochDay, secondsPerDay, daysBefore1904 = 25569, 86400, 1462
	switch number, _ := strconv.ParseFloat(cell, 64); {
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
		row.facts |= record.UnclearDate.If(!never.MatchString(cell))
	}
}
