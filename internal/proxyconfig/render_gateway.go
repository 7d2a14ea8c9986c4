package proxyconfig

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// renderGateway renders a sound and wholly known gateway. Keys follow the order of the table,
// so that neither the layout of the documents nor their comments change the result.
func renderGateway(g gateway, version string) (*Document, error) {
	root := ObjectValue(map[string]Value{"version": TextValue(version)})
	for name, section := range g.sections {
		root.Fields[name] = section.Value
	}
	if len(g.serverLists) == 1 {
		root.Fields["resource_servers"] = g.serverLists[0].Value
	} else if len(g.serverLists) > 1 {
		joined := ListValue()
		for _, server := range g.servers() {
			joined.Items = append(joined.Items, server.Value)
		}
		root.Fields["resource_servers"] = joined
	}

	tree, redacted, references := render(documentKeys, root, readableText)
	text, err := encodeYAML(tree)
	if err != nil {
		return nil, err
	}
	return newDocument(text, tree, redacted, references, spelledScalar)
}

// render turns a sound and wholly known value into a YAML tree, and into the tree that a plan may show.
func render(f Field, root Value, textNode func(string) *yaml.Node) (tree, redacted *yaml.Node, references References) {
	full, masking := renderer{textNode: textNode}, renderer{textNode: textNode, redact: true}
	tree = full.node(f, root, Value{})
	return tree, masking.node(f, root, Value{}), full.references
}

type renderer struct {
	// textNode chooses the quotes. The two resources differ in that, and a new choice would restart every proxy for nothing.
	textNode   func(string) *yaml.Node
	redact     bool
	references References
}

// unknownField stands for a key that the table lacks, or a value that does not have its key's type.
var unknownField = Field{secrecy: password}

func (r *renderer) node(f Field, value, parent Value) *yaml.Node {
	if f = f.shapeFor(value); value.Kind != Null && !f.fits(value) {
		return r.unknown(value)
	}
	switch value.Kind {
	case Object:
		return r.mapping(f, value)
	case List:
		sequence := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value.Items {
			sequence.Content = append(sequence.Content, r.node(f.element(), item, parent))
		}
		return sequence
	default:
		if f.choices != nil && !slices.Contains(f.choices, value.Text) && !isReference(value.Text) {
			f.secrecy = freeForm // Only allow_unknown_keys lets such a value through.
		}
		return r.scalar(f.secrecyIn(parent, value.Text), value)
	}
}

func (r *renderer) mapping(f Field, object Value) *yaml.Node {
	mapping := mappingNode()
	for _, child := range f.Fields {
		if value := object.Get(child.Name); isWritten(value) {
			key := &yaml.Node{Kind: yaml.ScalarNode, Value: cmp.Or(child.insteadOf, child.Name)}
			mapping.Content = append(mapping.Content, key, r.node(child, value, object))
		}
	}
	for i, name := range unknownKeys(f, object) {
		if value := object.Get(name); isWritten(value) {
			if r.redact && !canQuoteKey(name, value) {
				name = fmt.Sprintf("(sensitive key %d)", i+1)
			}
			mapping.Content = append(mapping.Content, textNode(name), r.unknown(value))
		}
	}
	return mapping
}

// isWritten leaves out a null from HCL, where it means that the key is not set.
func isWritten(value Value) bool { return value.Kind != Null || value.line > 0 }

// unknown renders a value that the table does not describe, which is masked whole.
func (r *renderer) unknown(value Value) *yaml.Node {
	switch {
	case r.redact:
		return r.textNode(masked)
	case value.Kind == Object:
		return r.mapping(unknownField, value)
	case value.Kind == List:
		sequence := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value.Items {
			sequence.Content = append(sequence.Content, r.unknown(item))
		}
		return sequence
	default:
		return r.scalar(unknownField.secrecy, value)
	}
}

func (r *renderer) scalar(kind secrecy, value Value) *yaml.Node {
	if r.redact {
		if shown := redact(kind, value.Text); shown != value.Text {
			return r.textNode(shown)
		}
	} else if referencePrefix.MatchString(value.Text) && namesOutsideValue(kind, value.Text) {
		r.references.note(value.Text)
	}
	switch {
	case value.Kind == Null:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case value.Kind != Text || value.isBoolean() && value.unquoted:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Text}
	default:
		return r.textNode(value.Text)
	}
}

var (
	asciiLine  = regexp.MustCompile(`^[ -~]+$`)
	asciiLines = regexp.MustCompile(`^[!-~][ -~]*\n[ -~\n]*$`)
	wordFirst  = regexp.MustCompile(`^[A-Za-z/(]`)
)

// readableText is textNode with fewer escapes, so that rules and paths read in a diff as they were typed.
// Where a style cannot hold the text, the encoder falls back to quotes.
func readableText(text string) *yaml.Node {
	node := textNode(text)
	switch {
	case node.Style != yaml.DoubleQuotedStyle || yamlKeyword.MatchString(text):
	case asciiLines.MatchString(text):
		node.Style = yaml.LiteralStyle
	case !asciiLine.MatchString(text):
	case wordFirst.MatchString(text):
		node.Style = 0
	case strings.ContainsAny(text, `"\`):
		node.Style = yaml.SingleQuotedStyle
	}
	return node
}
