// Package tlp reads and orders Traffic Light Protocol markings.
package tlp

import (
	"strings"
	"unicode"
)

// Level is a Traffic Light Protocol marking. A greater one is more restrictive, but see Above.
type Level int

// The markings of TLP 1 and 2.
const (
	Unmarked Level = iota
	White
	Clear
	Green
	Amber
	AmberStrict
	Red
)

var names = [...]string{"", "WHITE", "CLEAR", "GREEN", "AMBER", "AMBER+STRICT", "RED"}

func (t Level) String() string { return names[t] }

// Restricted reports whether t is above WHITE or CLEAR.
func (t Level) Restricted() bool { return t > Clear }

// Above reports whether t is more restrictive than other. WHITE and CLEAR are one level.
func (t Level) Above(other Level) bool {
	return t > other && (t != Clear || other != White)
}

// Parse reads a marking's name in any letter case, with or without "TLP" before it.
func Parse(name string) (Level, bool) {
	name = bareColour(name)
	for t := White; t <= Red; t++ {
		if name == strings.ReplaceAll(t.String(), "+", "") {
			return t, true
		}
	}
	return Unmarked, false
}

// bareColour keeps only the letters and digits of a name, in capitals and without "TLP".
func bareColour(name string) string {
	return strings.TrimPrefix(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, name), "TLP")
}
