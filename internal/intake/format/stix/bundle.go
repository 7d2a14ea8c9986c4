package stix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// uploadMembers hold the objects in an upload to Microsoft Sentinel.
var uploadMembers = []string{"stixobjects", "indicators", "value"}

// jsonReader finds the values and the markings in STIX 2.
type jsonReader struct {
	findings
	*jsonwalk.Walker
	// definitions has the colour of each marking that the document defines. A copyright statement has none.
	definitions map[string]tlp.Level
	markingUses []markingUse
	lastUse     markingUse
	lists       []list
	// cited holds the links that reports give as their sources.
	cited map[string]bool
	// localPrefix makes the keys by which STIX 2.0's observed data names its objects unique in the document.
	localPrefix string
	parser      patternParser
}

// parseJSON reads a bundle, or the other forms that STIX 2 travels in: a TAXII envelope, one object or an array of them.
func parseJSON(text []byte) (*record.Document, error) {
	r := jsonReader{
		findings: newFindings("stix2"), Walker: jsonwalk.New(text),
		definitions: map[string]tlp.Level{}, cited: map[string]bool{},
	}
	root, description := &object{}, "a JSON array with no STIX objects"
	r.marked = &scope{}
	whole := r.marked
	if r.AtArray() {
		r.readMembers(root, whole)
	} else {
		r.readObject(root, whole)
		description = `a JSON object with no "type"`
		if root.kind != "" {
			description = fmt.Sprintf("a JSON object of type %.40q", root.kind)
		}
	}
	if r.More() {
		r.Fail(fmt.Errorf("line %d: malformed JSON: more follows the document's end; give each bundle a file of its own", r.NextLine()))
	}
	switch {
	case r.Err() != nil:
		return nil, r.Err()
	case !root.isSTIX() && (root.kind != "" || root.stixMembers == 0):
		return nil, wrongRoot(description)
	case root.kind == "bundle" && root.strayLine > 0:
		return nil, fmt.Errorf(`line %d: a bundle's "objects" must be an array of objects`, root.strayLine)
	case root.dated && root.kind != "bundle": // Only in 2.0 does such an object have no spec_version.
		r.Version = cmp.Or(r.Version, "2.0")
	}
	r.Version = strings.Clone(cmp.Or(r.Version, "2.1"))
	r.resolveMarkings()
	r.TLP = whole.level
	r.compareValues()
	return r.document("")
}

// readObject reads the object that comes next into o, and what it says of its values into in.
// Every string passes through markProperty, so that a marking counts at any depth, in revoked and unknown objects too.
func (r *jsonReader) readObject(o *object, in *scope) {
	outer, coloursBefore := r.marked, r.colours
	r.marked = in
	var member string
	visit := func(owner, name string, leaf jsonwalk.Field) {
		r.markProperty(owner, name, leaf)
		o.set(member, owner, name, leaf)
	}
	for member = range r.Members() {
		switch {
		case member == "objects", outer == in && r.AtArray() && slices.Contains(uploadMembers, strings.ToLower(member)):
			r.readMembers(o, in)
		case member == "external_references" && r.AtArray():
			r.readRecords(member, func(reference members) { r.addReference(o, in, reference) })
		case member == "x_misp_attributes" && r.AtArray():
			r.readRecords(member, func(attribute members) { r.keepAttribute(o, attribute) })
		default:
			r.Leaves("", member, visit)
		}
	}
	if o.specVersion == "2.0" || o.specVersion == "2.1" {
		r.Version = max(r.Version, o.specVersion)
	}
	if o.kind == "marking-definition" {
		r.markDefinition(o, r.colours > coloursBefore)
		r.definitions[o.id] = max(r.definitions[o.id], in.level)
	}
	r.place(o, in)
	r.addObject(o, in)
	r.marked = outer
	r.Fail(r.checkLimits())
}

// readMembers reads a bundle's array of objects, or the map of them in observed data.
func (r *jsonReader) readMembers(o *object, in *scope) {
	if o.members == nil {
		o.members = &scope{parent: in}
	}
	stray := func(owner, name string, leaf jsonwalk.Field) {
		o.strayLine = cmp.Or(o.strayLine, leaf.Line)
		r.markProperty(owner, name, leaf)
	}
	if !r.AtArray() && !r.AtObject() {
		r.Leaves("", "objects", stray)
		return
	}
	member := new(object) // One is reused, since it is large and a bundle holds many.
	outerPrefix := r.localPrefix
	if r.AtObject() {
		r.localPrefix = fmt.Sprintf("%p/", o.members)
	}
	for key := range r.Members() {
		if !r.AtObject() {
			r.Leaves("", "objects", stray)
			o.strayLine = cmp.Or(o.strayLine, r.Line())
			continue
		}
		*member = object{key: key, labels: member.labels[:0]}
		if r.readObject(member, &scope{parent: o.members}); member.isSTIX() {
			o.stixMembers++
		}
	}
	r.localPrefix = outerPrefix
}

// members are those of a small object, by name.
type members map[string]jsonwalk.Field

func (r *jsonReader) readRecords(member string, found func(members)) {
	fields := members{}
	for range r.Members() {
		clear(fields)
		r.Leaves("", member, func(owner, name string, leaf jsonwalk.Field) {
			r.markProperty(owner, name, leaf)
			if owner == member {
				fields[name] = leaf
			}
		})
		if len(fields) > 0 {
			found(fields)
		}
	}
}

func (r *jsonReader) addReference(o *object, in *scope, reference members) {
	id := reference["external_id"]
	if strings.EqualFold(reference["source_name"].Text, "cve") || strings.HasPrefix(strings.ToUpper(id.Text), "CVE-") {
		r.add(in, id.Line, id.Text, field.CVE)
	}
	if link := reference["url"].Text; link != "" {
		o.links = append(o.links, link)
	}
}

// keepAttribute reads what MISP's export had no STIX object for. The name of the object that holds it may come later.
func (r *jsonReader) keepAttribute(o *object, a members) {
	if len(o.attributes) <= field.MaxValues && a["value"].Text != "" {
		o.attributes = append(o.attributes, attribute{
			Attribute: misp.Attribute{
				Type: a["type"].Text, Category: a["category"].Text, Value: a["value"].Text, Relation: a["object_relation"].Text,
			},
			comment: a["comment"].Text, forDetection: vocabulary.IsYes(a["to_ids"].Text), line: a["value"].Line,
		})
	}
}
