package phrase

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// namesSecret matches a label such as "Bot token", whose digits are no hash.
var namesSecret = regexp.MustCompile(`(?i)(\b|_)(key|token|bearer|password|secret|salt|nonce|\w*sess(ion)?id|id)\W*$`)

// isListEntry reports whether the first value of a line stands as an entry of a list does.
func (s Setting) isListEntry(w word, before []word, label Label, after []word) bool {
	isLast := len(after) == 0 || after[0].gap > space
	switch {
	case label.Words == 0 && w.shape == nearMiss:
		return isLast || strings.Count(w.text, ".") != 2 // and not a section number such as 2.1.3
	case label.Words == 0:
		return isLast || w.isFirm() || !s.startsSentence(after)
	case label.Unknown == 0 && label.Words <= maxLabelWords && label.Has(Types|Threat|OtherHash):
		return w.gap > space || isLast || !s.startsSentence(after)
	case len(before) > 1 && isSwitch(before[len(before)-1]) && w.gap <= equals:
		return false
	case w.gap == divider && !isLast && w.isBareName() && !w.defanged && w.text != strings.ToLower(w.text) && !label.announces():
		return false // a company, as in "Hosted by: Example.com Inc"
	case w.gap == divider:
		return label.Words <= maxLabelWords || w.isFirm() || label.announces() && isLast
	case w.gap == equals:
		return label.Has(Types|Threat|Reference) || w.key.Type == indicator.Malware && len(before) > 1
	}
	isName := len(before) <= 3 || len(before) <= maxLabelWords && w.key.Type == indicator.Malware
	isCell := w.gap == comma && len(before) <= 2 && !s.Prose
	return isLast && (isCell || w.isFirm() && isName && !slices.ContainsFunc(before, isOfSentence))
}

// isSwitch reports whether w is an option on a command line, such as -id.
func isSwitch(w word) bool { return len(w.text) > 1 && (w.text[0] == '-' || w.text[0] == '/') }

func isOfSentence(w word) bool { return slices.Contains(sentenceWords, strings.ToLower(w.text)) }

func (s Setting) startsSentence(after []word) bool {
	next := after[0]
	if next.shape != text || slices.Contains(conjunctions, next.text) && len(after) == 2 {
		return false
	}
	return s.Prose || isOfSentence(next) || len(remarkOf(after)) > 80
}

// sharesLabel reports whether w is the next of several values in a row, which share a label.
func sharesLabel(previous, w word, between []word) bool {
	if len(between) == 1 && slices.Contains(conjunctions, between[0].text) {
		return true
	}
	if len(between) == 0 && w.gap == comma && w.text[0] == '/' && previous.key.Type != indicator.Malware {
		return true // A beacon's settings list hosts as "a.example,/a,b.example,/b".
	}
	isPlainLink := w.key.Type == indicator.URL && !w.defanged && !w.isBareName()
	isAside := w.gap == bracket || isPlainLink && (IsArticle(w.key) || w.gap == divider && previous.key.Type != indicator.URL)
	return len(between) == 0 && !isAside && (w.shape == valid || w.gap <= comma && w.shape == nearMiss) &&
		(!previous.defanged || w.isFirm() || w.key.Type != indicator.URL)
}

// isAlsoIndicator reports whether a value in the remark on another is an indicator too.
func isAlsoIndicator(previous, w word, between []word, label Label) bool {
	if w.isBareName() && strings.HasSuffix(previous.key.Value, "."+w.key.Value) {
		return false // the service that the name is under
	}
	if len(between) > 0 && label.Unknown == 0 && label.Words > 0 && label.Has(Types|Threat|Reference|OtherHash) {
		return true
	}
	return w.isFirm() && w.key.Type != indicator.Vulnerability && (len(between) == 0 || w.gap > space)
}

// labelOf reads the words before a value. Dates and numbers there say nothing.
func labelOf(words []word) Label {
	var label strings.Builder
	for _, w := range words {
		if strings.Trim(w.text, "0123456789-/.:+TZ") != "" || strings.HasSuffix(strings.ToUpper(label.String()), "SHA ") {
			label.WriteString(w.text + " ")
		}
		if label.Len() > maxLabelSize {
			break
		}
	}
	parsed := ParseLabel(label.String())
	parsed.NotFile = parsed.NotFile || parsed.Has(OtherKind) && !parsed.Has(File|Threat|Hash) && namesSecret.MatchString(label.String())
	return parsed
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

// lastWord returns what labels a value inside a sentence, as "imphash" does in "its imphash is ...".
func lastWord(words []word) []word {
	if last := len(words) - 1; last > 0 && (words[last].text == "is" || words[last].text == "of") {
		words = words[:last]
	}
	last := max(len(words)-1, 0)
	if len(words) > 0 && strings.EqualFold(words[last].text, "id") { // In a sentence it is as often a sample's.
		return nil
	}
	if last > 0 && words[last].gap != comma && labelOf(words[last:]).Has(Hash) { // as in "its JA3 hash"
		last--
	}
	return words[last:]
}

// remarkOf returns the start of the text after a value, up to the next value.
func remarkOf(words []word) string {
	words = words[:min(len(words), 20)]
	if next := slices.IndexFunc(words, func(w word) bool { return w.shape == valid }); next >= 0 {
		words = words[:next]
		if ahead := len(words) - len(lastPart(words)); labelOf(words[ahead:]).Has(Types | OtherHash | OtherKind) {
			words = words[:ahead] // These words label the next value.
		}
	}
	var remark strings.Builder
	for i, w := range words {
		if i > 0 && w.gap > space {
			remark.WriteByte(',')
		}
		remark.WriteString(" " + w.text)
	}
	return strings.TrimSpace(remark.String())
}
