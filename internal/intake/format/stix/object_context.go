package stix

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

var (
	// listingKinds refer to objects only to list them or to remark on them, which says nothing of their standing.
	listingKinds = []string{"report", "grouping", "note", "opinion", "sighting", "language-content"}
	// markingKinds are those of them whose marking and title cover what they list.
	markingKinds = []string{"report", "grouping", "note"}
)

// list is a report, a grouping or a note, with the ids of the objects that it is about.
type list struct {
	in  *scope
	ids []string
}

// place gives an object's scope its standing, and ties it to the objects that it refers to.
func (r *jsonReader) place(o *object, in *scope) {
	if in.id, in.version = o.id, o.modified; o.key != "" && o.id == "" {
		in.id = r.localPrefix + o.key
	}
	in.until, in.facts = parseExpiry(strings.TrimSpace(o.validUntil))
	in.name, in.remark = field.Words(o.name.Text), field.Words(o.comment)
	in.confidence, in.rated = field.Confidence(cmp.Or(o.confidence, o.score))
	r.readLabels(o, in)
	if o.revoked {
		in.facts |= record.Withdrawn
		r.revoked[o.id] = o.id != "" && r.tie(1) // and with it every earlier version in the bundle
	}
	if o.kind != "indicator" && o.kind != "vulnerability" {
		in.role = pooled
	}
	r.addVersion(in)
	if o.members != nil && o.kind != "" && o.kind != "bundle" && o.kind != "observed-data" {
		o.members.facts = record.Aside // What an unknown type means by its objects is unknown too.
	}

	switch {
	case o.kind == "relationship" && strings.HasPrefix(o.source, "indicator--"):
		r.refer(&scope{id: o.source, role: alias}, o.target)
	case o.kind == "relationship":
		r.refer(in, o.target)
	case !slices.Contains(listingKinds, o.kind):
		for _, id := range append(o.references, o.receiver) {
			r.refer(in, r.inDocument(id))
		}
		if o.sender != "" { // With no receiver beside it, the sender is itself what is reported, as a scanner is.
			r.refer(&scope{parent: in, standing: standing{facts: record.OfVictim.If(o.receiver != "")}}, r.inDocument(o.sender))
		}
	case len(o.references) > 0 && slices.Contains(markingKinds, o.kind) && r.tie(len(o.references)):
		r.lists = append(r.lists, list{in, o.references})
	}
	if o.kind == "report" {
		for _, link := range o.links {
			if value := field.Host(link); value.IsKey() {
				r.cited[value.Key.Value] = true
			}
		}
	}
}

// inDocument returns the id that a reference stands for.
func (r *jsonReader) inDocument(reference string) string {
	if reference == "" || strings.Contains(reference, "--") {
		return reference
	}
	return r.localPrefix + reference
}

// readLabels reads an object's labels. MISP's export puts an attribute's type, category and to_ids among them.
func (r *jsonReader) readLabels(o *object, in *scope) {
	flag, tags := "", o.labels[:0]
	for _, label := range o.labels {
		name, quoted, _ := strings.Cut(label, "=")
		switch value := strings.Trim(quoted, `"`); name {
		case "misp:type":
			o.attribute.Type = value
		case "misp:name":
			o.attribute.Object = value
		case "misp:category":
			o.attribute.Category = value
		case "misp:to_ids":
			flag = value
		default:
			tags = append(tags, label)
		}
	}
	if in.tags = field.Tags(tags); !in.rated {
		in.confidence, in.rated = misp.Confidence(tags)
	}
	switch {
	case flag != "":
		in.facts |= r.Flag(vocabulary.IsYes(flag))
	case o.kind == "indicator": // MISP's export makes one only where to_ids is true.
		r.FlagSet = true
	case o.kind == "observed-data" && (o.attribute.Type != "" || o.attribute.Object != ""):
		in.facts |= r.Flag(false)
	}
	// With no type among the labels, the category alone decides for any URL in the object.
	in.facts |= misp.Attribute{Type: cmp.Or(o.attribute.Type, "url"), Category: o.attribute.Category, Object: o.attribute.Object}.Facts()
}

// compareValues finds the observables whose standing shows only in their value: a link that a report cites,
// and a value that an indicator rested on in a version that is now superseded.
func (r *jsonReader) compareValues() {
	if len(r.cited) == 0 && len(r.superseded) == 0 {
		return
	}
	outdated := map[indicator.Key]bool{}
	for _, value := range r.values {
		if r.superseded[value.in.id] && isOlder(value.in, r.newest[value.in.id]) {
			outdated[value.Key] = true
		}
	}
	onlyRestedOn := map[string]bool{}
	for id, referrers := range r.referrers {
		onlyRestedOn[id] = !slices.ContainsFunc(referrers, func(s *scope) bool { return s.role != alias || !r.superseded[s.id] })
	}
	for i, value := range r.values {
		if value.in.role == pooled {
			r.values[i].Facts |= record.Cited.If(r.cited[value.Key.Value]) | record.Withdrawn.If(outdated[value.Key] && onlyRestedOn[value.in.id])
		}
	}
}
