package stix

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
)

// NewXMLDecoder reads XML in the encoding that it declares. Feeds that carry STIX use it too.
func NewXMLDecoder(data []byte) *xml.Decoder {
	text, decoded := Decode(data)
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = declaredCharset
	if decoded {
		decoder.CharsetReader = ignoreCharset
	}
	return decoder
}

// Text returns a document that Parse accepts as UTF-8.
func Text(data []byte) string {
	text, decoded := Decode(data)
	if !decoded {
		decoder := xml.NewDecoder(bytes.NewReader(bytes.TrimSpace(data)))
		decoder.CharsetReader = func(label string, rest io.Reader) (io.Reader, error) {
			whole, err := declaredCharset(label, bytes.NewReader(data))
			if err == nil {
				text, err = io.ReadAll(whole)
			}
			return rest, err
		}
		_, _ = decoder.RawToken() // Only a declaration matters here.
	}
	return strings.ToValidUTF8(string(text), "\ufffd")
}
