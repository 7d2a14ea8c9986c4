// Package scan finds the values in a line or a cell. It reports each with its shape and the words beside it, and judges none.
package scan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// maxLabelWords is the most words that pass for a label and not for the start of a sentence.
const maxLabelWords = 6

var (
	bullet     = regexp.MustCompile(`^([-*+>•·◦▪‣●–—o]\s+|[-•·◦▪‣●–]|\[[ x+*]\]\s+|[(\[]?\d{1,4}[.)\]]\s+|\(?[a-z]\)\s+)+`)
	dashes     = strings.Fields("- – to through ~")
	restOfPath = regexp.MustCompile(`/|\.[a-zA-Z]\w{1,3}$`)
)

// Candidate is a value with the words before and after it.
type Candidate struct {
	record.Value
	Label, Remark string
	// Dashed says that only a dash or "to" parts it from the value before it.
	Dashed bool
}

// Line appends the values in a trimmed line. In prose, more of them count as standing in a sentence.
func Line(found []Candidate, line string, prose bool) []Candidate {
	hasMarkup := strings.Contains(line, "</") || strings.Contains(line, "~~") || strings.HasSuffix(line, "]")
	if !strings.ContainsAny(line, " \t") && !hasMarkup && !hasNeighbours(line) {
		// One value as it is written, with any punctuation in its path.
		if w := classify(line); w.IsKey() || w.Facts.Has(record.NearMiss) && strings.Contains(line, "E+") {
			return append(found, Candidate{Value: w.Value})
		}
	}
	const maxBulletSize = 16
	words, line := split(line[len(bullet.FindString(line[:min(len(line), maxBulletSize)])):])
	if len(words) > maxWords {
		reason := fmt.Sprintf("starts a line with more than the limit of %d words; break it into several lines", maxWords)
		return append(found, Candidate{Value: record.Refused(words[0].text, reason, record.NearMiss)})
	}
	if !prose {
		joinSpacedURLs(words)
	}
	hasHash := slices.ContainsFunc(words, func(w word) bool { return w.Key.Type == indicator.Malware })
	var (
		previous       *word // the last value
		start          int   // of the words since then
		label          string
		isEntry, first bool // of the last value and of the line's first
	)
	for i := range words {
		w, between, after := &words[i], words[start:i], words[i+1:]
		if !w.isValue() || hasHash && w.Facts&(record.FileLike|record.Defanged) == record.FileLike { // The name beside a hash is that file's.
			continue
		}
		switch {
		case previous == nil:
			label = textOf(line, withoutDates(between))
			isEntry = startsEntry(*w, between, vocabulary.Read(label), after, prose)
			first = isEntry
		case !sharesLabel(*previous, *w, between):
			label = textOf(line, withoutDates(lastPart(between)))
			isEntry = first && isAlsoEntry(*previous, *w, between, vocabulary.Read(label))
		}
		each := Candidate{Value: w.Value, Label: label, Remark: textOf(line, remarkOf(line, after))}
		each.Dashed = previous != nil && slices.Contains(dashes, strings.TrimSpace(line[min(previous.end, w.start):w.start]))
		previous, start = w, i+1
		switch {
		case !isEntry && !w.isWorthShowing() && valuesInside(w.text) == nil:
			continue
		case !isEntry:
			each.Facts, each.Label = each.Facts|record.InSentence, textOf(line, nounPhrase(between, *w))
			// Only "... is a legitimate service" and words in brackets are about the value.
			if len(after) > 0 && after[0].gap == bracket {
				each.Remark, _, _ = strings.Cut(each.Remark, ")")
			} else if len(after) == 0 || !isLinkingVerb(after[0]) {
				each.Remark = ""
			}
		case w.Facts.Has(record.NearMiss) && !w.isWorthShowing() && vocabulary.Read(label).Unknown > 0: // as in "Build: 1.2.3"
			each.Facts ^= record.NearMiss | record.Odd
		case w.Facts.Has(record.FileLike) && w.IsKey() && vocabulary.Read(label).IsType() && vocabulary.Read(label).Has(vocabulary.Host):
			each.Facts &^= record.FileLike
		}
		found = append(found, each)
	}
	return found
}

// textOf returns the words as the line has them, without the punctuation around them.
func textOf(line string, words []word) string {
	if len(words) == 0 {
		return ""
	}
	text := strings.Trim(record.Brief(line[words[0].start:max(words[len(words)-1].end, words[0].start)]), ` *_:,;|#[]`)
	if strings.Count(text, "(") > strings.Count(text, ")") && strings.HasPrefix(line[words[len(words)-1].end:], ")") {
		text += ")"
	}
	return text
}

func hasNeighbours(line string) bool {
	if !strings.ContainsAny(line, ",;|") {
		return false
	}
	end := pieceEnd(line, false)
	return strings.TrimRight(line, ",;|") != line || end < len(line) && strings.ContainsAny(line[end:end+1], ",;|")
}

// joinSpacedURLs keeps "http://example.com/my file.zip" from giving a key that is cut short.
func joinSpacedURLs(words []word) {
	for i := range words {
		w := &words[i]
		if !w.isValid() || w.isBareName() || w.Key.Type != indicator.URL || strings.HasSuffix(w.text, "/") {
			continue
		}
		_, path, _ := strings.Cut(strings.Replace(w.Key.Value, "//", "", 1), "/")
		whole, name := w.Key.Value, path[strings.LastIndexByte(path, '/')+1:]
		for j := i + 1; path != "" && !strings.Contains(name, ".") && j < min(len(words), i+maxLabelWords); j++ {
			if words[j].gap != space || words[j].isValid() {
				break
			}
			if whole += "%20" + words[j].text; restOfPath.MatchString(words[j].text) && (j+1 == len(words) || words[j+1].gap > space) {
				if key, err := indicator.ParseKey(indicator.URL, whole); err == nil {
					w.Key = key
				}
				w.Facts, words[j].Value = w.Facts|record.Odd, record.Value{}
				break
			}
		}
	}
}

// isWorthShowing is false for what abounds in sentences: the names of files, paths and version numbers.
func (w word) isWorthShowing() bool {
	switch {
	case w.Facts.Has(record.FileLike):
		return w.IsKey() && (w.Facts.Has(record.Defanged) || indicator.HasKnownRoot(w.Key.Host().Name))
	case w.Facts.Has(record.OtherKind):
		return len(w.text) > maxWordSize || strings.ContainsAny(w.text, "@[") || strings.Trim(w.text, "0123456789abcdefABCDEF./:-") == ""
	case w.Facts.Has(record.NearMiss):
		return len(w.text) > 30 || strings.Count(w.text, ".") == 3 || strings.ContainsAny(w.text, "[/-\ufffd")
	}
	return !w.Facts.Has(record.Odd) || w.IsKey() || w.Facts.Has(record.Defanged) || strings.Contains(w.text, "://")
}

// Marking returns the highest TLP marking in a title, a comment or a cell. A URL such as example.com/tlp-red marks nothing.
func Marking(text string) tlp.Level {
	if !tlp.MayHold(text) {
		return tlp.Unmarked
	}
	fields := slices.DeleteFunc(strings.Fields(text), func(field string) bool {
		w := classify(field)
		return w.isValid() && w.Key.Type == indicator.URL && !strings.ContainsAny(field, ",;|")
	})
	return tlp.Scan(strings.Join(fields, " "))
}
