package intake

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/holdback"
)

// Descriptions of the arguments that the resource and the data source share.
const (
	SourcesDoc = "Paths of indicator files of up to 64 MiB each: lists, tables (CSV, TSV, Markdown, xlsx, JSON records), hosts files, " +
		"STIX, MISP or OpenIOC. The format is told from the content; see [Indicator files](../guides/indicator-files.md)."
	TextSourcesDoc = "Paths of prose, such as an advisory or an e-mail. Hashes, CVEs and defanged values count wherever they stand. " +
		"A plain link, name or address in a sentence is held back as `doubtful`."
	ColumnsDoc = "Header names of the table columns to read, in place of those that the reader would choose."
	ReleaseDoc = "Values, or whole reasons, to file although they would be held back. `credentials` and built-in `known_good` values " +
		"are released only by value. Your own known-good values, `unsupported` and `bad_value` are never released."
	HoldBadValuesDoc = "Whether a near miss in a list or table, such as `192.0.2.300`, is held back as `bad_value`. " +
		"By default it is an error."
	ValidAtDoc   = "Holds back, as `expired`, what is no longer valid at this time. Without it, an expired value is filed with a warning."
	AssumeTLPDoc = "TLP marking, such as `AMBER`, of values that carry none."
)

// ParseRelease checks one element of release.
func ParseRelease(text string) (string, error) { return text, new(holdback.Release).Add(text) }

// ParseColumn checks one element of columns.
func ParseColumn(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give the name of a column, as its header has it")
	}
	return text, nil
}

// ParseTLP reads assume_tlp.
func ParseTLP(text string) (tlp.Level, error) {
	level, known := tlp.Parse(text)
	if !known {
		return level, fmt.Errorf("%q is not a TLP marking; give CLEAR, WHITE, GREEN, AMBER, AMBER+STRICT or RED, or null for none", text)
	}
	return level, nil
}

// ParseTime reads RFC 3339, or a plain date, which means 00:00 UTC on that day.
func ParseTime(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if parsed, err := time.Parse(layout, strings.ToUpper(strings.TrimSpace(text))); err == nil {
			return parsed.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time; write it as 2026-01-31T09:00:00Z, with its zone, or as 2026-01-31", text)
}
