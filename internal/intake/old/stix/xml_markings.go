package stix

import (
	"encoding/xml"
	"strings"

	"terraform-provider-threatintel/internal/indicator/tlp"
)

// openMarking reads the markings in an element's attributes.
func (r *xmlReader) openMarking(e, parent *element, attributes []xml.Attr) {
	e.coloursBefore = r.colours
	e.inProse = parent.inProse || parent.name.Local == "Description" || parent.name.Local == "Short_Description"
	e.isTLP = tlp.NamesColour(e.name.Local) || tlp.NamesColour(e.schemaType)
	colour := ""
	for _, attr := range attributes {
		switch name := attr.Name.Local; {
		case attr.Name.Space == "xmlns", name == "xmlns", name == "schemaLocation", name == "type", name == "id", name == "idref":
			// These hold XML names, in which "tlp:" is a namespace's prefix.
		case strings.EqualFold(name, "color"), strings.EqualFold(name, "colour"):
			colour = strings.TrimSpace(attr.Value)
		case name == "marking_model_name":
			e.isTLP = e.isTLP || tlp.NamesColour(attr.Value)
			r.mark(tlp.OfStatement(attr.Value))
		default:
			r.mark(tlp.OfField(name, attr.Value))
		}
	}
	e.inTLP = parent.inTLP || e.isTLP
	switch {
	case colour == "":
	case e.isTLP:
		r.mark(tlp.OfColour(colour))
		r.colours++ // also for NO_COLOR, which is an answer
	case strings.Contains(strings.ToLower(e.name.Local+e.schemaType), "marking"):
		level, _ := tlp.Parse(colour) // Another kind of marking may have colours of its own.
		r.mark(level)
	}
}

// closeMarking reads the markings in an element's text. A TLP marking that gave no colour counts as RED.
func (r *xmlReader) closeMarking(e *element, text []byte) {
	if e.inProse {
		return
	}
	if e.inTLP {
		level, _ := tlp.Parse(string(text))
		r.mark(level)
	}
	if tlp.MayHold(text) {
		if e.name.Local == "Statement" || e.name.Local == "Terms_Of_Use" {
			r.mark(tlp.OfStatement(string(text)))
		} else {
			r.mark(tlp.Scan(string(text)))
		}
	}
	if e.isTLP && e.idref == "" && r.colours == e.coloursBefore {
		r.mark(tlp.Red)
	}
}

func (r *xmlReader) Comment(text []byte) { r.mark(tlp.Scan(string(text))) }
