package proxyconfig

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

func mappingNode() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func isMapping(node *yaml.Node) bool { return node != nil && node.Kind == yaml.MappingNode }

func isNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// entries yields a mapping's keys and values, and nothing for any other node.
func entries(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; isMapping(mapping) && i < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}

// keyIndex returns the place of a key in a mapping's Content, or -1.
func keyIndex(mapping *yaml.Node, name string) int {
	for i := 0; isMapping(mapping) && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return i
		}
	}
	return -1
}

// entry returns the value under a key, or nil.
func entry(mapping *yaml.Node, name string) *yaml.Node {
	if i := keyIndex(mapping, name); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

// setEntry replaces a key's value in place or adds the key at the end. A nil value removes the key.
func setEntry(mapping *yaml.Node, name string, value *yaml.Node) {
	switch i := keyIndex(mapping, name); {
	case i >= 0 && value == nil:
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	case i >= 0:
		mapping.Content[i+1] = value
	case value != nil:
		mapping.Content = append(mapping.Content, textNode(name), value)
	}
}

// asList returns a sequence's items, and takes a lone value for a list of one.
func asList(node *yaml.Node) []*yaml.Node {
	switch {
	case isNull(node):
		return nil
	case node.Kind == yaml.SequenceNode:
		return node.Content
	default:
		return []*yaml.Node{node}
	}
}

// sameData reports whether two expanded trees hold equal data in equal order.
func sameData(a, b *yaml.Node) bool {
	if a.Kind == yaml.ScalarNode {
		return b.Kind == a.Kind && a.ShortTag() == b.ShortTag() && a.Value == b.Value
	}
	return b.Kind == a.Kind && slices.EqualFunc(a.Content, b.Content, sameData)
}
