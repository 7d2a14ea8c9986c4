package intake

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// Descriptions of the reading arguments, which mean the same on every type.
const (
	SourcesDoc = "Paths of indicator files of up to 64 MiB each: lists, tables (CSV, TSV, Markdown, xlsx, JSON records), hosts files, " +
		"STIX, MISP or OpenIOC, also in gzip or zip. The format is told from the content; see [Indicator files](../guides/indicator-files.md)."
	TextSourcesDoc = "Paths of prose, such as an advisory or an e-mail. Hashes, CVEs and defanged values count wherever they stand. " +
		"A plain link, name or address in a sentence is held back as `doubtful`."
	DocumentsDoc = "Files given by name and text, such as a feed's `content`. They are read like `sources`, markings and all."
	ColumnsDoc   = "Header names of the table columns to read, in place of those that the reader would choose. " +
		"A table that has none of them is read as usual."
	ReleaseDoc = "Values, or whole reasons, to take although they would be held back. `credentials`, `personal`, `low_confidence` and " +
		"built-in `known_good` values are released only by value. Your own known-good values are never released."
	HoldBadValuesDoc = "Whether a near miss in a list or table, such as `192.0.2.300`, is held back as `bad_value`. " +
		"By default it is an error."
	ValidAtDoc       = "What is no longer valid at this time is held back as `expired`. Default: the time of the run."
	AssumeTLPDoc     = "TLP marking, such as `AMBER`, of values that carry none, or one whose definition is missing."
	MinConfidenceDoc = "From 0 to 100. A value that its file rates lower is held back as `low_confidence`. One with no rating passes."
	ShowTLPDoc       = "The highest TLP marking whose values may be shown or handed out. Default `CLEAR`."
)

// releasable are the reasons that can be released whole.
var releasable = []Reason{NotForDetection, Unflagged, Benign, Reference, Withdrawn, Expired, Doubtful, Private}

// CanBeReleasedWhole reports whether release takes the reason's name.
func (r Reason) CanBeReleasedWhole() bool { return slices.Contains(releasable, r) }

// CanRelease reports whether naming the value in release would make it a key.
func (h Held) CanRelease() bool { return h.IsKey() && h.Rule.ID != ownKnownGood }

// Release is what the user wants although it would be held back. The zero Release is empty.
type Release struct {
	reasons map[Reason]bool
	values  map[indicator.Key]bool
}

// ReleaseOf takes texts that Add accepts.
func ReleaseOf(texts []string) Release {
	var release Release
	for _, text := range texts {
		_ = release.Add(text)
	}
	return release
}

// Values yields the values that are released one by one.
func (r Release) Values() iter.Seq[indicator.Key] { return maps.Keys(r.values) }

// Add takes a reason or a value, in any spelling.
func (r *Release) Add(text string) error {
	if r.reasons == nil {
		r.reasons, r.values = map[Reason]bool{}, map[indicator.Key]bool{}
	}
	switch reason := Reason(strings.ToLower(strings.TrimSpace(text))); reason {
	case Credentials, Personal:
		return fmt.Errorf("%s cannot be released as a whole; give each URL in full", reason)
	case LowConfidence:
		return fmt.Errorf("%s cannot be released as a whole; give each value, or lower min_confidence", reason)
	case KnownGood:
		return fmt.Errorf("%s cannot be released as a whole; give each built-in value, or take your own off the provider's list", reason)
	case Unsupported, BadValue:
		return fmt.Errorf("%s cannot be released, since the service has no key for such a value; correct it in its file", reason)
	default:
		if reason.CanBeReleasedWhole() {
			r.reasons[reason] = true
			return nil
		}
	}
	key, err := ParseValue(text)
	if refusal, refused := errors.AsType[*indicator.Error](err); refused {
		return fmt.Errorf("the value %s, so it cannot be filed. Give an address, URL, domain, hash or CVE, or one of the reasons %v",
			refusal.Reason, releasable)
	}
	r.values[key] = true
	return nil
}

// ParseValue reads a value of any type that the user names.
func ParseValue(text string) (indicator.Key, error) {
	key, err := indicator.InferKey(text)
	if err != nil && strings.Contains(text, ".") { // A doubtful name may fail the tests that a value of no given type must pass.
		return indicator.ParseKey(indicator.URL, text)
	}
	return key, err
}

// ParseRelease checks one element of release.
func ParseRelease(text string) (string, error) { return text, new(Release).Add(text) }

// ParseColumn checks one element of columns.
func ParseColumn(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("give the name of a column, as its header has it")
	}
	return text, nil
}

// ParseTLP reads an argument such as assume_tlp.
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
