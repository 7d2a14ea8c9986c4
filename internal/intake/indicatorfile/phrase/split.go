package phrase

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
)

// gap is what parts a word from the one before it. A greater one parts more.
type gap uint8

const (
	space   gap = iota // one space, as in a sentence
	equals             // =
	comma              // , or ;
	bracket            // an opening bracket, or an arrow
	divider            // a colon, a dash, a bar, a tab or several spaces
)

var (
	// A mark with a space beside it would otherwise be cut off its value.
	spacedMark        = regexp.MustCompile(`(?i) ?(\[ ?(?:\.|dot|:|://|@|at) ?\]|[({](?:\.|dot)[)}]) ?`)
	spacedMarkSigns   = []string{" [", "[ ", "] ", " (.", ".) ", " {.", ".} ", "(dot)"}
	leadingMark       = regexp.MustCompile(`(?i)^[\[({](\.|dot|://|:/|:|//|/|@|at)[\])}]`)
	regularExpression = regexp.MustCompile(`^\^|\[\^|\[\w-\w|\\\.[(*]|\.[*+]\\|\{\d+,\d*\}|\)\\\.`)
	// A password that was cut at a space would not be known for one, and so be shown.
	spacedPassword = regexp.MustCompile(`://[^/\s:@\[]+:\d*\pL[^/\s@]*( [^/\s@]+){1,3}@`)
	// A second URL in the query is a redirect's target; before it, it is a neighbour.
	nextURL = regexp.MustCompile(`(?i)^[,;|][a-z]{3,6}\[?:\]?//`)
	// startsNote matches a comma and the first word of a note, as in "http://example.com/a,first stage".
	startsNote   = regexp.MustCompile(`,[a-zA-Z][a-zA-Z-]+ \w$`)
	numberInList = regexp.MustCompile(`^,\d+($|[,&])`)
	arrow        = regexp.MustCompile(` ?-+> ?`)
	prefixLength = regexp.MustCompile(`^[\d.\[\]a-fA-F:]+/\d{1,3}$`)

	gapOf = [256]gap{'=': equals, ',': comma, ';': comma, '(': bracket, '|': divider}

	widePunctuation = strings.NewReplacer("：", ": ", "，", ", ", "、", ", ", "；", "; ", "（", " (", "）", ") ", "。", " ",
		"—", " - ", "“", `"`, "”", `"`, "‘", "'", "’", "'", "«", `"`, "»", `"`, "→", " -> ", "•", " - ")
)

// split cuts a line into words, without their punctuation and markup.
func split(line string) []word {
	if slices.ContainsFunc(spacedMarkSigns, func(sign string) bool { return strings.Contains(line, sign) }) {
		line = spacedMark.ReplaceAllString(line, "$1")
	}
	if strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
		line = widePunctuation.Replace(line)
	}
	if strings.Contains(line, "->") {
		line = arrow.ReplaceAllString(line, " -> ")
	}
	if strings.Contains(line, "@") {
		line = spacedPassword.ReplaceAllStringFunc(line, func(text string) string { return strings.ReplaceAll(text, " ", "%20") })
	}
	s := splitter{words: make([]word, 0, 8)}
	for line != "" {
		field := strings.TrimLeftFunc(line, unicode.IsSpace)
		if blank := line[:len(line)-len(field)]; blank == "\t" || len(blank) > 1 && blank != "\u00a0" {
			s.widen(divider)
		}
		end := strings.IndexFunc(field, unicode.IsSpace)
		if end < 0 {
			end = len(field)
		}
		s.addField(field[:end], strings.Contains(field[:end], ",") && startsNote.MatchString(field[:min(end+2, len(field))]))
		line = field[end:]
	}
	return s.words
}

type splitter struct {
	words []word
	// gap is what has been seen since the last word.
	gap    gap
	inLink bool
}

func (s *splitter) widen(to gap) { s.gap = max(s.gap, to) }

func (s *splitter) add(w word) {
	w.gap, w.isLinkTarget, s.gap, s.inLink = s.gap, s.inLink, space, false
	s.words = append(s.words, w)
}

// addField takes text with no space in it. isRow says that its commas part cells, even after a URL.
func (s *splitter) addField(field string, isRow bool) {
	switch {
	case field == "->" || field == "=>":
		s.widen(bracket)
		return
	case strings.Trim(field, "-–/+") == "":
		s.widen(divider)
		return
	case isRegularExpression(field):
		s.add(word{text: field, shape: noKey, refusal: &indicator.Error{Text: field, Reason: isPattern}})
		return
	}
	for field != "" {
		end := pieceEnd(field, isRow)
		s.addPiece(field[:end])
		if end == len(field) {
			return
		}
		isRow = isRow || field[end] == ',' && end > 0 && !strings.Contains(field[:end], ".")
		s.widen(gapOf[field[end]])
		s.inLink = end > 0 && field[end-1:end+1] == "]("
		field = field[end+1:]
	}
}

// isRegularExpression keeps a pattern in one piece, since an alternative in it could pass for a domain.
func isRegularExpression(field string) bool {
	hasSigns := strings.ContainsAny(strings.ReplaceAll(field, "[.]", ""), `^[\{`)
	return hasSigns && !strings.Contains(field, "/") && regularExpression.MatchString(field)
}

// pieceEnd finds the first character that parts two words. Few do inside the path of a URL.
func pieceEnd(field string, isRow bool) int {
	var dotted, inPath, inQuery bool
	for i := 0; i < len(field); i++ {
		switch c := field[i]; c {
		case '.':
			dotted = true
		case '/', '?':
			inPath, inQuery = inPath || dotted, inQuery || dotted && c == '?'
		case '"', '`':
			return i
		case '<', '>': // Inside a URL these stand for a part that varies.
			if !strings.Contains(field[:min(i, 12)], "//") || c == '>' && strings.Trim(field[i+1:min(i+3, len(field))], ".,") == "" {
				return i
			}
		case ',', ';', '|':
			if i > 0 && strings.HasPrefix(field[i-1:], "[,]") {
				continue
			}
			endsCell := isRow && c == ',' && (!inQuery || !numberInList.MatchString(field[i:]))
			if !inPath || endsCell || !inQuery && nextURL.MatchString(field[i:]) || i < 48 && prefixLength.MatchString(field[:i]) {
				return i
			}
		case '(':
			if mark := leadingMark.FindString(field[i:]); mark != "" {
				dotted, i = true, i+len(mark)-1
			} else if !inPath || field[i-1] == ']' {
				return i
			}
		case '=', ')':
			if !inPath {
				return i
			}
		}
	}
	return len(field)
}

// addPiece takes a word with its punctuation.
func (s *splitter) addPiece(piece string) {
	core := trimPunctuation(piece)
	if core != "" {
		s.addCore(core)
	}
	switch tail := piece[strings.Index(piece, core)+len(core):]; {
	case strings.ContainsAny(tail, ":|"):
		s.widen(divider)
	case strings.ContainsAny(tail, ",;"):
		s.widen(comma)
	}
}
