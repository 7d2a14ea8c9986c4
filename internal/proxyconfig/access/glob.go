package access

import (
	"slices"
	"strings"
	"unicode"
)

// glob is a pattern, or the path and query of a request. Wildcards are negative, so a request's own * and ? stay characters.
type glob []rune

const (
	anyRun rune = -1 - iota // *
	anyOne                  // ?
)

// parseGlob reads a pattern. With escapes, a backslash makes the next character plain.
func parseGlob(pattern string, escapes bool) glob {
	var g glob
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped:
			g, escaped = append(g, r), false
		case r == '\\' && escapes:
			escaped = true
		case r == '*' && g.endsWith(anyRun):
		case r == '*':
			g = append(g, anyRun)
		case r == '?':
			g = append(g, anyOne)
		default:
			g = append(g, r)
		}
	}
	return g
}

// then returns g with more at its end. It never doubles a *.
func (g glob) then(more ...rune) glob {
	if g.endsWith(anyRun) && more[0] == anyRun {
		more = more[1:]
	}
	return slices.Concat(g, more)
}

func (g glob) endsWith(r rune) bool { return len(g) > 0 && g[len(g)-1] == r }

func isWildcard(r rune) bool { return r < 0 }

// prefix is the text before the first wildcard.
func (g glob) prefix() string {
	if i := slices.IndexFunc(g, isWildcard); i >= 0 {
		return string(g[:i])
	}
	return string(g)
}

func (g glob) hasInnerWildcard() bool {
	i := slices.IndexFunc(g, isWildcard)
	return i >= 0 && (i < len(g)-1 || g[i] == anyOne)
}

// example is one text that g matches.
func (g glob) example() string {
	var text strings.Builder
	for _, r := range g {
		if isWildcard(r) {
			r = 'x'
		}
		text.WriteRune(r)
	}
	return text.String()
}

// id is equal for equal globs. It spells the wildcards as control characters.
func (g glob) id() string {
	id := make([]rune, len(g))
	for i, r := range g {
		id[i] = max(r, -r)
	}
	return string(id)
}

func (g glob) lower() glob {
	lower := make(glob, len(g))
	for i, r := range g {
		lower[i] = unicode.ToLower(r)
	}
	return lower
}

// fit says how much of a set of requests something takes.
type fit int

const (
	none fit = iota
	some     // or it cannot be told
	all
)

// fit says how many of the texts that target stands for g matches.
func (g glob) fit(target glob, backtrack bool) fit {
	switch {
	case !g.overlaps(target):
		return none
	case !backtrack:
		return g.fitWithoutBacktracking(target)
	case g.backtrack(target, func(own, other rune) bool { return own == other || own == anyOne && other != anyRun }):
		return all
	default:
		return some
	}
}

// fitWithoutBacktracking has each * stop at the first occurrence of the character after it.
func (g glob) fitWithoutBacktracking(target glob) fit {
	for ; len(g) > 0; g = g[1:] {
		switch {
		case g[0] == anyRun && len(g) == 1:
			return all
		case g[0] == anyRun && g[1] == anyOne:
			return some
		case g[0] == anyRun:
			for ; len(target) > 0 && target[0] != g[1]; target = target[1:] {
				// A wildcard of the target may hold the character, unless it is a * that stops there too.
				if stopsThere := target[0] == anyRun && len(target) > 1 && target[1] == g[1]; isWildcard(target[0]) && !stopsThere {
					return some
				}
			}
		case len(target) == 0:
			return none
		case g[0] == target[0] || g[0] == anyOne && target[0] != anyRun:
			target = target[1:]
		case isWildcard(target[0]):
			return some
		default:
			return none
		}
	}
	if len(target) == 0 {
		return all
	}
	if slices.Equal(target, glob{anyRun}) {
		return some
	}
	return none
}

// backtrack matches with a * that takes as much of target as it needs. takes compares any other character.
func (g glob) backtrack(target glob, takes func(own, other rune) bool) bool {
	at, next := 0, 0
	star, resume := -1, 0
	for next < len(target) {
		switch {
		case at < len(g) && g[at] == anyRun:
			star, resume = at, next
			at++
		case at < len(g) && takes(g[at], target[next]):
			at, next = at+1, next+1
		case star >= 0:
			resume++
			at, next = star+1, resume
		default:
			return false
		}
	}
	return at == len(g) || at == len(g)-1 && g[at] == anyRun
}

// overlaps reports whether some text matches both, if * backtracks.
func (g glob) overlaps(other glob) bool {
	agree := func(a, b rune) bool { return a == b || a == anyOne || b == anyOne }
	for i := 0; i < min(len(g), len(other)) && g[i] != anyRun && other[i] != anyRun; i++ {
		if !agree(g[i], other[i]) {
			return false
		}
	}
	if !slices.Contains(other, anyRun) {
		return g.backtrack(other, agree)
	}
	if !slices.Contains(g, anyRun) {
		return other.backtrack(g, agree)
	}
	// With a * in each, one can take whatever the other has in its middle. So only the ends must agree.
	for i, j := len(g)-1, len(other)-1; g[i] != anyRun && other[j] != anyRun; i, j = i-1, j-1 {
		if !agree(g[i], other[j]) {
			return false
		}
	}
	return true
}

// Covers reports whether an ordinary pattern, whose * backtracks, surely matches all that another does.
func Covers(pattern, other string) bool {
	return parseGlob(pattern, false).fit(parseGlob(other, false), true) == all
}

// Matches reports whether an ordinary pattern, whose * backtracks, matches text.
func Matches(pattern, text string) bool {
	return parseGlob(pattern, false).fit(glob(text), true) == all
}
