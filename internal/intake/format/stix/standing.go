package stix

import (
	"cmp"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/record"
)

// standing is what a document says about a group of values.
type standing struct {
	marking
	facts record.Facts
	// negated values are what an indicator excludes, and are not reported.
	negated bool

	rated      bool
	confidence uint8
	// until is when the values expire, or zero.
	until time.Time

	name, remark, tags, heading string
}

// marking is the highest of some markings.
type marking struct {
	level      tlp.Level
	unresolved bool
}

func (m marking) with(other marking) marking {
	return marking{max(m.level, other.level), m.unresolved || other.unresolved}
}

// and is the standing of values to which both apply. The words and the rating of s, which is nearer, come first.
func (s standing) and(outer standing) standing {
	s.marking, s.facts, s.negated = s.with(outer.marking), s.facts|outer.facts, s.negated || outer.negated
	if outlasts(s.until, outer.until) {
		s.until = outer.until
	}
	if !s.rated {
		s.confidence, s.rated = outer.confidence, outer.rated
	}
	s.name, s.remark = cmp.Or(s.name, outer.name), cmp.Or(s.remark, outer.remark)
	s.tags, s.heading = cmp.Or(s.tags, outer.tags), cmp.Or(s.heading, outer.heading)
	return s
}

// or is the standing of values that are used twice: that of the use which holds them back less, with the markings of both.
func (s standing) or(other standing) standing {
	both := s.with(other.marking)
	switch {
	case s.negated != other.negated:
		if s.negated {
			s = other
		}
	case other.facts < s.facts, other.facts == s.facts && outlasts(other.until, s.until):
		s = other
	}
	s.marking = both
	return s
}

func (s standing) context(title string) record.Context {
	return record.Context{
		Heading: cmp.Or(s.heading, title), Name: s.name, Remark: s.remark, Tags: s.tags,
		TLP: s.level, Unresolved: s.unresolved, Rated: s.rated, Confidence: s.confidence, ValidUntil: s.until,
	}
}

func outlasts(a, b time.Time) bool { return !b.IsZero() && (a.IsZero() || a.After(b)) }

// parseTime takes a time with no zone for UTC, and returns zero for text that is no time.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", time.DateTime, time.DateOnly} {
		if parsed, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return parsed.UTC()
		}
	}
	return time.Time{}
}

// parseExpiry also returns the fact that the text, if any, is no time.
func parseExpiry(text string) (time.Time, record.Facts) {
	if text == "" {
		return time.Time{}, 0
	}
	until := parseTime(text)
	return until, record.UnclearDate.If(until.IsZero())
}
