package tlp

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	// gap is what may stand between the words of a label: any space or punctuation but a full stop.
	gap = `[^\pL\pN.]*`
	// filler is a word that may stand between "TLP" and its colour.
	filler = `TLP|v?[12](?:\.0)?|level|marking|marked|label|colou?r|classification|designation|rating|status|is|as|nbsp`

	// longestLabel bounds the text that is examined at each mention, which keeps Scan linear.
	longestLabel = 256
)

var (
	// label captures what stands between the protocol's name and the next word, that word, and whether a link starts there.
	label = regexp.MustCompile(`(?i)^(?:TLP|traffic` + gap + `light` + gap + `protocol)((?:` + gap + `(?:` + filler + `)){0,4}` +
		gap + `\.?)(amber` + gap + `strict|not?` + gap + `(?:specified|colou?r)|n/a|\pL+)(://)?`)
	dottedName  = regexp.MustCompile(`\bT\.L\.P\b\.?`)
	loudColour  = regexp.MustCompile(`\b(GREEN|AMBER(\W*STRICT)?|RED)\b`)
	otherColour = regexp.MustCompile(`(?i)^(orange|yellow|black|blue|purple|gr[ae]y|pink|brown|violet)$`)
)

// Scan returns the highest marking in free text, such as a title, a comment or a tag.
// A label with an unknown colour, as in "TLP:ORANGE", counts as RED. A mere mention of the protocol is no marking.
func Scan(text string) Level { return scan(text, false) }

// OfStatement is Scan for text whose only purpose is to mark. If it has no readable label,
// a capitalised word after "TLP" is taken for a colour, and so is a colour in capitals anywhere in it.
func OfStatement(text string) Level { return scan(text, true) }

func scan(text string, isStatement bool) Level {
	if !MayHold(text) {
		return Unmarked
	}
	text = dottedName.ReplaceAllString(width.Fold.String(text), "TLP")
	highest, unsure, mentioned := Unmarked, Unmarked, false
	for at := nextMention(text, 0); at >= 0; at = nextMention(text, at+1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		if unicode.Is(unicode.Latin, before) {
			continue
		}
		mentioned = mentioned || strings.HasPrefix(text[at:], "TLP")
		match := label.FindStringSubmatch(text[at:min(at+longestLabel, len(text))])
		if match == nil {
			continue
		}
		between, word := match[1], match[2]
		_, known := Parse(word)
		first, _ := utf8.DecodeRuneInString(word)
		assigned := strings.ContainsAny(between, ":=")
		capitals := unicode.IsUpper(first) && word == strings.ToUpper(word)
		switch {
		case !assigned && endsInLink(text[:at]):
			// The name of a cited report, as in https://a.example/tlp-amber.pdf, marks only that report.
		case known, otherColour.MatchString(word):
			highest = max(highest, OfColour(word))
		case match[3] != "", strings.ContainsRune("/?&.", before): // before a link, or in one
		case assigned && (capitals || !strings.ContainsFunc(between, unicode.IsSpace)):
			highest = max(highest, OfColour(word))
		case assigned, isStatement && unicode.IsUpper(first):
			// "TLP: see below" and "the TLP Standard" may be sentences, so they count only in a text that has no readable label.
			unsure = max(unsure, OfColour(word))
		}
	}
	if highest == Unmarked && isStatement && mentioned {
		for _, colour := range loudColour.FindAllString(text, -1) {
			unsure = max(unsure, OfColour(colour))
		}
	}
	return cmp.Or(highest, unsure)
}

// endsInLink reports whether the last word of text is a URL that has not ended yet.
func endsInLink(text string) bool {
	text = text[max(len(text)-longestLabel, 0):]
	end := strings.LastIndexFunc(text, func(r rune) bool {
		return r > '~' || unicode.IsSpace(r) || strings.ContainsRune(`,;|#"'<>()[]`, r)
	})
	return strings.Contains(text[end+1:], "://")
}

// MayHold reports whether Scan could find anything in text. It spares a caller with bytes the copy.
func MayHold[Text string | []byte](text Text) bool { return nextMention(text, 0) >= 0 }

// nextMention returns the first offset from start on where "tlp", "t.l" or "traf" stands in any letter case, or a full-width T.
// It returns -1 if there is none.
// A regular expression would be many times slower, and all the text of a large file passes through here.
func nextMention[Text string | []byte](text Text, start int) int {
	const lower, wideT, smallWideT = 'a' - 'A', "Ｔ", "ｔ"
	for i := start; i+2 < len(text); i++ {
		if text[i] < 'T' { // nearly every byte of a list of addresses
			continue
		}
		if text[i]|lower != 't' {
			if text[i] == wideT[0] && (string(text[i:i+3]) == wideT || string(text[i:i+3]) == smallWideT) {
				return i
			}
			continue
		}
		second, third := text[i+1]|lower, text[i+2]|lower
		if second == 'l' && third == 'p' || text[i+1] == '.' && third == 'l' ||
			second == 'r' && third == 'a' && i+3 < len(text) && text[i+3]|lower == 'f' {
			return i
		}
	}
	return -1
}
