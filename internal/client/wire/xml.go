package wire

import (
	"bytes"
	"encoding/xml"
	"fmt"

	"terraform-provider-threatintel/internal/base/textcode"
)

const (
	// MaxXMLRows is the longest list of records in an XML answer.
	MaxXMLRows = 250_000

	maxTagAttributes = 10_000
	maxTextSize      = 64 << 20 // between two tags; the decoder holds it several times over
)

// ErrTooManyRows is the failure of XMLRows.
var ErrTooManyRows = fmt.Errorf("it has more rows than the limit of %d", MaxXMLRows)

// NewXMLDecoder refuses a document with more than maxParts elements and attributes, before any is decoded.
func NewXMLDecoder(body []byte, maxParts int) (*xml.Decoder, error) {
	text, parts := textcode.Decode(body), 0
	// No value holds a "<", so each tag starts at one. One in a comment or a CDATA section only adds to the count.
	for afterBracket := range bytes.SplitSeq(text, []byte("<")) {
		if len(afterBracket) > maxTextSize {
			return nil, fmt.Errorf("one text is larger than the limit of %d MiB", maxTextSize>>20)
		}
		if bytes.HasPrefix(afterBracket, []byte("/")) {
			continue
		}
		attributes := countAttributes(afterBracket)
		if parts += 1 + attributes; parts > maxParts {
			return nil, fmt.Errorf("it has more elements and attributes than the limit of %d", maxParts)
		}
		if attributes > maxTagAttributes {
			return nil, fmt.Errorf("one element has more attributes than the limit of %d", maxTagAttributes)
		}
	}
	return textcode.DecodedXML(body, text), nil
}

// countAttributes reads up to the end of a tag.
func countAttributes(tag []byte) (count int) {
	for {
		at := bytes.IndexAny(tag, `"'>`)
		if at < 0 || tag[at] == '>' {
			return count
		}
		_, tag, _ = bytes.Cut(tag[at+1:], tag[at:at+1])
		count++
	}
}

// XMLRows is a list of records, which take far more memory than their shortest elements suggest.
type XMLRows[T any] []T

// UnmarshalXML implements xml.Unmarshaler. It is called for each row.
func (rows *XMLRows[T]) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	if len(*rows) == MaxXMLRows {
		return ErrTooManyRows
	}
	var row T
	err := decoder.DecodeElement(&row, &start)
	*rows = append(*rows, row)
	return err
}
