package stix

import "strings"

// TLP is a Traffic Light Protocol marking. A greater one is more restrictive, but see Above.
type TLP int

// The markings of TLP 1 and 2.
const (
	Unmarked TLP = iota
	White
	Clear
	Green
	Amber
	AmberStrict
	Red
)

var (
	tlpNames      = [...]string{"", "WHITE", "CLEAR", "GREEN", "AMBER", "AMBER+STRICT", "RED"}
	tlpSeparators = strings.NewReplacer(":", "", "_", "", "-", "", "+", "", " ", "")
)

func (t TLP) String() string { return tlpNames[t] }

// Restricted reports whether t is above WHITE or CLEAR.
func (t TLP) Restricted() bool { return t > Clear }

// Above reports whether t is more restrictive than other. WHITE and CLEAR are one level.
func (t TLP) Above(other TLP) bool {
	return t > other && (t != Clear || other != White)
}

// ParseTLP reads a marking's name in any letter case, with or without "TLP" before it.
func ParseTLP(name string) (TLP, bool) {
	name = bareColour(name)
	for t := White; t <= Red; t++ {
		if name == bareColour(t.String()) {
			return t, true
		}
	}
	return Unmarked, false
}

func bareColour(name string) string {
	return strings.TrimPrefix(tlpSeparators.Replace(strings.ToUpper(strings.TrimSpace(name))), "TLP")
}
