package outline

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// sectionMarks matches the start of a heading in Markdown or AsciiDoc, below the title.
var sectionMarks = regexp.MustCompile(`^(##+|==+) `)

// headings are those that are in force. A plain one reaches to the next, or to the first empty line after its values.
// A section, which has markup, reaches over empty lines and lower headings.
type headings struct {
	sections        []section
	heading, parent string
	// isComment says that the heading is a short comment. A longer one only describes the values below it.
	isComment   bool
	longComment string
	// hasValues says that the heading has had its first value, and firstLabel is that value's.
	hasValues  bool
	firstLabel string
	afterBlank bool
	// context is what all that comes to.
	context record.Context
}

type section struct {
	text  string
	depth int
}

// Context returns the headings that are in force.
func (h *headings) Context() record.Context { return h.context }

func (h *headings) set(heading, parent string, isComment bool) {
	*h = headings{sections: h.sections, heading: heading, parent: parent, isComment: isComment}
	texts := []string{heading, parent}
	for _, each := range slices.Backward(h.sections) {
		texts = append(texts, each.text)
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	h.context.Heading, h.context.Above, _ = strings.Cut(strings.Join(texts, "\n"), "\n")
}

// Heading takes text for the heading of what follows, unless it is only a rule, a fence, a table's row or a marking.
func (h *headings) Heading(text string) {
	const deepest = 8
	meaning, depth := vocabulary.Read(text), min(len(sectionMarks.FindString(text)), deepest)
	if meaning.Words == 0 || strings.HasPrefix(text, "```") || strings.HasPrefix(text, "|") || isOnlyMarking(text, meaning) {
		return
	}
	text = strings.Trim(record.Brief(text), "#=*_- \t")
	isType, isShort := meaning.IsType() && !meaning.Has(vocabulary.Threat), meaning.IsShort()
	switch {
	case depth > 0:
		h.sections = append(slices.DeleteFunc(h.sections, func(each section) bool { return each.depth >= depth }), section{text, depth})
		h.set("", "", false)
	case isShort && meaning.Has(vocabulary.Threat) && !vocabulary.SaysHarmless(text):
		h.sections = nil
		h.set(text, "", false)
	case !h.hasValues && isType: // as "SHA-1" is right under "Legitimate files"
		h.set(text, h.heading, h.isComment)
	case isType && meaning.Algorithm != "" && !meaning.Has(vocabulary.File): // and "MD5" is after that
		h.set(text, h.parent, h.isComment)
	default:
		h.set(text, "", false)
	}
}

func isOnlyMarking(text string, meaning vocabulary.Meaning) bool {
	const longest = 3 // TLP:AMBER+STRICT
	return meaning.Words <= longest && scan.Marking(text) != tlp.Unmarked
}

// Title starts a sheet or an array of records, which no earlier heading covers. Its name covers all of it.
func (h *headings) Title(name string) {
	h.sections = []section{{record.Brief(name), 1}}
	h.set("", "", false)
}

// Comment takes a comment line. A short one is a heading, which reaches no further than the next comment.
func (h *headings) Comment(line string) {
	h.settle("")
	if strings.HasPrefix(line, "## ") || strings.HasPrefix(line, "###") && sectionMarks.MatchString(line) {
		h.Heading(line)
		return
	}
	text := strings.Trim(record.Brief(line), "#;!/<>=*-\", \t")
	meaning, outer := vocabulary.Read(text), h.heading
	if (meaning.Words == 0 && !h.hasValues) || isOnlyMarking(text, meaning) { // The first is a rule below a comment.
		return
	}
	if h.isComment || h.hasValues {
		outer = ""
	}
	if strings.HasPrefix(line, "# ") { // also Markdown's highest heading
		h.sections = nil
	}
	switch {
	case labelledText.MatchString(text) || len(scan.Line(nil, text, false)) > 0:
		if h.isComment || h.longComment != "" {
			h.set("", h.parent, true)
		}
	case meaning.IsShort() && !strings.ContainsAny(text, "?.\t"):
		h.set(text, outer, true)
	default:
		h.set(outer, "", false)
		h.longComment, h.context.Name = text, text
	}
}

// settle takes the label of a paragraph's first value. An empty line above it has ended a heading that has had its values,
// unless those came in a paragraph with the same label, such as "SHA-256".
func (h *headings) settle(label string) {
	if h.afterBlank && h.hasValues && (label == "" || label != h.firstLabel) {
		h.set("", "", false)
	}
	h.afterBlank = false
}
