// Package xmlwalk visits the elements of an XML document in one pass, and knows the line of each.
// It expands no entity, and its errors quote nothing of the document, which may be marked.
package xmlwalk

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
)

// The limits of a document. A few bytes make an element or an attribute, and a reader may spend a hundred on each.
const (
	MaxDepth    = 256
	MaxElements = 5_000_000
	// maxAttributes is for one element.
	maxAttributes = 250_000
)

// ErrTooMany refuses a document past MaxElements, or with a flood of attributes.
var ErrTooMany = fmt.Errorf("it has more than the limit of %d million XML elements, or of %d attributes in one",
	MaxElements/1_000_000, maxAttributes)

// Visitor is told of each part of a document, in order.
type Visitor interface {
	// Open may end the walk with an error.
	Open(start xml.StartElement, line int) error
	Text(text []byte)
	Comment(text []byte)
	Close()
}

// Walk reads a whole document, in any encoding that textcode knows.
func Walk(data []byte, visitor Visitor) error {
	source := newTokens(data)
	defer source.stop()
	if isFlood(source.text) {
		return fmt.Errorf("%w; split it into several files", ErrTooMany)
	}
	decoder := xml.NewTokenDecoder(source) // It resolves namespaces and matches end tags.
	depth, rooted := 0, false
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && rooted {
			return nil
		} else if err != nil {
			return describe(err, source.line)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth == 0 && rooted {
				return malformed(source.line, "a second root element; give each document a file of its own")
			}
			if depth, rooted = depth+1, true; depth > MaxDepth {
				return fmt.Errorf("line %d: nested deeper than the limit of %d levels", source.line, MaxDepth)
			}
			if err := visitor.Open(token, source.line); err != nil {
				return err
			}
		case xml.EndElement:
			depth--
			visitor.Close()
		case xml.CharData:
			if depth > 0 {
				visitor.Text(token)
			} else if len(bytes.TrimSpace(token)) > 0 {
				return malformed(source.line, "text outside the root element")
			}
		case xml.Comment:
			visitor.Comment(token)
		case xml.Directive:
			// encoding/xml lets one stand anywhere, and swallow the tags after it.
			if depth > 0 || !bytes.HasPrefix(bytes.ToUpper(token), []byte("DOCTYPE")) {
				return malformed(source.line, brokenMarkup)
			}
		}
	}
}

// isFlood counts without decoding, since the decoder holds all of a tag's attributes before it returns any.
// It takes each comment for an element, and each "=" for an attribute.
func isFlood(text []byte) bool {
	elements := 0
	for stretch := range bytes.SplitSeq(text, []byte("<")) {
		if len(stretch) > 0 && stretch[0] != '/' {
			elements++
		}
		if elements > MaxElements || len(stretch) > maxAttributes && bytes.Count(stretch, []byte("=")) > maxAttributes {
			return true
		}
	}
	return false
}

// Root returns the local name of the first element in decoded text, or "" if the text does not start as XML.
func Root(text []byte) string {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return ""
	}
	const headSize = 1 << 20
	decoder := xml.NewDecoder(bytes.NewReader(text[:min(len(text), headSize)]))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}

// IsTrue reads an XML Schema boolean, in any letter case.
func IsTrue(text string) bool { return text == "1" || strings.EqualFold(text, "true") }

const brokenMarkup = "a broken tag, attribute or comment"

func malformed(line int, cause string) error {
	return fmt.Errorf("line %d: malformed XML: %s", line, cause)
}

// describe words the cause anew, since encoding/xml's messages quote the document.
func describe(err error, line int) error {
	if errors.Is(err, textcode.ErrUnknownEncoding) {
		return textcode.ErrUnknownEncoding
	}
	for _, known := range []struct{ clue, cause string }{
		{"character entity", "an entity, which is never expanded, or an & that should be &amp;"},
		{"closed by", "an end tag that does not match its start tag"},
		{"invalid UTF-8", "bytes that are not UTF-8; save the file as UTF-8 or declare its encoding"},
		{"illegal character", "a character that XML forbids"},
		{"unsupported version", "an XML version other than 1.0"},
		{"EOF", "the document ends too early"},
	} {
		if strings.Contains(err.Error(), known.clue) {
			return malformed(line, known.cause)
		}
	}
	return malformed(line, brokenMarkup)
}
