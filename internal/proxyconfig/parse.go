package proxyconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-threatintel/internal/base/textcode"
)

// Limits on a document that is read.
const (
	MaxDocumentBytes = 4 << 20
	maxDepth         = 64
	maxAliasNodes    = 100_000
	maxAliasBytes    = 4 << 20
)

var (
	errTooLarge    = fmt.Errorf("it is larger than the limit of %d MiB", MaxDocumentBytes>>20)
	errAliasGrowth = fmt.Errorf("its aliases expand past the limit of %d values or %d MiB", maxAliasNodes, maxAliasBytes>>20)
)

// parsedDocument is a YAML document with a mapping at its top.
type parsedDocument struct {
	// written is the mapping as the text has it. expanded is a copy with aliases and merge keys resolved.
	written, expanded *yaml.Node
	head, foot        string
	repeats           []repeat
	// text is set by parseText.
	text string
}

// parseText reads a document that an argument holds. It drops CRs and a byte-order mark, so that every checkout renders alike.
func parseText(text string) (*parsedDocument, error) {
	if len(text) > MaxDocumentBytes {
		return nil, errTooLarge
	}
	text = textcode.UnixLines(strings.TrimPrefix(text, "\ufeff"))
	document, err := parseDocument([]byte(text))
	if err != nil {
		return nil, err
	}
	document.text = text
	return document, nil
}

// repeatedKey returns an error for the first key that is repeated, if any is.
func (d *parsedDocument) repeatedKey() error {
	if len(d.repeats) == 0 {
		return nil
	}
	return fmt.Errorf("line %d repeats the key of line %d; keep one of them", d.repeats[0].key.Line, d.repeats[0].firstLine)
}

// parseDocument reads one YAML document. Its errors give lines but never text, which may be secret.
func parseDocument(text []byte) (*parsedDocument, error) {
	document, err := onlyDocument(text)
	if err != nil {
		// Text copied from a web page has these, and no editor shows them.
		if before, _, found := bytes.Cut(text, []byte("\u00a0")); found {
			err = fmt.Errorf("%w (line %d has a no-break space, which YAML does not take for a space)", err,
				1+bytes.Count(before, []byte("\n")))
		}
		return nil, err
	}
	var e expander
	document.expanded, err = e.expand(document.written, 0, false)
	document.repeats = e.repeats
	return document, err
}

func onlyDocument(text []byte) (*parsedDocument, error) {
	document := &parsedDocument{written: mappingNode()}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for found := false; ; {
		var node yaml.Node
		err := decoder.Decode(&node)
		if errors.Is(err, io.EOF) {
			return document, nil
		}
		if err != nil {
			return nil, syntaxError(text, err)
		}
		switch root := node.Content[0]; {
		case isNull(root):
		case found:
			return nil, lineError{node.Line, "starts a second YAML document, and only one is allowed"}
		case !isMapping(root):
			return nil, lineError{root.Line, "starts text or a list, where keys such as version and identity are expected"}
		default:
			document, found = &parsedDocument{written: root, head: node.HeadComment, foot: node.FootComment}, true
		}
	}
}
