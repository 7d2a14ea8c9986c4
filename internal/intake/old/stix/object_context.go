package stix

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/old/misp"
	"terraform-provider-threatintel/internal/intake/typed"
)

// listingKinds refer to objects only to list them or to remark on them, which says nothing of their standing.
var listingKinds = []string{"report", "grouping", "note", "opinion", "sighting", "language-content"}

// place gives an object's scope its standing, and ties it to the objects that it refers to.
func (r *jsonReader) place(o *object, in *scope) {
	in.id, in.version, in.context = o.id, o.modified, r.readLabels(o)
	if o.validUntil != "" {
		in.until = parseTime(o.validUntil)
	}
	if o.revoked {
		in.context |= finding.Withdrawn
		r.revoked[o.id] = o.id != "" // and with it every earlier version in the bundle
	}
	if o.kind != "indicator" && o.kind != "vulnerability" {
		in.role = pooled
	}
	r.addVersion(in)
	if o.members != nil && o.kind != "" && o.kind != "bundle" && o.kind != "observed-data" {
		o.members.context = finding.Doubtful // What an unknown type means by its objects is unknown too.
	}

	switch {
	case o.kind == "relationship" && strings.HasPrefix(o.source, "indicator--"):
		r.refer(&scope{id: o.source, role: alias}, o.target)
	case o.kind == "relationship":
		r.refer(in, o.target)
	case !slices.Contains(listingKinds, o.kind):
		for _, id := range o.references {
			r.refer(in, id)
		}
	case o.kind == "report":
		for _, link := range o.links {
			if value := typed.Host(link); value.IsKey() {
				r.cited[value.Key.Value] = true
			}
		}
	}
}

// readLabels returns what an object's labels say. MISP's export puts an attribute's type, category and to_ids among them.
func (r *jsonReader) readLabels(o *object) (context finding.Context) {
	fromMISP := false
	for _, label := range o.labels {
		name, quoted, _ := strings.Cut(label, "=")
		switch value := strings.Trim(quoted, `"`); name {
		case "misp:type":
			o.attribute.Type, fromMISP = value, true
		case "misp:name":
			o.attribute.Object, fromMISP = value, true
		case "misp:category":
			o.attribute.Category = value
		case "misp:to_ids":
			o.attribute.ToIDS = value
		default:
			if r.isBenign(label) {
				context |= finding.Benign
			}
		}
	}
	if fromMISP { // Elsewhere a description is free to start with any word.
		o.attribute.Comment = o.comment
	}
	if fromMISP && o.attribute.ToIDS == "" && o.kind == "observed-data" {
		o.attribute.ToIDS = "false" // The export writes the label only where it is true.
	}
	r.UsesDetectionFlag = r.UsesDetectionFlag || misp.IsTrue(o.attribute.ToIDS)
	// With no type among the labels, the category alone decides for any URL in the object.
	if (misp.Attribute{Type: cmp.Or(o.attribute.Type, "url"), Category: o.attribute.Category}).IsReference() {
		context |= finding.Reference
	}
	return context | o.attribute.Context()
}

// isBenign remembers its answers, since a few labels recur on every object.
func (r *jsonReader) isBenign(label string) bool {
	benign, known := r.benignLabels[label]
	if !known {
		benign = misp.IsBenignTag(label)
		r.benignLabels[label] = benign
	}
	return benign
}

// compareValues finds the observables whose standing shows only in their value: a link that a report cites,
// and a value that an indicator rested on in a version that is now superseded.
func (r *jsonReader) compareValues() {
	if len(r.cited) == 0 && len(r.superseded) == 0 {
		return
	}
	outdated := map[indicator.Key]bool{}
	r.each(func(in *scope, value *finding.Value) {
		if r.superseded[in.id] && isOlder(in, r.newest[in.id]) {
			outdated[value.Key] = true
		}
	})
	onlyRestedOn := map[string]bool{}
	for id, referrers := range r.referrers {
		onlyRestedOn[id] = !slices.ContainsFunc(referrers, func(s *scope) bool { return s.role != alias || !r.superseded[s.id] })
	}
	r.each(func(in *scope, value *finding.Value) {
		if in.role == pooled && r.cited[value.Key.Value] {
			value.Context |= finding.Reference
		}
		if in.role == pooled && outdated[value.Key] && onlyRestedOn[in.id] {
			value.Context |= finding.Withdrawn
		}
	})
}
