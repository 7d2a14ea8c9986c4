package stix

import (
	"cmp"
	"encoding/xml"
	"strings"
)

// element is an open XML element.
type element struct {
	xml.StartElement
	line  int
	scope *scope
	text  []byte
	// pooled is true inside an Observables list, whose items take their meaning from what refers to them.
	pooled bool
	// A Hash collects its children, since their order is not reliable.
	algorithm string
	digests   []element
}

func attribute(attributes []xml.Attr, name string) string {
	for _, attr := range attributes {
		if attr.Name.Local == name && attr.Name.Space == "" {
			return strings.TrimSpace(attr.Value)
		}
	}
	return ""
}

func (e *element) attribute(name string) string { return attribute(e.Attr, name) }

func (e *element) schemaType() string {
	for _, attr := range e.Attr {
		if attr.Name.Local == "type" && attr.Name.Space != "" {
			return attr.Value
		}
	}
	return ""
}

func (e *element) negated() bool {
	negate := e.attribute("negate")
	return negate == "1" || strings.EqualFold(negate, "true")
}

// namesValues reports whether the element's text is the values themselves, not a pattern, a range or what to exclude.
func (e *element) namesValues() bool {
	condition := cmp.Or(e.attribute("condition"), e.attribute("pattern_type"), "Equals")
	return strings.EqualFold(condition, "Equals") && !strings.EqualFold(e.attribute("apply_condition"), "NONE")
}
