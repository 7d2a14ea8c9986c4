package scan

import (
	"regexp"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
)

var (
	// attached matches a value with a footnote, a possessive, Markdown's underscores or the b' of a string that Python printed.
	attached = regexp.MustCompile(`^(.+?)(?:\.?\[\d{1,3}\]|'s)$|^_+(.+?)_+$|^[bu]'(.+)$`)
	embedded = regexp.MustCompile(`(?i)\b(CVE-\d{4}-\d{4,}|[\da-f]{64}|[\da-f]{40}|[\da-f]{32})\b`)
	// buried matches what may be a value in the middle of other text, and a browser's version so as to pass it.
	buried = regexp.MustCompile(`[A-Z][a-z]+/[\d.]+|(?i:CVE-\d{4}-\d{4,}|[\da-f]{32,}|(\d+(\.|\[\.\])){3,}\d+|` +
		`[a-z\d][a-z\d.-]*(\[\.\][a-z\d.-]*[a-z\d])+)|\b[a-z\d][a-z\d.-]*\.[a-z]{2,}\b`)
)

// addPiece takes a word with its punctuation.
func (s *splitter) addPiece(piece string) {
	core := trimPunctuation(piece)
	if core != "" {
		s.addCore(core)
	}
	switch tail := piece[strings.Index(piece, core)+len(core):]; {
	case strings.ContainsAny(tail, ":|"):
		s.gap = divider
	case strings.ContainsAny(tail, ",;"):
		s.gap = max(s.gap, comma)
	}
}

// addCore takes a word with no punctuation around it. If that is no value, there may be some inside it.
func (s *splitter) addCore(core string) {
	w := classify(core)
	if w.isValid() || isOrdinary(core) || len(core) > maxWordSize {
		s.add(w)
		return
	}
	if before, after, found := strings.Cut(core, ":"); found && !strings.HasSuffix(before, "[") {
		left, right := classify(trimPunctuation(before)), classify(trimPunctuation(after))
		_, isAlgorithm := indicator.HashAlgorithm(before)
		isLabel := left.Facts.Has(record.FileLike) || !left.isValue() && len(before) > 1 && unicode.IsLetter(rune(before[0]))
		if end := s.end; left.Key.Type == indicator.Malware || isLabel && right.isValid() && !isAlgorithm {
			s.end = s.start + len(before)
			s.add(left)
			s.gap, s.start, s.end = divider, s.end+1, end
			s.add(right)
			return
		}
	}
	if match := attached.FindStringSubmatch(core); match != nil {
		if inner := classify(strings.Join(match[1:], "")); inner.isValid() {
			w = inner
		}
	}
	if s.add(w); w.isValue() {
		return
	}
	for _, value := range embedded.FindAllString(core, -1) { // as in CVE-2021-26855/CVE-2021-27065
		s.add(classify(value))
	}
	for _, inner := range valuesInside(embedded.ReplaceAllString(core, " ")) { // as in root@192.0.2.1:22
		inner.Facts |= record.Odd
		s.add(inner)
	}
}

func valuesInside(text string) (found []word) {
	for _, value := range buried.FindAllString(text, -1) {
		if inner := classify(value); inner.isValid() {
			found = append(found, inner)
		}
	}
	return found
}

// trimPunctuation leaves the brackets that belong to a value, as in [2001:db8::1]:443 and example.com/a(1).
func trimPunctuation(piece string) string {
	for len(piece) > 2 && piece[0] == '+' && piece[len(piece)-1] == '+' { // AsciiDoc's quotes
		piece = piece[1 : len(piece)-1]
	}
	core := strings.TrimLeft(piece, "'*")
	if strings.HasPrefix(core, ".") && !strings.HasPrefix(piece, "**") {
		core = piece // a wildcard
	}
	if strings.HasSuffix(core, "...") && len(core) > 16 || strings.HasSuffix(core, ".*") && !strings.HasPrefix(piece, "*") ||
		strings.HasSuffix(core, "::") && strings.Count(core, ":") > 2 {
		return core
	}
	for range 3 {
		core = strings.TrimLeft(strings.TrimRight(core, ".,;:|!?'*"), "'")
		if !strings.ContainsAny(core, "()[]{}") {
			break
		}
		for _, pair := range []string{"()", "[]", "{}"} {
			opening, closing := pair[:1], pair[1:]
			excess := strings.Count(core, opening) - strings.Count(core, closing)
			switch starts, ends := strings.HasPrefix(core, opening), strings.HasSuffix(core, closing); {
			case starts && ends && excess == 0:
				core = core[1 : len(core)-1]
			case starts && excess > 0:
				core = core[1:]
			case ends && excess < 0:
				core = core[:len(core)-1]
			}
		}
	}
	return core
}
