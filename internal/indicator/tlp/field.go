package tlp

import (
	"regexp"
	"slices"
	"strings"
)

var (
	fieldName    = regexp.MustCompile(`(^|[^A-Za-z])(?i:tlp|traffic.?light)|[a-z]T(LP|lp)`)
	notTheColour = regexp.MustCompile(`(?i)version|url|description|id$`)
)

// OfColour reads a field that surely holds a TLP colour. One that it cannot read counts as RED,
// since taking it for no marking could publish the file.
func OfColour(colour string) Level {
	if bareColour(colour) == "" || SaysNone(colour) {
		return Unmarked
	}
	if level, ok := Parse(colour); ok {
		return level
	}
	return Red
}

// SaysNone reports whether text stands in a colour's place to say that there is no marking.
func SaysNone(text string) bool {
	return slices.Contains([]string{"NONE", "NULL", "NA", "NOCOLOR", "NOCOLOUR", "NOTSPECIFIED", "UNSPECIFIED"}, bareColour(text))
}

// NamesColour reports whether a field or column of this name holds a TLP colour, as "tlp" and "x_acme_tlp_level" do.
func NamesColour(name string) bool {
	return nextMention(name, 0) >= 0 && fieldName.MatchString(name) && !notTheColour.MatchString(name)
}

// OfField returns the marking in a named field: a colour if the name says so, and otherwise any label in its text.
func OfField(name, text string) Level {
	level := Scan(text)
	if level == Unmarked && NamesColour(name) && !strings.EqualFold(text, "false") {
		return OfColour(text)
	}
	return level
}
