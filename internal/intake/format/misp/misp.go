// Package misp reads MISP's JSON, and holds the rules for an attribute, which MISP's CSV and STIX exports share.
package misp

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

var (
	attributeList = regexp.MustCompile(`"Attribute"\s*:\s*[\[{]`)
	eventObject   = regexp.MustCompile(`"Event"\s*:\s*\{`)
	eventTitle    = regexp.MustCompile(`"info"\s*:`)
	// manifestStart is that of a feed's index, which maps the UUID of each event to its title and tags.
	manifestStart = regexp.MustCompile(`^\s*\{\s*"[[:xdigit:]-]{36}"\s*:\s*\{`)
)

// Recognise reports whether decoded text looks like MISP's JSON.
func Recognise(text []byte) bool {
	return jsonwalk.Starts(text) &&
		(attributeList.Match(text) || (eventObject.Match(text) || manifestStart.Match(text)) && eventTitle.Match(text))
}

// Parse reads one event or several: bare, under "Event", in an array, in a search's "response", or one to a line.
// It also reads the answer to a search for attributes or objects.
func Parse(data []byte) (*record.Document, error) {
	text := textcode.Decode(data)
	r := reader{Walker: jsonwalk.New(text), Document: &record.Document{Format: "misp"}}
	for r.More() {
		r.readNodes("", nil)
	}
	switch {
	case r.Err() != nil:
		return nil, r.Err()
	case !r.recognised && manifestStart.Match(text):
		return nil, errors.New("it is the manifest of a MISP feed, which only lists the feed's events; " +
			"leave it out, and name the files of the events")
	case !r.recognised:
		return nil, errors.New(`not a MISP export: it has no "Event" or "Attribute" where MISP puts them; export the event as MISP JSON`)
	}
	for _, n := range r.attributes {
		if r.add(n); r.IsFull() {
			return nil, field.ErrTooMany
		}
	}
	return r.Document, nil
}

type reader struct {
	*jsonwalk.Walker
	*record.Document
	field.Counter
	recognised bool
	// attributes wait until the end, since the name, tags and deletion of an object may follow its attributes.
	attributes []*node
}

// node is an event, an object, an attribute or a wrapper around them. They share their members' names.
type node struct {
	Attribute
	parent *node
	line   int

	title, comment, forDetection string
	// tags are an attribute's own, and the verdicts among those of anything else.
	tags       string
	marking    tlp.Level
	facts      record.Facts
	confidence uint8
	rated      bool
}

// readNodes reads the node, or array of nodes, that is the value of a member. It returns a single node.
func (r *reader) readNodes(member string, parent *node) *node {
	switch {
	case r.AtObject():
		return r.readNode(member, parent)
	case r.AtArray():
		for range r.Members() {
			r.readNodes(member, parent)
		}
	default:
		r.Leaves("", member, func(_, name string, leaf jsonwalk.Field) { r.TLP = max(r.TLP, markingIn(name, leaf)) })
	}
	return nil
}

func (r *reader) readNode(member string, parent *node) *node {
	n := &node{parent: parent, facts: record.Aside.If(member == "ShadowAttribute")} // a proposal that the owner has not accepted
	var tags []string
	set := func(owner, name string, leaf jsonwalk.Field) {
		n.marking = max(n.marking, markingIn(name, leaf))
		if owner == "Tag" && name == "name" || name == "Tag" {
			tags = append(tags, leaf.Text)
		} else if owner == "" {
			n.set(name, leaf)
		}
	}
	var owners []*node
	for name := range r.Members() {
		switch name {
		case "Event", "Object", "Attribute", "ShadowAttribute":
			r.recognised = true
			if inner := r.readNodes(name, n); inner != nil && inner.Value == "" && len(owners) < 2 {
				owners = append(owners, inner)
			}
		case "response", "values", "data", "events":
			r.readNodes(name, n)
		default:
			r.Leaves("", name, set)
		}
	}
	n.confidence, n.rated = Confidence(tags)
	r.PartTLP = max(r.PartTLP, n.marking)
	if n.Value == "" {
		n.tags = field.Verdicts(tags)
		return n
	}
	n.tags = field.Tags(tags)
	for _, owner := range owners { // A search for attributes gives each one's event and object inside it.
		owner.parent, n.parent = n.parent, owner
	}
	if r.attributes = append(r.attributes, n); len(r.attributes) > field.MaxValues {
		r.Fail(field.ErrTooMany)
	}
	return n
}

// markingIn sees every string, so that a marking counts in a tag, a title, a comment or a report, at any depth.
func markingIn(name string, leaf jsonwalk.Field) tlp.Level {
	if name == "data" { // an attachment, in base64
		return tlp.Unmarked
	}
	return tlp.OfField(name, leaf.Text)
}

func (n *node) set(name string, leaf jsonwalk.Field) {
	switch name {
	case "value":
		n.Value, n.line = leaf.Text, leaf.Line
	case "type":
		n.Type = leaf.Text
	case "category":
		n.Category = leaf.Text
	case "object_relation":
		n.Relation = leaf.Text
	case "name":
		n.Object = leaf.Text
	case "info":
		n.title = field.Words(leaf.Text)
	case "comment":
		n.comment = field.Words(leaf.Text)
	case "to_ids":
		n.forDetection = strings.TrimSpace(leaf.Text)
	case "deleted":
		n.facts |= record.Withdrawn.If(vocabulary.IsYes(leaf.Text))
	}
}

// add records an attribute's values, with what its object and its event say.
func (r *reader) add(n *node) {
	context := record.Context{Remark: n.comment, Tags: n.tags, TLP: n.marking, Confidence: n.confidence, Rated: n.rated}
	attribute, facts, verdict := n.Attribute, n.facts, ""
	for outer := n.parent; outer != nil; outer = outer.parent {
		attribute.Object, facts = cmp.Or(attribute.Object, outer.Object), facts|outer.facts
		context.Heading, context.Label = cmp.Or(context.Heading, outer.title), cmp.Or(context.Label, outer.comment)
		if context.TLP = max(context.TLP, outer.marking); !context.Rated {
			context.Confidence, context.Rated = outer.confidence, outer.rated
		}
		if outer.Value == "" {
			verdict = cmp.Or(verdict, outer.tags)
		}
	}
	if verdict != "" {
		context.Tags = strings.TrimSpace(context.Tags + "\n" + verdict)
	}
	if n.forDetection != "" {
		facts |= r.Flag(vocabulary.IsYes(n.forDetection))
	}
	if kind := fold(n.Type); slices.Contains(remarkTypes, kind) || slices.Contains(textTypes, kind) {
		r.TLP = max(r.TLP, tlp.Scan(n.Value)) // A remark may speak for the whole event.
	}
	for _, value := range attribute.Values() {
		if r.Admit(value) {
			r.Add(n.line, value.With(facts), context)
		}
	}
}
