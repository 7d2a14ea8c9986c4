package stix

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

const markingPrefix = "marking-definition--"

var wellKnownMarkings = map[string]tlp.Level{
	"613f2e26-407d-48c7-9eca-b8e91df99dc9": tlp.White,
	"34098fce-860f-48ae-8e50-ebd3cc5e41da": tlp.Green,
	"f88d31f6-486f-44da-b317-01333bde0b82": tlp.Amber,
	"5e57c739-391a-4eb3-b6be-7d15ca92d5ed": tlp.Red,
	// TLP 2.0
	"94868c89-83c2-464b-929b-a1a8aa3c8487": tlp.Clear,
	"bab4a63c-aed9-4cf5-a766-dfca5abac2bb": tlp.Green,
	"55d920b0-5e8b-4f79-9ee9-91f868d9b421": tlp.Amber,
	"939a9414-2ddd-4d32-a0cd-375ea402b003": tlp.AmberStrict,
	"e828b379-4e03-4974-9ac4-e53a884c97c1": tlp.Red,
	// OpenCTI's own
	"826578e1-40ad-459f-bc73-ede076f81f37": tlp.AmberStrict,
}

// colourMembers hold the colour in an object such as "x_tlp": {"level": "amber"}.
var colourMembers = []string{"level", "color", "colour", "value", "name"}

// markingUse is a reference to a marking that is not well known. Its definition may come later.
type markingUse struct {
	in *scope
	id string
}

// resolveMarkings gives each object the markings that it refers to, and then those of the reports and notes that list it.
func (r *jsonReader) resolveMarkings() {
	for _, use := range r.markingUses {
		level, defined := r.definitions[use.id]
		use.in.marking = use.in.with(marking{level, !defined})
		r.Unresolved = r.Unresolved || !defined
	}
	for _, list := range r.lists {
		for _, id := range list.ids {
			r.listed[id] = listing{r.listed[id].with(list.in.marking), cmp.Or(r.listed[id].title, list.in.name)}
		}
	}
}

// markProperty reads the marking in a string of STIX 2, if it holds one.
func (r *jsonReader) markProperty(owner, name string, leaf jsonwalk.Field) {
	switch text := leaf.Text; {
	case strings.HasSuffix(name, "marking_refs"), strings.HasSuffix(name, "marking_ref"):
		r.markReference(leaf)
	case len(text) > len(markingPrefix) && strings.EqualFold(text[:len(markingPrefix)], markingPrefix):
		r.mark(wellKnownMarking(text))
	case name == "pattern", name == "payload_bin", name == "value" && owner == "": // indicators, not remarks about them
	case name == "statement":
		r.mark(tlp.OfStatement(text))
	case tlp.NamesColour(owner) && slices.Contains(colourMembers, strings.ToLower(name)):
		r.mark(tlp.OfField(owner, text))
	case tlp.NamesColour(owner):
		level, _ := tlp.Parse(text)
		r.mark(max(level, tlp.Scan(text)))
	default:
		r.mark(tlp.OfField(name, text))
	}
}

// markReference also takes a colour in the place of an id, as in "object_marking_refs": ["TLP:RED"].
func (r *jsonReader) markReference(leaf jsonwalk.Field) {
	level := wellKnownMarking(leaf.Text)
	if level == tlp.Unmarked {
		level, _ = tlp.Parse(strings.TrimPrefix(leaf.Text, markingPrefix))
		level = max(level, tlp.OfStatement(leaf.Text))
	}
	if use := (markingUse{r.marked, leaf.Text}); level == tlp.Unmarked && use != r.lastUse && r.tie(1) {
		r.markingUses, r.lastUse = append(r.markingUses, use), use
	}
	r.mark(level)
}

func wellKnownMarking(id string) tlp.Level {
	return wellKnownMarkings[strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), markingPrefix)]
}

// markDefinition reads a definition of any shape. One that is of TLP and gives no colour counts as RED.
func (r *jsonReader) markDefinition(o *object, coloured bool) {
	r.mark(tlp.OfStatement(o.name.Text))
	if !tlp.NamesColour(o.definitionType) && !tlp.NamesColour(o.name.Text) {
		return
	}
	for _, text := range append(o.definition, o.name.Text) {
		level, known := tlp.Parse(text)
		r.mark(level)
		coloured = coloured || known || tlp.SaysNone(text)
	}
	if !coloured {
		r.mark(tlp.Red)
	}
}

// MarkingsIn returns the highest of TLP's own markings whose id stands in text, and whether another marking's id does.
func MarkingsIn(text string) (highest tlp.Level, unresolved bool) {
	const idSize = 36
	_, rest, found := strings.Cut(text, markingPrefix)
	for ; found; _, rest, found = strings.Cut(rest, markingPrefix) {
		level, known := wellKnownMarkings[rest[:min(len(rest), idSize)]]
		highest, unresolved = max(highest, level), unresolved || !known
	}
	return highest, unresolved
}
