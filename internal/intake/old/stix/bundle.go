package stix

import (
	"cmp"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/old/misp"
	"terraform-provider-threatintel/internal/intake/typed"
)

// jsonReader finds the values and the markings in STIX 2.
type jsonReader struct {
	findings
	*jsonwalk.Walker
	markings markingIDs
	// cited holds the links that reports give as their sources.
	cited        map[string]bool
	benignLabels map[string]bool
	parser       patternParser
}

// parseJSON reads a bundle, or the other forms that STIX 2 travels in: a TAXII envelope, one object or an array of them.
func parseJSON(text []byte) (finding.Document, error) {
	r := jsonReader{
		findings: newFindings("stix2"), Walker: jsonwalk.New(text),
		markings: markingIDs{}, cited: map[string]bool{}, benignLabels: map[string]bool{},
	}
	root, description := &object{}, "a JSON array with no STIX objects"
	if r.AtArray() {
		r.readMembers(root, nil)
	} else {
		r.readObject(root, nil)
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
		return finding.Document{}, r.Err()
	case !root.isSTIX() && (root.kind != "" || root.stixMembers == 0):
		return finding.Document{}, wrongRoot(description)
	case root.kind == "bundle" && root.strayLine > 0:
		return finding.Document{}, fmt.Errorf(`line %d: a bundle's "objects" must be an array of objects`, root.strayLine)
	case root.dated && root.kind != "bundle": // Only in 2.0 does such an object have no spec_version.
		r.Version = cmp.Or(r.Version, "2.0")
	}
	r.Version = strings.Clone(cmp.Or(r.Version, "2.1"))
	r.Notes = r.markings.undefined()
	r.compareValues()
	return r.document(), nil
}

// readObject reads the object that comes next into o. Every string passes through markProperty,
// so that a marking counts at any depth, in revoked and unknown objects too.
func (r *jsonReader) readObject(o *object, parent *scope) {
	in, coloursBefore := &scope{parent: parent}, r.colours
	var member string
	visit := func(owner, name string, leaf jsonwalk.Field) {
		r.markProperty(owner, name, leaf)
		o.set(member, owner, name, leaf)
	}
	for member = range r.Members() {
		switch {
		case member == "objects":
			r.readMembers(o, in)
		case member == "external_references" && r.AtArray():
			r.readRecords(member, func(record record) { r.addReference(o, in, record) })
		case member == "x_misp_attributes" && r.AtArray():
			r.readRecords(member, func(record record) { o.attributes = append(o.attributes, record) })
		default:
			r.Leaves("", member, visit)
		}
	}
	if o.specVersion == "2.0" || o.specVersion == "2.1" {
		r.Version = max(r.Version, o.specVersion)
	}
	if o.kind == "marking-definition" {
		r.markDefinition(o, r.colours > coloursBefore)
	}
	r.place(o, in)
	r.addValues(o, in)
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
	for range r.Members() {
		if !r.AtObject() {
			r.Leaves("", "objects", stray)
			o.strayLine = cmp.Or(o.strayLine, r.Line())
			continue
		}
		*member = object{labels: member.labels[:0]}
		if r.readObject(member, o.members); member.isSTIX() {
			o.stixMembers++
		}
	}
}

// record is the members of a small object, by name.
type record map[string]jsonwalk.Field

func (r *jsonReader) readRecords(member string, found func(record)) {
	for range r.Members() {
		fields := record{}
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

func (r *jsonReader) addReference(o *object, in *scope, reference record) {
	id := reference["external_id"]
	if strings.EqualFold(reference["source_name"].Text, "cve") || strings.HasPrefix(strings.ToUpper(id.Text), "CVE-") {
		r.add(in, id.Line, id.Text, typed.CVE)
	}
	if link := reference["url"].Text; link != "" {
		o.links = append(o.links, link)
	}
}

// addAttribute reads what MISP's export had no STIX object for.
func (r *jsonReader) addAttribute(in *scope, attribute misp.Attribute, line int) {
	r.UsesDetectionFlag = r.UsesDetectionFlag || misp.IsTrue(attribute.ToIDS)
	r.Values = attribute.AppendValues(r.Values, line)
	r.assign(in)
}
