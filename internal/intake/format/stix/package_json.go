package stix

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/intake/record"
)

// This file reads STIX 1 as JSON, which python-stix and MISP write. It mirrors the XML, so it is turned into elements for the XML reader.

// FormatPackageJSON names STIX 1 as JSON, which is no standard form.
const FormatPackageJSON = "stix1_json"

var (
	attributeMembers = strings.Fields("id idref timestamp version negate category condition apply_condition color marking_model_name operator")
	// irregularNames are those that elementName cannot derive.
	irregularNames = map[string]string{
		"cve_id": "CVE_ID", "stix_header": "STIX_Header", "hashes": "Hash", "indicator_types": "Type",
		"indicated_ttps": "Indicated_TTP", "suggested_coas": "Suggested_COAs",
	}
)

func isPackageJSON(text []byte) bool {
	hasStix1Member := bytes.Contains(text, []byte(`"stix_header"`)) || bytes.Contains(text, []byte(`"cybox_major_version"`))
	return hasStix1Member && !bundleType.Match(text)
}

// node is an element, held whole since the members of a JSON object come in any order.
type node struct {
	xml.StartElement
	line     int
	texts    []string
	children []*node
}

// maxPackageItems is lower than jsonwalk's limit, since each item is held.
const maxPackageItems = 1_500_000

func parsePackageJSON(text []byte) (*record.Document, error) {
	walker, root := jsonwalk.New(text), newNode(packageElement, 1)
	if !walker.AtObject() {
		return nil, wrongRoot("a JSON array")
	}
	if root.readMembers(walker); walker.More() {
		walker.Fail(fmt.Errorf("line %d: malformed JSON: more follows the document's end", walker.NextLine()))
	}
	r := newXMLReader(FormatPackageJSON)
	if err := cmp.Or(walker.Err(), root.replay(r)); err != nil {
		return nil, err
	}
	return r.finish()
}

func newNode(name string, line int) *node {
	return &node{StartElement: xml.StartElement{Name: xml.Name{Local: name}}, line: line}
}

func (n *node) addChild(name string, line int) *node {
	n.children = append(n.children, newNode(name, line))
	return n.children[len(n.children)-1]
}

func (n *node) readMembers(w *jsonwalk.Walker) {
	for member := range w.Members() {
		if member == "hashes" { // the one list that keeps its own element
			n.addChild("Hashes", w.Line()).readMember(w, member, false)
		} else {
			n.readMember(w, member, false)
		}
	}
}

func (n *node) readMember(w *jsonwalk.Walker, member string, listed bool) {
	switch {
	case w.Items() > maxPackageItems:
		w.Fail(fmt.Errorf("it has more than the limit of %d items for STIX 1 as JSON; export it as XML, or split it", maxPackageItems))
	case w.AtArray():
		for range w.Members() {
			n.readMember(w, member, true)
		}
	case w.AtObject():
		n.addChild(elementName(member, listed), w.Line()).readMembers(w)
	default:
		w.Leaves("", member, func(_, _ string, leaf jsonwalk.Field) { n.addLeaf(member, listed, leaf) })
	}
}

func (n *node) addLeaf(member string, listed bool, leaf jsonwalk.Field) {
	isProperties := n.Name.Local == "Properties"
	switch {
	case member == "xsi:type":
		n.Attr = append(n.Attr, xml.Attr{Name: xml.Name{Space: "xsi", Local: "type"}, Value: leaf.Text})
	case slices.Contains(attributeMembers, member), member == "type" && isProperties:
		n.Attr = append(n.Attr, xml.Attr{Name: xml.Name{Local: member}, Value: leaf.Text})
	case member == "value" && !isProperties && n.Name.Local != "Confidence": // Those two have an element called Value.
		n.texts, n.line = append(n.texts, leaf.Text), leaf.Line
	default:
		n.addChild(elementName(member, listed), leaf.Line).texts = []string{leaf.Text}
	}
}

// elementName turns address_value into Address_Value, and an item of the list indicators into Indicator.
func elementName(member string, listed bool) string {
	if name, irregular := irregularNames[member]; irregular {
		return name
	}
	if listed {
		member = strings.TrimSuffix(member, "s")
	}
	name := []byte(member)
	for i, letter := range name {
		if (i == 0 || name[i-1] == '_') && 'a' <= letter && letter <= 'z' {
			name[i] -= 'a' - 'A'
		}
	}
	return string(name)
}

func (n *node) replay(r *xmlReader) error {
	if err := r.Open(n.StartElement, n.line); err != nil {
		return err
	}
	r.Text([]byte(strings.Join(n.texts, listDelimiter)))
	// As in the XML, a relationship comes before what it is about.
	if at := slices.IndexFunc(n.children, func(child *node) bool { return child.Name.Local == "Relationship" }); at > 0 {
		n.children[0], n.children[at] = n.children[at], n.children[0]
	}
	for _, child := range n.children {
		if err := child.replay(r); err != nil {
			return err
		}
	}
	r.Close()
	return nil
}
