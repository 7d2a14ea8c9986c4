// Package outline reads lines into a document, and gives each value the headings and notes that stand around it.
package outline

import (
	"bytes"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

var (
	labelledText = regexp.MustCompile(`\w: +\S`)
	lastNoun     = regexp.MustCompile(`\b(the|an?)( [\w.-]+){1,3}$`)
	mailHeader   = regexp.MustCompile(`(?i)^[>*\x60\s-]*(received: *(from|by) |(received-spf|(arc-)?authentication-results|dkim-signature|` +
		`return-path|message-id|in-reply-to|delivered-to|x-(ms|microsoft|forefront|google|spam|received|mailer)[\w-]*): )`)
	// A header goes on in indented lines, whose indent is often lost in pasting.
	restOfHeader = regexp.MustCompile(`^([ \t(]|(by|with|for|id) )`)
)

// Reader gathers the values of one file.
type Reader struct {
	*record.Document
	// Prose says that the file is running text.
	Prose bool

	headings
	paragraph paragraph
	wrap      wrap
	inHeader  bool
	found     []scan.Candidate
	// plain says that the last record has the headings and nothing else for its context.
	plain bool
}

// Line reads a line of a list or of prose, whose trailing comment may be given apart.
// A line with no value may be a heading, and an empty one ends a heading's reach.
func (r *Reader) Line(number int, line, comment string) {
	r.inHeader = r.inHeader && restOfHeader.MatchString(line) || strings.Contains(line, ": ") && mailHeader.MatchString(line)
	if line = indicator.Trim(line); line == "" {
		r.endParagraph()
		r.afterBlank = true
		return
	}
	if r.found = scan.Line(r.found[:0], line, r.Prose); len(r.found) > 0 {
		r.settle(r.found[0].Label)
	} else if !labelledText.MatchString(line) {
		r.settle("")
	}
	if r.Prose && line[0] == '(' && len(r.found) > 0 { // It goes on from words such as "the legitimate updater".
		r.found[0].Label = strings.TrimSpace(lastNoun.FindString(r.wrap.line) + " " + r.found[0].Label)
	}
	r.markWrapped(line)
	r.readParagraphLine(line)
	name, comment := record.Brief(line), record.Brief(comment)
	for _, each := range r.found {
		context := r.Context()
		context.Label, context.Remark = each.Label, strings.Trim(each.Remark+"; "+comment, "; ")
		if each.Facts.Has(record.InSentence) {
			context.Name = name
		}
		each.Facts |= record.InProse.If(r.Prose) | record.InMailHeader.If(r.inHeader)
		r.Add(number, each, context)
	}
	switch {
	case len(r.found) > 0 || labelledText.MatchString(line):
	case r.Prose && isRunningText(line):
		r.set("", "", false)
	default:
		r.Heading(line)
	}
}

// isRunningText tells a line of a paragraph, which may start with any word, from a heading or a sentence that leads to a list.
func isRunningText(line string) bool {
	const longestHeading = 8
	words := strings.Count(line, " ") + 1
	isSentence := unicode.IsLower(rune(line[0])) && words > 2 || words > longestHeading || words > 3 && strings.HasSuffix(line, ".")
	leadsOn := strings.HasSuffix(line, ":") || strings.Contains(line, "following") || vocabulary.LeadsToLink(line, vocabulary.Read(line))
	return isSentence && !leadsOn && line[0] != '#' && line[0] != '='
}

// StartTable ends the paragraph above a table, unless that is only a note on the table's file.
func (r *Reader) StartTable() {
	if r.settle(""); r.paragraph.notes == "" || r.paragraph.start < len(r.Records) {
		r.endParagraph()
	}
}

// PlainAddress is a shortcut for Line. It takes only what most lines of the largest lists are: an address as its key spells it.
func (r *Reader) PlainAddress(number int, line string) (taken bool) {
	if !indicator.IsCanonicalIPv4(line) {
		return false
	}
	value := record.Value{Key: indicator.Key{Type: indicator.IP, Value: line}}
	if r.settle(""); r.plain && r.hasValues {
		r.AddLikeLast(number, value)
	} else {
		r.Add(number, scan.Candidate{Value: value}, r.Context())
		r.plain, r.wrap = true, wrap{}
	}
	return true
}

// Add records a value. With the one before it on its line, it may make a range.
func (r *Reader) Add(line int, each scan.Candidate, context record.Context) {
	if last := len(r.Records) - 1; each.Key.Type == indicator.IP && last >= 0 && int(r.Records[last].Line) == line {
		if text := rangeOf(r.Records[last].Key, each.Key, each.Dashed); text != "" && r.paragraph.start <= last {
			context.Label = r.Records[last].Label
			each.Value = record.Refused(text, "is a range, not a single address", r.Records[last].Facts|record.Block)
			r.Records = r.Records[:last]
		}
	}
	if !r.hasValues {
		r.hasValues, r.firstLabel = true, each.Label
	}
	r.plain = false
	r.Document.Add(line, each.Value, context)
}

// rangeOf spells two addresses as one block, if they are its ends, or its start and its mask.
func rangeOf(first, last indicator.Key, dashed bool) string {
	from, to := first.Host().Addr.AsSlice(), last.Host().Addr.AsSlice()
	switch bits, _ := net.IPMask(to).Size(); {
	case first.Type != indicator.IP || len(from) != len(to) || bytes.Compare(from, to) >= 0:
		return ""
	case bits >= 8 && bits < 32 && net.IP(from).Mask(to).Equal(from):
		return first.Value + "/" + strconv.Itoa(bits)
	case dashed && from[0] == to[0], from[len(from)-1] == 0 && to[len(to)-1] == 255:
		return first.Value + "-" + last.Value
	}
	return ""
}

// Finish ends the document. It reports whether some value stands outside sentences.
func (r *Reader) Finish() (hasEntries bool) {
	r.endParagraph()
	return slices.ContainsFunc(r.Records, func(each record.Record) bool { return !each.Facts.Has(record.InSentence) })
}
