package stix

import (
	"regexp"
	"strings"
)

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
	tlpLabel      = regexp.MustCompile(`(?i)\bTLP[ :_-]*(WHITE|CLEAR|GREEN|AMBER[ +_-]*STRICT|AMBER|RED)\b`)

	wellKnownMarkings = map[string]TLP{
		"613f2e26-407d-48c7-9eca-b8e91df99dc9": White,
		"34098fce-860f-48ae-8e50-ebd3cc5e41da": Green,
		"f88d31f6-486f-44da-b317-01333bde0b82": Amber,
		"5e57c739-391a-4eb3-b6be-7d15ca92d5ed": Red,
		// TLP 2.0
		"94868c89-83c2-464b-929b-a1a8aa3c8487": Clear,
		"bab4a63c-aed9-4cf5-a766-dfca5abac2bb": Green,
		"55d920b0-5e8b-4f79-9ee9-91f868d9b421": Amber,
		"939a9414-2ddd-4d32-a0cd-375ea402b003": AmberStrict,
		"e828b379-4e03-4974-9ac4-e53a884c97c1": Red,
		// OpenCTI's own
		"826578e1-40ad-459f-bc73-ede076f81f37": AmberStrict,
	}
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

// tlpOfColour reads a field that surely holds a TLP colour. One that it cannot read counts as RED,
// since taking it for no marking could publish the file.
func tlpOfColour(colour string) TLP {
	switch bareColour(colour) {
	case "", "NONE", "NOCOLOR", "NOTSPECIFIED", "UNSPECIFIED":
		return Unmarked
	}
	if t, ok := ParseTLP(colour); ok {
		return t
	}
	return Red
}

// tlpOfStatement reads the first TLP label in a marking written as free text.
func tlpOfStatement(statement string) TLP {
	label := tlpLabel.FindString(statement)
	if label == "" {
		return Unmarked
	}
	return tlpOfColour(label)
}
