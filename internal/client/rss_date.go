package client

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// rfc822Date takes the weekday, seconds, zone and a closing comment as optional, and names at any length.
var rfc822Date = regexp.MustCompile(`^(?:[A-Z]+,? ?)?(\d{1,2})[ -]([A-Z]{3})[A-Z]*[ -](\d{4}|\d{2})` +
	`(?: (\d{1,2}:\d{2})(:\d{2})? ?(?:(?:GMT|UTC)?([+-]\d{2}):?(\d{2})|([A-Z]+))?)?(?: ?\(.*\))?$`)

// zoneOffsets is needed because the time package reads a name that is not the local zone's as UTC.
var zoneOffsets = map[string]string{
	"": "+0000", "Z": "+0000", "UT": "+0000", "UTC": "+0000", "GMT": "+0000", "CET": "+0100", "CEST": "+0200",
	"EST": "-0500", "EDT": "-0400", "CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
}

// parseRSSDate reads RFC 822 as feeds write it, and ISO 8601. It does not guess at an unknown zone.
func parseRSSDate(text string) (time.Time, bool) {
	text = strings.ToUpper(strings.Join(strings.Fields(text), " "))
	match := rfc822Date.FindStringSubmatch(text)
	if match == nil {
		if !strings.Contains(text, "-") {
			return time.Time{}, false // A bare number has no known unit here.
		}
		return wire.ParseTime(text)
	}
	day, month, year := match[1], match[2], match[3]
	clock := cmp.Or(match[4], "00:00") + cmp.Or(match[5], ":00")
	offset := cmp.Or(match[6]+match[7], zoneOffsets[match[8]])

	layout := "2 Jan 2006 15:04:05 -0700"
	if len(year) == 2 {
		layout = "2 Jan 06 15:04:05 -0700"
	}
	instant, err := time.Parse(layout, strings.Join([]string{day, month, year, clock, offset}, " "))
	return instant.UTC(), err == nil
}
