package intake

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/intake/format/mail"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/format/table"
	"terraform-provider-threatintel/internal/intake/format/text"
)

// This file names the formats that are not read, so that none is misread as a list.

const asProse = ", not " + table.KnownFormats + "; to read it as prose, name it in text_sources"

var (
	// A list may start with a bracket too, as in <https://example.com>, and Markdown with a comment or a picture.
	markupStart  = regexp.MustCompile(`^\s*<([?!]|[\w.-]+(:[\w.-]+)?[\s/>])`)
	htmlInText   = regexp.MustCompile(`(?i)^(p|div|h\d|img|a|br|center|details|picture|pre)$`)
	programStart = regexp.MustCompile(`^(#!/|(\s*(#|//).*[\r\n])*\s*(import [\w"]|from [\w.]+ import |def \w+\(|function [\w-]+ ?[({]))`)
	jsonInside   = regexp.MustCompile(`^(\s*(#|//|\x60{3}).*[\r\n])+\s*(\[\s*)?\{\s*"`)
	stixInside   = regexp.MustCompile(`<[\w:]*STIX_Package|"(spec_version|object_marking_refs|granular_markings)"\s*:|"type"\s*:\s*"bundle"`)
	feedHashes   = regexp.MustCompile(`(?i)^"?[\da-f]{32}"?,"?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}"?\s*([\r\n]|$)`)

	// binaryFormats are known by their first four bytes.
	binaryFormats = map[string]string{
		"%PDF":             "a PDF document; save its text and name it in text_sources",
		`{\rt`:             "an RTF document; save it as plain text and name it in text_sources",
		"\xd0\xcf\x11\xe0": "an old or encrypted Office file; save it as .xlsx or CSV with no password",
	}
)

func isBinary(data, decoded []byte) bool {
	return bytes.IndexByte(decoded, 0) >= 0 || binaryFormats[string(data[:min(len(data), 4)])] != ""
}

func refuseBinary(data, decoded []byte) error {
	if name := binaryFormats[string(data[:min(len(data), 4)])]; name != "" {
		return errors.New("line 1: it is " + name)
	}
	line := 1 + bytes.Count(decoded[:bytes.IndexByte(decoded, 0)], []byte("\n"))
	return fmt.Errorf("line %d: not text: it holds NUL bytes; unpack it, or give UTF-16 a byte-order mark", line)
}

// refuseOthers returns nil for text that may be a list or a table.
func refuseOthers(data, decoded []byte) error {
	const headSize = 64 << 10
	head := decoded[:min(len(decoded), headSize)]
	isOnlyComment := bytes.HasPrefix(bytes.TrimSpace(head), []byte("<!--")) && !bytes.HasSuffix(bytes.TrimSpace(decoded), []byte(">"))
	switch {
	case text.IsWebPage(head):
		return errors.New("line 1: it is a web page" + asProse)
	case markupStart.Match(head) && !isOnlyComment && !htmlInText.MatchString(xmlwalk.Root(head)):
		_, err := stix.Parse(data) // Its error names the root element, or the place where the XML is broken.
		return err
	case mail.Recognise(head):
		return errors.New("line 1: it is an e-mail" + asProse)
	case bytes.ContainsAny(head, `<{`) && (stixInside.Match(head) || jsonInside.Match(head)): // As a list it would lose its markings.
		return errors.New("line 1: it looks like STIX or JSON after other text; remove all before the first <, { or [")
	case feedHashes.Match(head):
		return errors.New("line 1: it is like the hashes.csv of a MISP feed, whose digests are of values and not of files; " +
			"name the feed's event files instead, or add a header such as md5,id")
	case programStart.Match(head):
		return errors.New("line 1: it is a program, not " + table.KnownFormats + "; leave it out of sources")
	}
	return nil
}
