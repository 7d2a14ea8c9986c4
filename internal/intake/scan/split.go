package scan

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/intake/record"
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

// respellings bring a line into the form that the splitter knows. Each is tried only on a line that has one of its signs.
var respellings = []struct {
	signs   []string
	pattern *regexp.Regexp
	with    string
}{
	// A mark with a space beside it would be cut off its value.
	{
		[]string{" [", "[ ", "] ", " (.", ".) ", " {.", ".} ", "(dot)"},
		regexp.MustCompile(`(?i) ?(\[ ?(?:\.|dot|:|://|@|at) ?\]|[({](?:\.|dot)[)}]) ?`), "$1",
	},
	// A dot in words or of another script becomes a mistyped mark, so that no half of the name passes for all of it.
	{[]string{" dot ", " DOT ", "。", "．", "｡"}, regexp.MustCompile(`\b(?: dot | DOT |[。．｡])\b`), "[,]"},
	// A range or a block with uneven spaces would give its ends for single addresses.
	{[]string{" -", "- ", "~", ".."}, regexp.MustCompile(`(\.\]?\d{1,3})(?: -|- |~|\.\.)(\d{1,3}\[?\.\]?\d{1,3}\[?\.)`), "$1 - $2"},
	{[]string{" /"}, regexp.MustCompile(`(\d\[?\.\]?\d{1,3}) / ?([89]|[12]\d|3[012])(\s|$)`), "$1/$2$3"},
	// AsciiDoc's link with a hash for its title becomes Markdown's.
	{[]string{"]"}, regexp.MustCompile(`(https?://[^\s\[]+)\[([\da-fA-F]{32,64})\]`), "[$2]($1)"},
	{[]string{"->"}, regexp.MustCompile(` ?-+> ?`), " -> "},
	{[]string{" @ ", " (at) "}, regexp.MustCompile(`([a-z]) (?:@|\(at\)) ([\w-]+\[?\.\]?[a-z])`), "$1@$2"},
	// A password that was cut at a space would not be known for one, and so be shown.
	{[]string{"@"}, regexp.MustCompile(`(://[^/\s:@\[]+:\d*\pL[^/\s@]*)(?: [^/\s@]+){0,2} ([^/\s@]+@)`), "$1%20$2"},
	{[]string{"</", "<br", "<BR"}, regexp.MustCompile(`(?i)</[a-z]+\d?>|<br ?/?>`), "\t"},
}

var (
	widePunctuation = strings.NewReplacer("：", ": ", "，", ", ", "、", ", ", "；", "; ", "（", " (", "）", ") ", "。", " ",
		"—", " - ", "“", `"`, "”", `"`, "‘", "'", "’", "'", "«", `"`, "»", `"`, "→", " -> ", "•", " - ")

	leadingMark       = regexp.MustCompile(`(?i)^[\[({](\.|dot|://|:/|:|//|/|@|at)[\])}]`)
	regularExpression = regexp.MustCompile(`^\^|\[\^|\[\w-\w|\\\.[(*]|\.[*+]\\|\{\d+,\d*\}|\)\\\.`)
	// A second URL in the query is a redirect's target; before it, it is a neighbour.
	nextURL = regexp.MustCompile(`(?i)^[,;|][a-z]{3,6}\[?:\]?//`)
	// startsNote matches a comma and the first word of a note, as in "http://example.com/a,first stage".
	startsNote   = regexp.MustCompile(`,[a-zA-Z][a-zA-Z-]+ \w$`)
	numberInList = regexp.MustCompile(`^,\d+($|[,&])`)
	// userInURL is passed whole, since a password may hold any punctuation.
	userInURL    = regexp.MustCompile(`^[a-zA-Z]+://[\w-]+:[^/@]{1,100}@`)
	prefixLength = regexp.MustCompile(`^[\d.\[\]a-fA-F:]+/\d{1,3}$`)

	gapOf = [256]gap{'=': equals, ',': comma, ';': comma, '(': bracket, '|': divider}
)

// maxWords bounds the memory for one line. The splitter stops just past it.
const maxWords = 250_000

type splitter struct {
	words []word
	// gap is what has been seen since the last word, and start and end are the offsets of the piece that is being read.
	gap        gap
	start, end int
	// facts are those of the next word, and struck says that it stands between two ~~.
	facts  record.Facts
	struck bool
}

// split cuts a line into words, without their punctuation and markup. Their offsets are in the line that it returns.
func split(line string) ([]word, string) {
	for _, each := range respellings {
		if slices.ContainsFunc(each.signs, func(sign string) bool { return strings.Contains(line, sign) }) {
			line = each.pattern.ReplaceAllString(line, each.with)
		}
	}
	if strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
		line = widePunctuation.Replace(line)
	}
	s, strikes := splitter{words: make([]word, 0, 8)}, strings.Count(line, "~~") > 1
	for rest := line; rest != "" && len(s.words) <= maxWords; {
		field := strings.TrimLeftFunc(rest, unicode.IsSpace)
		if blank := rest[:len(rest)-len(field)]; blank == "\t" || len(blank) > 1 && blank != "\u00a0" {
			s.gap = divider
		}
		end := strings.IndexFunc(field, unicode.IsSpace)
		if end < 0 {
			end = len(field)
		}
		s.start, rest = len(line)-len(field), field[end:]
		isRow := strings.Contains(field[:end], ",") && startsNote.MatchString(field[:min(end+2, len(field))])
		if !strikes {
			s.addField(field[:end], isRow)
			continue
		}
		for i, piece := range strings.Split(field[:end], "~~") {
			s.struck = s.struck != (i > 0)
			s.start = min(s.start+min(i, 1)*len("~~"), len(line)-len(rest)-len(piece))
			s.addField(piece, isRow)
		}
	}
	return s.words, line
}

func (s *splitter) add(w word) {
	w.gap, w.start, w.end, w.Facts = s.gap, s.start, s.end, w.Facts|s.facts|record.StruckOut.If(s.struck)
	s.words, s.gap, s.facts = append(s.words, w), space, 0
}

// addField takes text with no space in it. isRow says that its commas part cells, even after a URL.
func (s *splitter) addField(field string, isRow bool) {
	s.end = s.start + len(field)
	switch {
	case field == "->" || field == "=>":
		s.gap = max(s.gap, bracket)
	case field != "" && strings.Trim(field, "-–/+") == "":
		s.gap = divider
	case isRegularExpression(field):
		// It stays in one piece, since an alternative in it could pass for a domain.
		s.add(word{text: field, Value: record.Refused(field, isPattern, record.OtherKind)})
	default:
		s.addPieces(field, isRow)
	}
	s.start = s.end
}

func isRegularExpression(field string) bool {
	hasSign := strings.ContainsAny(strings.ReplaceAll(field, "[.]", ""), `^[\{`)
	return hasSign && len(field) <= maxWordSize && !strings.Contains(field, "/") && regularExpression.MatchString(field)
}

func (s *splitter) addPieces(field string, isRow bool) {
	for field != "" && len(s.words) <= maxWords {
		end := pieceEnd(field, isRow)
		s.end = s.start + end
		s.addPiece(field[:end])
		if end == len(field) {
			return
		}
		isRow = isRow || field[end] == ',' && end > 0 && !strings.Contains(field[:end], ".")
		s.gap, s.facts = max(s.gap, gapOf[field[end]]), record.LinkTarget.If(end > 0 && field[end-1:end+1] == "](")
		field, s.start, s.end = field[end+1:], s.end+1, s.end+1
	}
}

// pieceEnd finds the first character that parts two words. Few do inside the path of a URL.
func pieceEnd(field string, isRow bool) int {
	var dotted, inPath, inQuery bool
	i := 0
	if head := field[:min(len(field), 150)]; strings.Contains(head, "@") {
		i = len(userInURL.FindString(head))
	}
	for ; i < len(field); i++ {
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
