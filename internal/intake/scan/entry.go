package scan

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// This file tells the entries of a list from values inside a sentence, and finds the words that belong to each.

var (
	// Labels and remarks do without these.
	sentenceWords = strings.Fields("is was are were has had have will would can could may does did which that the it they we")
	// A phrase about one thing starts after these.
	phraseStarts = strings.Fields("a an its their this these of with and or to as by from")
	conjunctions = strings.Fields("and or &")
)

func isOfSentence(w word) bool  { return slices.Contains(sentenceWords, strings.ToLower(w.text)) }
func isLinkingVerb(w word) bool { return w.text == "is" || w.text == "are" }

// startsEntry reports whether the first value of a line stands as an entry of a list does.
func startsEntry(w word, before []word, label vocabulary.Meaning, after []word, prose bool) bool {
	isLast, deliberate := len(after) == 0 || after[0].gap > space, IsDeliberate(w.Value)
	switch {
	case label.Words == 0 && w.Facts.Has(record.NearMiss):
		return isLast || strings.Count(w.text, ".") != 2 // and not a section number such as 2.1.3
	case label.Words == 0:
		return isLast || deliberate || !startsSentence(after, prose)
	case label.Unknown == 0 && label.Words <= maxLabelWords && label.Has(vocabulary.Types|vocabulary.Threat|vocabulary.Fingerprint):
		return w.gap > space || isLast || !startsSentence(after, prose)
	case len(before) > 1 && w.gap <= equals && strings.ContainsAny(before[len(before)-1].text[:1], "-/"):
		return false // an option on a command line, such as -id
	case w.gap == divider && !isLast && w.isBareName() && !deliberate && w.text != strings.ToLower(w.text) && !label.Announces():
		return false // a company, as in "Hosted by: Example.com Inc"
	case w.gap == divider:
		return label.Words <= maxLabelWords || deliberate || label.Announces() && isLast
	case w.gap == equals:
		return label.Has(vocabulary.Types|vocabulary.Threat|vocabulary.Reference) || w.Key.Type == indicator.Malware && len(before) > 1
	}
	isName := len(before) <= 3 || len(before) <= maxLabelWords && w.Key.Type == indicator.Malware
	isCell := w.gap == comma && len(before) <= 2 && !prose
	return isLast && (isCell || deliberate && isName && !slices.ContainsFunc(before, isOfSentence))
}

func startsSentence(after []word, prose bool) bool {
	const longestRemark = 80
	next := after[0]
	if next.isValue() || slices.Contains(conjunctions, next.text) && len(after) == 2 {
		return false
	}
	end := slices.IndexFunc(after, word.isValid)
	return prose || isOfSentence(next) || after[(end+len(after))%len(after)].start-next.start > longestRemark
}

// sharesLabel reports whether w is the next of several values in a row, which share a label.
func sharesLabel(previous, w word, between []word) bool {
	if len(between) > 0 {
		return len(between) == 1 && slices.Contains(conjunctions, between[0].text)
	}
	if w.gap == comma && w.text[0] == '/' && previous.Key.Type != indicator.Malware {
		return true // A beacon's settings list hosts as "a.example,/a,b.example,/b".
	}
	isPlain := w.Key.Type == indicator.URL && !IsDeliberate(w.Value)
	isAside := w.gap == bracket || isPlain && (previous.Facts.Has(record.Defanged) ||
		!w.isBareName() && (vocabulary.IsArticle(w.Key) || w.gap == divider && previous.Key.Type != indicator.URL))
	return !isAside && (w.isValid() || w.gap <= comma && w.Facts.Has(record.NearMiss|record.Block))
}

// isAlsoEntry reports whether a value in the remark on another is an entry too.
func isAlsoEntry(previous, w word, between []word, label vocabulary.Meaning) bool {
	if w.isBareName() && strings.HasSuffix(previous.Key.Value, "."+w.Key.Value) {
		return false // the service that the name is under
	}
	return label.Unknown == 0 && label.Has(vocabulary.Types|vocabulary.Threat|vocabulary.Reference|vocabulary.Fingerprint) ||
		IsDeliberate(w.Value) && w.Key.Type != indicator.Vulnerability && (len(between) == 0 || w.gap > space)
}

// withoutDates drops the dates and numbers around a label, which say nothing. The last of "SHA 256" stays.
func withoutDates(words []word) []word {
	isDate := func(w word) bool { return strings.Trim(w.text, "0123456789-/.:+TZ") == "" }
	for len(words) > 0 && isDate(words[0]) {
		words = words[1:]
	}
	for last := len(words) - 1; last > 0 && isDate(words[last]) && !strings.EqualFold(words[last-1].text, "sha"); last-- {
		words = words[:last]
	}
	return words
}

// lastPart returns the words after the last gap that is more than a space.
func lastPart(words []word) []word {
	for i, w := range slices.Backward(words) {
		if w.gap > space {
			return words[i:]
		}
	}
	return words
}

// nounPhrase returns what names a value inside a sentence, as "JA3 hash" does in "its JA3 hash is ...".
func nounPhrase(before []word, w word) []word {
	if last := len(before) - 1; last > 0 && (isLinkingVerb(before[last]) || before[last].text == "of") {
		before = before[:last]
	}
	start := len(before)
	for w.gap != comma && start > max(len(before)-maxLabelWords, 0) &&
		!isOfSentence(before[start-1]) && !slices.Contains(phraseStarts, strings.ToLower(before[start-1].text)) {
		if start--; before[start].gap == comma {
			break
		}
	}
	return before[start:]
}

// remarkOf returns the words after a value, up to the next value and its label.
func remarkOf(line string, words []word) []word {
	const mostWords = 40
	words = words[:min(len(words), mostWords)]
	if next := slices.IndexFunc(words, word.isValid); next >= 0 {
		words = words[:next]
		if label := lastPart(words); vocabulary.Read(textOf(line, label)).Has(vocabulary.Types | vocabulary.Fingerprint | vocabulary.OtherKind) {
			words = words[:len(words)-len(label)]
		}
	}
	return words
}
