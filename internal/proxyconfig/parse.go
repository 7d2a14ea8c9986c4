package proxyconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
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
	syntaxErrLine  = regexp.MustCompile(`^yaml: line (\d+):`)
)

// parsedDocument is a YAML document with a mapping at its top.
type parsedDocument struct {
	// written is the mapping as the text has it. expanded is a copy with aliases and merge keys resolved.
	written, expanded *yaml.Node
	head, foot        string
}

// parseDocument reads one YAML document. Its errors give lines but never text, which may be secret.
func parseDocument(text []byte) (*parsedDocument, error) {
	document, err := onlyDocument(text)
	if err != nil {
		// Text copied from a web page has these, and no editor shows them.
		if before, _, found := bytes.Cut(text, []byte("\u00a0")); found {
			err = fmt.Errorf("%w (line %d has a no-break space, which YAML does not take for a space)", err, 1+bytes.Count(before, []byte("\n")))
		}
		return nil, err
	}
	document.expanded, err = new(expander).expand(document.written, 0, false)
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
			return nil, syntaxError(err)
		}
		switch root := node.Content[0]; {
		case isNull(root):
		case found:
			return nil, fmt.Errorf("a second YAML document starts at line %d, and only one is allowed", node.Line)
		case !isMapping(root):
			return nil, fmt.Errorf("line %d starts text or a list, where keys such as version and identity are expected", root.Line)
		default:
			document, found = &parsedDocument{written: root, head: node.HeadComment, foot: node.FootComment}, true
		}
	}
}

func syntaxError(err error) error {
	message := err.Error()
	switch line := syntaxErrLine.FindStringSubmatch(message); {
	case strings.Contains(message, "unknown anchor"):
		return errors.New("an alias has no anchor; put text that starts with * in quotes")
	case strings.Contains(message, "UTF-"), strings.Contains(message, "control characters"), strings.Contains(message, "Unicode"):
		return errors.New("it holds a control character or is not UTF-8; save it as UTF-8 text")
	case line != nil:
		return fmt.Errorf("it is not valid YAML at or after line %s; indent with spaces, and quote text that starts with @ or holds a colon", line[1])
	default:
		return errors.New("it is not valid YAML at or after line 1; remove any title or code fence above the first key")
	}
}

// expander copies a tree without aliases or merge keys, counting what the aliases add.
type expander struct {
	aliasNodes, aliasBytes int
}

func (e *expander) expand(node *yaml.Node, depth int, viaAlias bool) (*yaml.Node, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("line %d is nested more than %d deep, or an alias refers to itself", node.Line, maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		return e.expand(node.Alias, depth, true)
	}
	if viaAlias {
		e.aliasNodes++
		e.aliasBytes += len(node.Value) + len(node.Tag) + len(node.HeadComment) + len(node.LineComment) + len(node.FootComment)
		if e.aliasNodes > maxAliasNodes || e.aliasBytes > maxAliasBytes {
			return nil, errAliasGrowth
		}
	}
	out := *node
	out.Anchor, out.Content = "", make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		var err error
		if out.Content[i], err = e.expand(child, depth+1, viaAlias); err != nil {
			return nil, err
		}
		if node.Style&yaml.FlowStyle != 0 && isNull(out.Content[i]) {
			out.Content[i].Value = "null" // The encoder writes an empty null within braces as ''.
		}
	}
	if isMapping(&out) {
		return &out, mergeKeys(&out)
	}
	return &out, nil
}

// mergeKeys refuses repeated keys, and replaces << with the entries that the mapping does not have itself.
func mergeKeys(mapping *yaml.Node) error {
	lines := map[string]int{}
	for key := range entries(mapping) {
		if key.Kind != yaml.ScalarNode {
			return fmt.Errorf("the key at line %d is a list or a mapping; put text that starts with { or [ in quotes", key.Line)
		}
		if first, repeated := lines[key.Value]; repeated {
			return fmt.Errorf("line %d repeats the key of line %d; keep one of them", key.Line, first)
		}
		lines[key.Value] = key.Line
	}
	var content []*yaml.Node
	for key, value := range entries(mapping) {
		if key.ShortTag() != "!!merge" {
			content = append(content, key, value)
			continue
		}
		for _, source := range asList(value) {
			if !isMapping(source) {
				return fmt.Errorf("the merge key at line %d does not refer to mappings", key.Line)
			}
			for key, value := range entries(source) {
				if _, has := lines[key.Value]; !has {
					lines[key.Value] = key.Line
					content = append(content, key, value)
				}
			}
		}
	}
	mapping.Content = content
	return nil
}
