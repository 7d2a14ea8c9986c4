package outline

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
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

func (r *Reader) readParagraphLine(line string) {
	label, text, labelled := strings.Cut(line, ": ")
	hasEntry := len(r.found) > 0 && !r.found[0].Facts.Has(record.InSentence)
	isTitle := (len(r.found) == 0 || strings.HasSuffix(line, ":")) && (!r.Prose || !isRunningText(line))
	if !r.paragraph.begun && isTitle && (!labelled || strings.Contains(text, "CN=")) {
		r.paragraph.opening = record.Brief(line)
	}
	switch meaning := vocabulary.Read(label); {
	case !r.paragraph.begun && !labelled, hasEntry && r.found[0].IsKey() && !labelled:
	case labelled && meaning.Has(vocabulary.Note) && (!hasEntry || !r.found[0].IsKey()):
		if len(r.paragraph.notes) < 5*vocabulary.MaxLabelSize {
			r.paragraph.notes += record.Brief(text) + "\n"
		}
	case meaning.Has(vocabulary.File|vocabulary.Threat) || strings.HasPrefix(strings.ToLower(strings.TrimLeft(label, "-* ")), "file"):
		r.paragraph.opening = "" // It has gone on to a file.
	}
	r.paragraph.begun = true
}

// endParagraph gives the paragraph's hashes its notes, unless two of one algorithm show that they are of several files.
func (r *Reader) endParagraph() {
	ended, records := r.paragraph, r.Records[r.paragraph.start:]
	r.paragraph = paragraph{start: len(r.Records)}
	if !r.Prose { // Text from a PDF file may have an empty line after each line.
		r.wrap = wrap{}
	}
	var hashes []*record.Record
	for i := 0; i < len(records) && ended.opening+ended.notes != ""; i++ {
		if slices.ContainsFunc(hashes, func(other *record.Record) bool { return other.Kind() == records[i].Kind() }) {
			return
		}
		if records[i].Key.Type == indicator.Malware {
			hashes = append(hashes, &records[i])
		}
	}
	for _, hash := range hashes {
		context := *hash.Context
		firstNote, _, _ := strings.Cut(ended.notes, "\n")
		context.Name, context.Tags = cmp.Or(firstNote, context.Name), context.Tags+ended.notes
		if !strings.Contains(ended.opening, context.Heading) || context.Heading == "" {
			context.Above = strings.Trim(context.Above+"\n"+ended.opening, "\n")
		}
		hash.Context = &context
	}
}
