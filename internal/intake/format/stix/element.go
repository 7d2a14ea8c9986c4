package stix

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/intake/field"
)

// element is an open XML element.
type element struct {
	name  xml.Name
	line  int
	scope *scope
	attributes
	// kind is what the element's xsi:type stands for.
	kind objectKind

	// These are the length of the reader's text, and its counts, when the element opened.
	textStart, fieldsBefore, coloursBefore int

	// inPool is true in an Observables list, whose items take their meaning from what refers to them.
	inPool, inProperties, inProse bool
	// isTLP is true for a TLP marking, and inTLP for it and all that it holds.
	isTLP, inTLP bool
	relationship relationship

	// A Hash collects its children, since their order is not reliable.
	algorithm string
	digests   []content
	// first is the first text in an object's properties.
	first jsonwalk.Field
	// end is when a window of validity closes, and hasWindow says that an indicator has had one.
	end       time.Time
	hasWindow bool
	// A Confidence may say that it stands for MISP's to_ids, which is true if its rating is high.
	isIDSFlag bool
	rating    string
	// subjects is what the conditions inside it are about, and members how many observables it joins.
	subjects field.Subjects
	members  int
	// outerMarked is the reader's marked scope outside the element.
	outerMarked *scope
}

// relationship is what the nearest Relationship element says about the objects beside it.
type relationship struct{ withdraws, cites bool }

// attributes are read once for each element, since it may have very many of them and very many children.
type attributes struct {
	id, idref, version, declaredVersion, schemaType string
	negated, isNetmask, isDomain, isAnd             bool
	comparison
}

// comparison says how a CybOX field's text is meant.
type comparison struct{ condition, applyCondition, delimiter string }

func (a *attributes) readAttributes(all []xml.Attr) {
	for _, attr := range all {
		name, value := attr.Name.Local, strings.TrimSpace(attr.Value)
		if attr.Name.Space != "" {
			name = ":" + name
		}
		switch name {
		case ":type":
			a.schemaType = value
		case "id":
			a.id = value
		case "idref":
			a.idref = value
		case "timestamp":
			a.version = value
		case "version":
			a.declaredVersion = value
		case "negate":
			a.negated = xmlwalk.IsTrue(value)
		case "operator":
			a.isAnd = strings.EqualFold(value, "AND")
		case "category":
			a.isNetmask = strings.HasSuffix(value, "netmask")
		case "type":
			a.isDomain = strings.EqualFold(value, "Domain Name")
		case "condition":
			a.condition = cmp.Or(value, a.condition)
		case "pattern_type":
			a.condition = cmp.Or(a.condition, value)
		case "apply_condition":
			a.applyCondition = value
		case "delimiter":
			a.delimiter = attr.Value
		}
	}
}

// excludes reports whether the text is what an observable must not be.
func (c comparison) excludes() bool {
	return strings.EqualFold(c.applyCondition, "NONE") || strings.HasPrefix(strings.ToLower(c.condition), "doesnot")
}

// objectKind is a set of the kinds of CybOX object whose fields have common names, such as Value.
type objectKind uint8

const (
	uriObject objectKind = 1 << iota
	domainObject
	fileObject
)

// kindPatterns match an object's MITRE and OASIS namespaces, its customary prefix if that was never declared, and its xsi:type.
var kindPatterns = map[objectKind]*regexp.Regexp{
	uriObject:    regexp.MustCompile(`(?i)(^|[#/:])(URI|Link)(Obj|-\d)`),
	domainObject: regexp.MustCompile(`(?i)(^|[#/:])Domain-?Name(Obj|-\d)`),
	fileObject:   regexp.MustCompile(`(?i)(^|[#/:])(File|Artifact)(Obj|-\d)|FileObjectType$`),
}

// kindOf looks only at the end of a name, since one long namespace may apply to a million elements.
func (r *xmlReader) kindOf(name string) objectKind {
	const telling = 100
	if name == "" {
		return 0
	}
	name = name[max(len(name)-telling, 0):]
	kinds, known := r.kinds[name]
	if !known {
		for kind, pattern := range kindPatterns {
			if pattern.MatchString(name) {
				kinds |= kind
			}
		}
		r.kinds[name] = kinds
	}
	return kinds
}
