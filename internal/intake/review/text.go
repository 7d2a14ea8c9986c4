package review

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

// The most characters shown of a file's words, and of text that is no key. A key is shown whole.
const (
	longestWords = 80
	longestText  = 200
)

// Text makes a file's words safe for a terminal: one short line, with secrets masked and nothing invisible.
func Text(words string) string {
	fields := strings.FieldsFunc(record.MaskText(words), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return cut(strings.Join(fields, " "), longestWords)
}

// Value is a record's value for a terminal, with secrets masked and invisible characters escaped.
func Value(each record.Record) string {
	if each.IsKey() {
		return escaped(each.Text())
	}
	return escaped(cut(each.Text(), longestText))
}

func place(each record.Record) string { return escaped(cut(each.Where(), longestText)) }

func cut(text string, most int) string {
	for offset := range text {
		if most--; most < 0 {
			return text[:offset] + "..."
		}
	}
	return text
}

func escaped(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, `\u%04x`, r)
		}
	}
	return safe.String()
}

// Mentioned yields each word of a review's value lines as a key of every type. The keys that the review shows are among them.
func Mentioned(text string) iter.Seq[indicator.Key] {
	return func(yield func(indicator.Key) bool) {
		for line := range strings.Lines(text) {
			if !showsValue(line) {
				continue
			}
			for word := range strings.FieldsSeq(line) {
				for _, keyType := range indicator.Types {
					if !yield(indicator.Key{Type: keyType, Value: word}) {
						return
					}
				}
			}
		}
	}
}

func showsValue(line string) bool { return strings.HasPrefix(line, strings.Repeat("  ", valueDepth)) }

// Shows reports whether an earlier review shows a value of these files.
func Shows(text string, files []*intake.File) bool {
	held := map[string]bool{}
	for _, file := range files {
		for _, each := range file.Held {
			firstWord, _, _ := strings.Cut(Value(each.Record), " ")
			held[firstWord] = true
		}
	}
	for key := range Mentioned(text) {
		if held[key.Value] || slices.ContainsFunc(files, func(file *intake.File) bool { return indicator.Contains(file.Keys, key) }) {
			return true
		}
	}
	return false
}
