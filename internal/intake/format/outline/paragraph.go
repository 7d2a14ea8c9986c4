package outline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// paragraph is the lines between two empty ones, which may describe one file as "SHA-256: ...", "Size: ..." and "Note: ..." do.
type paragraph struct {
	// start is the index of its first record.
	start int
	begun bool
	// opening is its first line, if that says what it is about. notes are the texts of its labelled notes, a line each.
	opening, notes string
}

// verdictLabel matches the labels, beside those of notes, whose text may be a verdict on the paragraph's file.
var verdictLabel = regexp.MustCompile(`(?i)^\W*(file )?(verdict|status|type|classification|role|purpose)\W*$`)

func (r *Reader) readParagraphLine(line string) {
	p, first := &r.paragraph, scan.Candidate{}
	if len(r.found) > 0 && !r.found[0].Facts.Has(record.InSentence) {
		first = r.found[0]
	}
	label, text, labelled := strings.Cut(record.Brief(line), ": ")
	if !labelled && first.IsKey() && !first.Facts.Has(record.FileLike) && !strings.HasSuffix(line, ":") { // a plain entry
		p.begun = true
		return
	}
	meaning := vocabulary.Read(label)
	isTitle := (len(r.found) == 0 || strings.HasSuffix(line, ":")) && (!r.Prose || !isRunningText(line))
	switch {
	case !p.begun && isTitle && (!labelled || strings.Contains(text, "CN=")):
		p.opening = record.Brief(line)
	case len(p.notes) > 5*vocabulary.MaxLabelSize:
	case labelled && !first.IsKey() && (meaning.Has(vocabulary.Note) || verdictLabel.MatchString(label) && vocabulary.SaysHarmless(text)):
		p.notes += text + "\n"
	case meaning.Has(vocabulary.File|vocabulary.Threat) || strings.HasPrefix(strings.ToLower(strings.TrimLeft(label, "-* ")), "file"):
		p.opening = "" // It has gone on to a file.
	}
	if !p.begun && first.Facts.Has(record.FileLike) && first.Remark != "" { // as in "a.exe (legitimate)"
		p.notes += first.Remark + "\n"
	}
	p.begun = true
}

// endParagraph gives the paragraph's words to its only value, or to its hashes if no two of one algorithm show several files.
func (r *Reader) endParagraph() {
	ended, records := r.paragraph, r.Records[r.paragraph.start:]
	r.paragraph = paragraph{start: len(r.Records)}
	if !r.Prose { // Text from a PDF file may have an empty line after each line.
		r.wrap = wrap{}
	}
	var described []*record.Record
	for i := 0; i < len(records) && ended.opening+ended.notes != ""; i++ {
		if slices.ContainsFunc(described, func(other *record.Record) bool { return other.Kind() == records[i].Kind() }) {
			return
		}
		if records[i].Key.Type == indicator.Malware || len(records) == 1 && records[i].Label != "" {
			described = append(described, &records[i])
		}
	}
	for _, each := range described {
		context := *each.Context
		firstNote, _, _ := strings.Cut(ended.notes, "\n")
		context.Name, context.Tags = cmp.Or(firstNote, context.Name), context.Tags+ended.notes
		if each.Key.Type == indicator.Malware && (!strings.Contains(ended.opening, context.Heading) || context.Heading == "") {
			context.Above = strings.Trim(context.Above+"\n"+ended.opening, "\n")
		}
		each.Context = &context
	}
}
