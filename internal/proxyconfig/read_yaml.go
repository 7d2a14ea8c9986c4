package proxyconfig

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

var (
	coreTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"}

	// entryStart matches a line that was meant as an item of a list, or as a key that has lost its colon or the space after that.
	entryStart = regexp.MustCompile(`^(?:- |([a-z0-9_]+):|([a-z0-9]+_[a-z0-9_]+) )\S{1,40}`)
)

// yamlReader turns a document into a Value. It reports the slips that are valid YAML, but with another meaning.
type yamlReader struct {
	*checker
	document Path
	lines    []string
}

func (c *checker) fromYAML(document Path, parsed *parsedDocument) Value {
	return yamlReader{c, document, strings.Split(parsed.text, "\n")}.value(parsed.expanded)
}

func (r yamlReader) value(node *yaml.Node) Value {
	if r.isMisread(node) {
		return Value{Kind: Unknown, line: node.Line}
	}
	value := Value{Kind: Text, Text: node.Value, line: node.Line, unquoted: node.Style == 0}
	switch tag := node.ShortTag(); {
	case isMapping(node):
		value.Kind, value.Fields = Object, make(map[string]Value, len(node.Content)/2)
		for key, child := range entries(node) {
			field := r.value(child)
			field.line = key.Line
			value.Fields[key.Value] = field
		}
	case node.Kind == yaml.SequenceNode:
		value.Kind = List
		for _, item := range node.Content {
			value.Items = append(value.Items, r.value(item))
		}
	case tag == "!!null":
		value.Kind, value.Text = Null, ""
	case tag == "!!bool":
		value.Kind, value.Bool = Bool, value.isTrue()
	case tag == "!!int" || tag == "!!float":
		value.Kind = Number
	case value.unquoted && strings.HasSuffix(value.Text, ","):
		r.add(Problem{Path: r.document, Subject: atLine(r.document, node.Line), Warning: true, ID: oddValue, Fault: "ends in a comma",
			Advice: "YAML takes the comma for part of the value. Remove it or, if it is meant, put the value in quotes."})
	}
	return value
}

// isMisread refuses a node that cannot be what its author meant.
func (r yamlReader) isMisread(node *yaml.Node) bool {
	p := Problem{Path: r.document}
	switch {
	case node.Style&yaml.TaggedStyle != 0 && !slices.Contains(coreTags, node.ShortTag()):
		p.Subject, p.Fault = atLine(r.document, node.Line), "has a YAML tag"
		p.Advice = "The proxy knows no tags. Put text that starts with ! in quotes."
	case r.swallowsNextLine(node):
		p.Subject, p.Fault = atLine(r.document, node.Line+1), "is read as part of the value above it"
		p.Advice = "YAML joins a line that is indented further to the one before. Line it up with the other entries, " +
			"and write a key with a colon and a space. If the two lines are one value, put it in quotes."
	default:
		return false
	}
	r.add(p)
	return true
}

func (r yamlReader) swallowsNextLine(node *yaml.Node) bool {
	if node.Style != 0 || !strings.Contains(node.Value, " ") || node.Line >= len(r.lines) {
		return false
	}
	start := entryStart.FindStringSubmatch(strings.TrimLeft(r.lines[node.Line], " "))
	if start == nil || !strings.Contains(node.Value, " "+start[0]) {
		return false
	}
	// A long rule may well go on with an attribute that is named like a key, such as client_id.
	_, ruleErr := access.ParseRule(node.Value)
	key := start[1] + start[2]
	return ruleErr != nil && (key == "" || placesByName[key] != nil)
}
