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
func Text(words string) string { return oneLine(record.MaskText(words), longestWords) }

func oneLine(text string, most int) string {
	fields := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return cut(strings.Join(fields, " "), most)
}

// Value is a record's value for a terminal, with secrets masked and invisible characters escaped.
func Value(each record.Record) string {
	if each.IsKey() {
		return escaped(each.Text())
	}
	return escaped(cut(each.Text(), longestText))
}

func place(each record.Record) string { return oneLine(each.Where(), longestText) }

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

// mentioned yields each value that a review shows, as a key of every type.
func mentioned(text string) iter.Seq[indicator.Key] {
	return func(yield func(indicator.Key) bool) {
		for line := range strings.Lines(text) {
			columns, showsValue := strings.CutPrefix(strings.TrimRight(line, "\n"), strings.Repeat("  ", valueDepth))
			if _, afterPlace, hasPlace := strings.Cut(columns, "  "); hasPlace {
				columns = afterPlace
			}
			for _, keyType := range indicator.Types {
				if showsValue && !yield(indicator.Key{Type: keyType, Value: firstColumn(columns)}) {
					return
				}
			}
		}
	}
}

func firstColumn(columns string) string {
	first, _, _ := strings.Cut(strings.TrimLeft(columns, " "), "  ")
	return first
}

// Shows reports whether an earlier review shows a value of these files.
func Shows(text string, files []*intake.File) bool {
	held := map[string]bool{}
	for _, file := range files {
		for _, each := range file.Held {
			held[firstColumn(Value(each.Record))] = true
		}
	}
	for key := range mentioned(text) {
		if held[key.Value] || slices.ContainsFunc(files, func(file *intake.File) bool { return indicator.Contains(file.Keys, key) }) {
			return true
		}
	}
	return false
}
