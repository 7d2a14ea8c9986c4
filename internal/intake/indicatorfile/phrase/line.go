// Package phrase finds the values in one line of a list, one cell of a table or one line of prose, and says what each likely is.
package phrase

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
)

// maxLabelWords is the most words that pass for a label and not for the start of a sentence.
const maxLabelWords = 6

const maxBulletSize = 16

var (
	bullet = regexp.MustCompile(`^([-*+>•·◦▪‣●–—o]\s+|[-•·◦▪‣●–]|\[[ x+*]\]\s+|[(\[]?\d{1,4}[.)\]]\s+)+`)
	// Labels and remarks do without these.
	sentenceWords = strings.Fields("is was are were has had have will would can could may does did which that the it they we")
	conjunctions  = strings.Fields("and or &")
	restOfPath    = regexp.MustCompile(`/|\.[a-zA-Z]\w{1,3}$`)
)

// Setting is what is known about a line before it is read.
type Setting struct {
	// Heading is the heading that the line stands under.
	Heading Label
	// Prose says that the line is from running text, where most plain names are not indicators.
	Prose bool
	// typed says that a column or a row gives the type, so that no name is doubted.
	typed bool
}

// Value is a value that was found. Its Line is left to the caller.
type Value struct {
	finding.Value
	// Stands says that it stands alone or with a label or remark, and not inside a sentence.
	Stands bool
	// Firm says that it is a hash, a CVE id or defanged.
	Firm bool
	// label is what the words before it say.
	label Label
}

// Read appends the values in a line to found.
func (s Setting) Read(found []Value, line string) []Value {
	if w, ok := wholeLine(line); ok {
		return s.appendValue(found, w, Label{}, true)
	}
	words := split(line[len(bullet.FindString(line[:min(len(line), maxBulletSize)])):])
	if !s.Prose {
		joinSpacedURLs(words)
	}
	hasHash := slices.ContainsFunc(words, func(w word) bool { return w.key.Type == indicator.Malware })
	var (
		previous      *word // the last value
		start         int   // of the words since then
		label         Label
		stands, entry bool
	)
	for i := range words {
		w := &words[i]
		if w.shape == text || w.shape == fileName && hasHash && !w.defanged { // The name beside a hash is that file's.
			continue
		}
		between := words[start:i]
		switch {
		case previous == nil:
			label = labelOf(between)
			stands = s.isListEntry(*w, between, label, words[i+1:])
			entry = stands
		case sharesLabel(*previous, *w, between):
		default:
			label = labelOf(lastPart(between))
			stands = entry && isAlsoIndicator(*previous, *w, between, label)
		}
		if !stands {
			label = labelOf(lastWord(between))
		}
		own := label.withRemark(remarkOf(words[i+1:]), stands)
		own.Harmless = own.Harmless || !stands && w.key.Type == indicator.Malware && namesHarmlessFile(between)
		found = s.appendValue(found, *w, own, stands)
		previous, start = w, i+1
	}
	return found
}

// withRemark adds to a value's label what the text after the value says.
func (l Label) withRemark(remark string, stands bool) Label {
	l.Harmless = stands && (l.Harmless || SaysHarmless(remark)) || isCalledHarmless(remark)
	l.NotFile = l.NotFile || stands && SaysNotFile(remark)
	return l
}

// wholeLine takes a line that is one value as it is written, with any punctuation in its path.
func wholeLine(line string) (word, bool) {
	if strings.ContainsAny(line, " \t") || isHashLink(line) || strings.ContainsAny(line, ",;|") && hasNeighbours(line) {
		return word{}, false
	}
	w := classify(line)
	return w, w.key.Type != "" || w.shape == nearMiss && strings.Contains(line, "E+")
}

func hasNeighbours(line string) bool {
	if strings.TrimRight(line, ",;|") != line {
		return true
	}
	end := pieceEnd(line, false)
	return end < len(line) && strings.ContainsAny(line[end:end+1], ",;|")
}

// joinSpacedURLs keeps "http://example.com/my file.zip" from giving a key that is cut short.
func joinSpacedURLs(words []word) {
	for i := range words {
		w := &words[i]
		if w.shape != valid || w.isBareName() || w.key.Type != indicator.URL || strings.HasSuffix(w.text, "/") {
			continue
		}
		_, path, _ := strings.Cut(strings.Replace(w.key.Value, "//", "", 1), "/")
		whole, name := w.key.Value, path[strings.LastIndexByte(path, '/')+1:]
		for j := i + 1; path != "" && !strings.Contains(name, ".") && j < min(len(words), i+maxLabelWords); j++ {
			if words[j].gap != space || words[j].shape == valid {
				break
			}
			if whole += "%20" + words[j].text; restOfPath.MatchString(words[j].text) && (j+1 == len(words) || words[j+1].gap > space) {
				w.key, _ = indicator.ParseKey(indicator.URL, whole)
				w.shape, words[j].shape = unsure, text
				break
			}
		}
	}
}
