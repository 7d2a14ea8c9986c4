// Package stix reads the indicators and TLP markings in STIX 1 (XML) and STIX 2 (JSON).
// Both readers stream tokens, so time and memory grow in step with the input.
package stix

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// The limits of the readers.
const (
	// MaxSize is the largest document, in bytes.
	MaxSize = 64 << 20
	// MaxDepth is the deepest nesting of XML elements, JSON values or groups in a pattern.
	MaxDepth = 256
	// MaxSkipped is the most skipped values that a Document lists.
	MaxSkipped = 100_000
)

// ErrTooLarge refuses input past MaxSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it into several files", MaxSize>>20)

// Document is what a file says.
type Document struct {
	// Version is the STIX version, such as "1.2" or "2.1".
	Version string
	// TLP is the highest marking anywhere in the file.
	TLP TLP
	// Keys are sorted and distinct.
	Keys []indicator.Key
	// Skipped is in the order of the file.
	Skipped []Skipped
}

// Skipped is a value that cannot be a key.
type Skipped struct {
	Line int
	// Value must not be shown when the document's TLP is restricted.
	Value string
	// Reason completes a sentence about Value ("is a CIDR block, ...") and gives away nothing of it.
	Reason string
}

// Parse reads a STIX 1 or 2 file. Its errors quote no value, since the file may be marked.
func Parse(data []byte) (Document, error) {
	if len(data) > MaxSize {
		return Document{}, ErrTooLarge
	}
	return parse(data)
}

// ParseText is Parse for text that is already UTF-8, whatever its XML declaration says.
func ParseText(text string) (Document, error) {
	if len(text) > MaxSize {
		return Document{}, ErrTooLarge
	}
	return parse([]byte(byteOrderMark + strings.TrimPrefix(text, byteOrderMark)))
}

func parse(data []byte) (Document, error) {
	text := Decode(data)
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return Document{}, errors.New("not STIX: it is empty")
	case bytes.Contains(start[:min(len(start), 2)], []byte{0}):
		return Document{}, errors.New("line 1: it holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark")
	case start[0] == '<':
		return parseXML(xmlDecoder(data, text))
	case start[0] == '{', start[0] == '[':
		return parseJSON(text)
	}
	return Document{}, errors.New("not STIX: line 1 starts neither XML (STIX 1) nor JSON (STIX 2)")
}

func wrongRoot(root string) error {
	return fmt.Errorf("not STIX: the root is %s, not a <STIX_Package> element or a STIX 2 bundle", root)
}

func tooDeep(line int) error {
	return fmt.Errorf("line %d: nested deeper than the limit of %d levels", line, MaxDepth)
}
