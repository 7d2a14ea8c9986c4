package blocklist

import (
	"maps"
	"slices"
)

// cappedSet keeps the first values that it is given, up to its limit if it has one.
type cappedSet struct {
	values     map[string]bool
	limit      int
	overflowed bool
}

func (s *cappedSet) add(value string) {
	switch {
	case s.values == nil:
		s.values = map[string]bool{value: true}
	case s.limit == 0 || len(s.values) < s.limit:
		s.values[value] = true
	case !s.values[value]:
		s.overflowed = true
	}
}

func (s *cappedSet) sorted() []string { return slices.Sorted(maps.Keys(s.values)) }
