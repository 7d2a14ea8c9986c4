package knowngood

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// patternList is the entries of one warning list that match a key's text.
type patternList struct {
	source      string
	types       []indicator.Type
	expressions []expression
	substrings  []string
	// remover deletes the substrings from a text. It looks for all of them in one pass, however many there are.
	remover *strings.Replacer
}

type expression struct {
	*regexp.Regexp
	written string
}

var (
	// MISP writes an expression as PHP does: between delimiters, with flags after them.
	delimited    = regexp.MustCompile(`^(?:/(.*)/|#(.*)#|~(.*)~)([imsuD]*)$`)
	wildcardName = regexp.MustCompile(`^[\w*-]+(\.[\w*-]+)+$`)
)

func (l *patternList) addExpression(written string) error {
	if len(l.types) == 0 {
		return nil // The list is about something else, such as phone numbers.
	}
	source := written
	if parts := delimited.FindStringSubmatch(written); parts != nil {
		source = parts[1] + parts[2] + parts[3]
		if strings.Contains(parts[4], "i") {
			source = "(?i)" + source
		}
	}
	compiled, err := regexp.Compile(source)
	if err != nil {
		return fmt.Errorf("%s is not a regular expression in RE2 syntax: %w", indicator.Quote(written), err)
	}
	l.expressions = append(l.expressions, expression{compiled, written})
	return nil
}

// addWildcardName takes a name such as *-files.example.com, and reports whether the text is one.
func (l *patternList) addWildcardName(written string) bool {
	if !strings.Contains(written, "*") || !wildcardName.MatchString(written) {
		return false
	}
	name := strings.ReplaceAll(regexp.QuoteMeta(written), `\*`, `[\w-]*`)
	l.expressions = append(l.expressions, expression{regexp.MustCompile(`(?i)^(\w+://)?([\w-]+\.)*` + name + `(:\d+)?([/?#]|$)`), written})
	return true
}

// finish readies the list for use, and reports whether it has any patterns.
func (l *patternList) finish() bool {
	var pairs []string
	for _, substring := range l.substrings {
		pairs = append(pairs, strings.ToLower(substring), "")
	}
	l.remover = strings.NewReplacer(pairs...)
	return len(l.substrings)+len(l.expressions) > 0
}

func (l patternList) appliesTo(keyType indicator.Type) bool { return slices.Contains(l.types, keyType) }

func (l patternList) covers(key indicator.Key) bool {
	if !l.appliesTo(key.Type) {
		return false
	}
	text := textOf(key)
	lower := strings.ToLower(text)
	left, _ := l.remover.WriteString(io.Discard, lower)
	return left < len(lower) || slices.ContainsFunc(l.expressions, func(e expression) bool { return e.MatchString(text) })
}

// entryFor returns the first entry that covers the key.
func (l patternList) entryFor(key indicator.Key) *entry {
	text := textOf(key)
	for _, e := range l.expressions {
		if e.MatchString(text) {
			return &entry{text: e.written, source: l.source}
		}
	}
	i := slices.IndexFunc(l.substrings, func(s string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(s)) })
	return &entry{text: l.substrings[i], source: l.source}
}

// textOf spells a key as MISP does, which is a hash without its algorithm.
func textOf(key indicator.Key) string {
	if key.Type == indicator.Malware {
		_, digits, _ := strings.Cut(key.Value, ":")
		return digits
	}
	return key.Value
}
