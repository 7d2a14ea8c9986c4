package field

import (
	"math"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// Words returns a title, a name or a description as a record keeps it.
func Words(text string) string {
	return strings.Clone(record.Brief(strings.TrimSpace(text))) // A part of the file's text would keep all of it in memory.
}

// Tags returns a value's tags as a record keeps them. Of a long list it keeps only the Verdicts.
func Tags(tags []string) string {
	if all := strings.Join(tags, "\n"); record.Brief(all) == all {
		return Words(all)
	}
	return Verdicts(tags)
}

// Verdicts returns the first tag that calls its values harmless or withdrawn, if any.
// An event's tags are cut down to that, so that its values do not each pay for all of them.
func Verdicts(tags []string) string {
	for _, tag := range tags {
		if tag = tag[:min(len(tag), vocabulary.MaxLabelSize)]; vocabulary.SaysHarmless(tag) || vocabulary.SaysWithdrawn(tag) {
			return Words(tag)
		}
	}
	return ""
}

// confidenceWords follow the scales in appendix A of STIX 2.1, and MISP's taxonomy.
var confidenceWords = map[string]uint8{
	"none": 0, "low": 15, "medium": 50, "moderate": 50, "high": 85,
	"unconfident": 0, "rarely-confident": 25, "fairly-confident": 50, "usually-confident": 75, "completely-confident": 100,
}

// Confidence reads a number from 0 to 100, or a word such as "High".
func Confidence(text string) (confidence uint8, rated bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if confidence, rated = confidenceWords[text]; rated || text == "" {
		return confidence, rated
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && 0 <= number && number <= 100 {
		return uint8(math.Floor(number)), true
	}
	return 0, false
}
