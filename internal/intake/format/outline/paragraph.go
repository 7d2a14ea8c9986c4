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

func (r *Reader) readParagraphLine(line string) {
	label, text, labelled := strings.Cut(line, ": ")
	hasEntry := len(r.found) > 0 && !r.found[0].Facts.Has(record.InSentence)
	if !r.paragraph.begun && (len(r.found) == 0 || strings.HasSuffix(line, ":")) && (!labelled || strings.Contains(text, "CN=")) {
		r.paragraph.opening = line
	}
	switch meaning := vocabulary.Read(label); {
	case !r.paragraph.begun && !labelled, hasEntry && r.found[0].IsKey() && !labelled:
	case labelled && meaning.Has(vocabulary.Note) && (!hasEntry || !r.found[0].IsKey()):
		if len(r.paragraph.notes) < 5*vocabulary.MaxLabelSize {
			r.paragraph.notes += text + "\n"
		}
	case meaning.Has(vocabulary.File|vocabulary.Threat) || strings.HasPrefix(strings.ToLower(strings.TrimLeft(label, "-* ")), "file"):
		r.paragraph.opening = "" // It has gone on to a file.
	}
	r.paragraph.begun = true
}

// endParagraph gives the paragraph's hashes its notes, unless two of one algorithm show that they are of several files.
func (r *Reader) endParagraph() {
	ended, records := r.paragraph, r.Records[r.paragraph.start:]
	r.paragraph, r.wrap = paragraph{start: len(r.Records)}, wrap{}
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

// wrap is how the last line ended, since a narrow page or column may have cut a value there.
type wrap struct {
	// line is the last line, and last the index after its last record.
	line string
	last int
	// hexDigits is the length of the piece of a hash that it had.
	hexDigits int
}

var (
	// cutName matches the end of a line that stops inside a name or a path.
	cutName = regexp.MustCompile(`(\w-|\[\.\]|\w\[)$`)
	// restOfURL matches the start of a line that goes on with a name or a path.
	restOfURL = regexp.MustCompile(`^(\[\.\]\w|[\w%-]*(=|[a-z\d]/[\w%-]+[/.?]|\.(php|aspx?|html?)\b))`)
	onlyHex   = regexp.MustCompile(`^[\da-fA-F]+$`)
)

// markWrapped notes the values that may be pieces of one: at the end of the last line, and at the start of this one.
func (r *Reader) markWrapped(line string) {
	before := r.wrap
	r.wrap = wrap{line: line, last: len(r.Records) + len(r.found)}
	first, _, _ := strings.Cut(line, " ")
	tail := before.line[strings.LastIndexAny(before.line, " \t")+1:]
	continues := before.hexDigits > 0 && before.hexDigits != 32 && before.hexDigits+len(first) == 64 && onlyHex.MatchString(first)
	if tail != "" && !strings.Contains(first, "://") && !strings.ContainsAny(first[:1], "-*#") {
		isCut := strings.ContainsAny(tail[len(tail)-1:], "-[]") && cutName.MatchString(tail) &&
			(r.Prose || strings.Contains(tail, ".") && (!strings.Contains(tail, "/") || len(r.found) == 0 || !r.found[0].IsKey()))
		continues = continues || isCut || (r.Prose && strings.Contains(tail, "/") || first[0] == '[') && restOfURL.MatchString(first)
	}
	if last := before.last - 1; continues && last >= 0 && last < len(r.Records) && endsIn(before.line, r.Records[last].Key) {
		r.Records[last].Facts |= record.Wrapped
	}
	for i := range r.found {
		each := &r.found[i]
		each.Facts |= record.Wrapped.If(continues && i == 0 && each.Label == "" || r.isPieceOfHash(*each, before))
		if _, digits, _ := strings.Cut(each.Key.Value, ":"); each.Key.Type == indicator.Malware && (len(digits) > 32 || each.Facts.Has(record.Wrapped)) {
			r.wrap.hexDigits = len(digits)
		}
	}
}

// isPieceOfHash reports whether a value has the 32 digits of half a SHA-256 hash, where the file promises a whole one.
func (r *Reader) isPieceOfHash(each scan.Candidate, before wrap) bool {
	if !strings.HasPrefix(each.Key.Value, "MD5:") {
		return false
	}
	if algorithm := vocabulary.Read(each.Label).Algorithm; algorithm != "" {
		return algorithm == "SHA256"
	}
	return before.hexDigits == 32 || !r.hasValues && vocabulary.Read(r.context.Heading).Algorithm == "SHA256"
}

// endsIn reports whether the last word of a line is the key, as far as its end shows.
func endsIn(line string, key indicator.Key) bool {
	plain, _ := indicator.Refang(strings.TrimSuffix(strings.TrimSuffix(line[strings.LastIndexAny(line, " \t")+1:], "[.]"), "["))
	return strings.HasSuffix(strings.ToLower(plain), strings.ToLower(key.Value[len(key.Value)*3/4:]))
}
