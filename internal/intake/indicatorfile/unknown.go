package indicatorfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/table"
	"terraform-provider-threatintel/internal/intake/old/stix"
)

const (
	// headSize is how much of a file is searched for the signs of a format.
	headSize = 64 << 10

	knownFormats = "a list, a table, STIX, MISP or OpenIOC"
	proseAdvice  = "name it in text_sources"
)

var (
	// A list may start with a bracket too, as in <https://example.com>, and Markdown with a comment or a picture.
	markupStart  = regexp.MustCompile(`^\s*<([?!]|[\w.-]+(:[\w.-]+)?[\s/>])`)
	htmlInText   = regexp.MustCompile(`(?i)^(p|div|h\d|img|a|br|center|details|picture|pre)$`)
	programStart = regexp.MustCompile(`^(#!/|(\s*(#|//).*[\r\n])*\s*(import [\w"]|from [\w.]+ import |def \w+\(|function [\w-]+ ?[({]))`)
	jsonInside   = regexp.MustCompile(`^(\s*(#|//|\x60{3}).*[\r\n])+\s*(\[\s*)?\{\s*"`)
	stixInside   = regexp.MustCompile(`<[\w:]*STIX_Package|"(spec_version|object_marking_refs|granular_markings)"\s*:|` +
		`"type"\s*:\s*"bundle"`)

	// binaryFormats are known by their first bytes, so that the error can say what to do.
	binaryFormats = map[string]string{
		"%PDF-":            "a PDF document; save its text and " + proseAdvice,
		`{\rtf`:            "an RTF document; save it as plain text and " + proseAdvice,
		"\xd0\xcf\x11\xe0": "an old or encrypted Office file; save it as .xlsx or CSV with no password",
		"\x1f\x8b":         "compressed; unpack it",
	}
)

func (f file) head() []byte { return f.text[:min(len(f.text), headSize)] }

func binaryFormat(f file) string {
	for start, name := range binaryFormats {
		if bytes.HasPrefix(f.data, []byte(start)) {
			return name
		}
	}
	return ""
}

func isBinary(f file) bool { return bytes.IndexByte(f.text, 0) >= 0 || binaryFormat(f) != "" }

func refuseBinary(f file) (finding.Document, error) {
	if name := binaryFormat(f); name != "" {
		return finding.Document{}, errors.New("line 1: it is " + name)
	}
	line := 1 + bytes.Count(f.text[:bytes.IndexByte(f.text, 0)], []byte("\n"))
	return finding.Document{}, fmt.Errorf("line %d: not text: it holds NUL bytes; unpack it, or give UTF-16 a byte-order mark", line)
}

func isMarkup(f file) bool {
	if !markupStart.Match(f.head()) {
		return false
	}
	root, start := xmlwalk.Root(f.head()), bytes.TrimSpace(f.head())
	isOnlyComment := bytes.HasPrefix(start, []byte("<!--")) && !bytes.HasSuffix(bytes.TrimSpace(f.text), []byte(">"))
	return !htmlInText.MatchString(root) && !isOnlyComment
}

func refuseMarkup(f file) (finding.Document, error) {
	if isWebPage(string(f.head())) {
		return finding.Document{}, errors.New("line 1: it is a web page, not " + knownFormats + "; to read it as prose, " + proseAdvice)
	}
	return stix.Parse(f.data) // Its error names the root element, or the place where the XML is broken.
}

func refuseMail(file) (finding.Document, error) {
	return finding.Document{}, errors.New("line 1: it is an e-mail, not " + knownFormats + "; to read it as prose, " + proseAdvice)
}

// isWrapped tells a document with text before it. Read as a list, it would lose its markings and its context.
func isWrapped(f file) bool { return stixInside.Match(f.head()) || jsonInside.Match(f.head()) }

func refuseWrapped(file) (finding.Document, error) {
	return finding.Document{}, errors.New("line 1: it looks like STIX or JSON after other text; remove all before the first <, { or [")
}

func isProgram(f file) bool { return programStart.Match(f.head()) }

func refuseProgram(file) (finding.Document, error) {
	return finding.Document{}, errors.New("line 1: it is a program, not " + knownFormats + "; leave it out of sources")
}

// finish returns the document of a list or table. firstLine is its first line that is no comment, or zero if it has none.
func finish(r *table.Reader, firstLine int) (finding.Document, error) {
	if err := r.Check(); err != nil {
		return finding.Document{}, err
	}
	switch {
	case r.Standing > 0 || r.HasColumn() || firstLine == 0:
		return r.Finish(), nil
	case len(r.Document.Values) > 0 && r.Document.Format != "json":
		return finding.Document{}, fmt.Errorf("line %d: its values all stand inside sentences; to read it as prose, %s",
			r.Document.Values[0].Line, proseAdvice)
	}
	return finding.Document{}, fmt.Errorf("line %d: it holds no address, URL, domain, hash or CVE id; a file must be %s, "+
		"and one with nothing to file yet may hold only comments that start with #", firstLine, knownFormats)
}
