// Package textcode turns the bytes of a file or an answer into text.
package textcode

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ByteOrderMark is U+FEFF in UTF-8.
const ByteOrderMark = "\ufeff"

// ErrUnknownEncoding refuses XML that declares an encoding that no library here reads.
var ErrUnknownEncoding = errors.New("line 1: the XML declaration names an unknown encoding; save the file as UTF-8")

// Decode returns data as UTF-8 if it starts with a byte-order mark, which is dropped, and otherwise unchanged.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf { // No mark starts so, and the library would copy all of data.
		return data
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad bytes become U+FFFD, not an error.
	return text
}

// UnixLines returns text with LF for every CRLF and lone CR.
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// NewXMLDecoder reads XML in the encoding that its byte-order mark gives, or else that it declares.
func NewXMLDecoder(data []byte) *xml.Decoder { return DecodedXML(data, Decode(data)) }

// DecodedXML is NewXMLDecoder for a caller that has decoded data already, which copies all of it.
func DecodedXML(data, text []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = declaredCharset
	if !bytes.Equal(text, data) {
		decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	}
	return decoder
}

// Text returns an XML or JSON document as UTF-8.
func Text(data []byte) string {
	text := Decode(data)
	decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(data)))
	decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
		whole, err := declaredCharset(label, bytes.NewReader(data))
		if err == nil {
			text, err = io.ReadAll(whole)
		}
		return rest, err
	}
	_, _ = decoder.RawToken() // Only a declaration with no byte-order mark before it matters here.
	return strings.ToValidUTF8(string(text), "\ufffd")
}

func declaredCharset(label string, input io.Reader) (io.Reader, error) {
	enc, name := charset.Lookup(label)
	if enc == nil {
		enc, _ = ianaindex.IANA.Encoding(label) // the names that browsers have dropped
	}
	switch {
	case enc == nil:
		return nil, ErrUnknownEncoding
	case strings.HasPrefix(name, "utf-16"):
		// The declaration was legible byte by byte, so it is wrong. .NET writes such files.
		return input, nil
	}
	return enc.NewDecoder().Reader(input), nil
}
