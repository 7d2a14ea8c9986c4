// Package misp reads MISP's JSON, and holds the rules for an attribute, which MISP's CSV and STIX exports share.
package misp

import (
	"cmp"
	"errors"
	"regexp"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
)

var (
	attributeList = regexp.MustCompile(`"Attribute"\s*:\s*[\[{]`)
	eventObject   = regexp.MustCompile(`"Event"\s*:\s*\{`)
	eventTitle    = regexp.MustCompile(`"info"\s*:`)
)

// Recognise reports whether decoded text looks like MISP's JSON.
func Recognise(text []byte) bool {
	return jsonwalk.Starts(text) && (attributeList.Match(text) || eventObject.Match(text) && eventTitle.Match(text))
}

// Parse reads one event or several: bare, under "Event", in an array, in a search's "response", or one to a line.
// It also reads the answer to a search for attributes or objects.
func Parse(data []byte) (finding.Document, error) {
	if len(data) > finding.MaxSize {
		return finding.Document{}, finding.ErrTooLarge
	}
	r := reader{Walker: jsonwalk.New(textcode.Decode(data)), document: finding.Document{Format: "misp"}}
	for r.More() {
		r.readNodes("")
	}
	if r.Err() != nil {
		return finding.Document{}, r.Err()
	}
	if !r.recognised {
		return finding.Document{}, errors.New(`not a MISP export: it has no "Event" or "Attribute" where MISP puts them; ` +
			`export the event as MISP JSON`)
	}
	for _, a := range r.attributes {
		first := len(r.document.Values)
		r.document.Values = a.AppendValues(r.document.Values, a.line)
		for i := range r.document.Values[first:] {
			r.document.Values[first+i].Context |= a.inherited
		}
		r.document.UsesDetectionFlag = r.document.UsesDetectionFlag || IsTrue(a.ToIDS)
	}
	return r.document, nil
}

type reader struct {
	*jsonwalk.Walker
	document   finding.Document
	recognised bool
	// attributes wait until the end, since the name, tags and deletion of an object may follow its attributes.
	attributes []node
}

// node is an event, an object, an attribute or a wrapper around them. They share their members' names.
type node struct {
	Attribute
	line int
	// inherited is what the objects and events around an attribute say.
	inherited finding.Context
}

// readNodes reads the node, or array of nodes, that is the value of a member. It returns the name of a single node.
func (r *reader) readNodes(member string) string {
	switch {
	case r.AtObject():
		return r.readNode(member)
	case r.AtArray():
		for range r.Members() {
			r.readNodes(member)
		}
	default:
		r.Leaves("", member, r.mark)
	}
	return ""
}

func (r *reader) readNode(member string) (name string) {
	var n node
	first := len(r.attributes)
	set := func(owner, field string, leaf jsonwalk.Field) {
		r.mark(owner, field, leaf)
		switch {
		case owner == "Tag" && field == "name", field == "Tag":
			n.Tags = append(n.Tags, leaf.Text)
		case owner == "" && field == "name":
			name = leaf.Text
		case owner == "":
			n.set(field, leaf)
		}
	}
	for field := range r.Members() {
		switch field {
		case "Event", "Object", "Attribute", "ShadowAttribute":
			r.recognised = true
			n.Object = cmp.Or(r.readNodes(field), n.Object) // A search for attributes names each one's object inside it.
		case "response", "values", "data", "events":
			r.readNodes(field)
		default:
			r.Leaves("", field, set)
		}
	}

	inherited := Attribute{Tags: n.Tags, Comment: n.Comment, Deleted: n.Deleted}.Context()
	for i := first; i < len(r.attributes); i++ {
		r.attributes[i].inherited |= inherited
		if r.attributes[i].Object == "" {
			r.attributes[i].Object = name
		}
	}
	if n.Value != "" {
		if member == "ShadowAttribute" { // a proposal that the event's owner has not accepted
			n.inherited = finding.Doubtful
		}
		r.attributes = append(r.attributes, n)
	}
	return name
}

func (n *node) set(field string, leaf jsonwalk.Field) {
	switch field {
	case "value":
		n.Value, n.line = leaf.Text, leaf.Line
	case "type":
		n.Type = leaf.Text
	case "category":
		n.Category = leaf.Text
	case "comment":
		n.Comment = leaf.Text
	case "object_relation":
		n.Relation = leaf.Text
	case "to_ids":
		n.ToIDS = leaf.Text
	case "deleted":
		n.Deleted = leaf.Text
	}
}

// mark sees every string, so that a marking counts in a tag, a title, a comment or a report, at any depth.
func (r *reader) mark(_, field string, leaf jsonwalk.Field) {
	if field != "data" { // an attachment, in base64
		r.document.TLP = max(r.document.TLP, tlp.OfField(field, leaf.Text))
	}
}
