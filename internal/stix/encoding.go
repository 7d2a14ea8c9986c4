package stix

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
)

var errUnknownEncoding = errors.New("line 1: the XML declaration names an unknown encoding; save the file as UTF-8")

// signatures are the byte-order marks, and the starts by which XML may declare UTF-16 without one.
var signatures = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"<\x00?\x00":   unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\x00<\x00?":   unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// Decode returns data as UTF-8 with no byte-order mark if its first bytes give its encoding, and otherwise unchanged.
func Decode(data []byte) (text []byte, decoded bool) {
	for signature, enc := range signatures {
		if bytes.HasPrefix(data, []byte(signature)) {
			text, err := enc.NewDecoder().Bytes(data)
			return text, err == nil
		}
	}
	return data, false
}

type charsetReader = func(label string, input io.Reader) (io.Reader, error)

func ignoreCharset(_ string, input io.Reader) (io.Reader, error) { return input, nil }

func declaredCharset(label string, input io.Reader) (io.Reader, error) {
	enc, name := charset.Lookup(label)
	if enc == nil {
		enc, _ = ianaindex.IANA.Encoding(label) // the names that browsers have dropped
	}
	switch {
	case enc == nil:
		return nil, errUnknownEncoding
	case strings.HasPrefix(name, "utf-16"):
		// The declaration was legible byte by byte, so it is wrong. .NET writes such files.
		return input, nil
	}
	return enc.NewDecoder().Reader(input), nil
}
