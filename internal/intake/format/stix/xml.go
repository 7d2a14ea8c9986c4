package stix

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/record"
)

const packageElement = "STIX_Package"

var (
	stix1Version = regexp.MustCompile(`\b1\.\d(\.\d)?\b`)
	// replacing matches the relationships by which a new indicator withdraws an old one.
	replacing = regexp.MustCompile(`(?i)\b(revokes|supersedes)$`)
	// ownStructure matches the usual XPaths by which a marking in an indicator's Handling selects only that indicator.
	ownStructure = regexp.MustCompile(`^(\s*(\.\./){3}descendant-or-self::node\(\)(/@\*)?\s*\|?)+$`)
)

// xmlReader finds the CybOX values and the markings in a STIX 1 package, wherever they sit.
type xmlReader struct {
	findings
	stack []element
	// text holds the text of the open elements, one after the other.
	text []byte
	// kinds remembers what each namespace and xsi:type stands for.
	kinds map[string]objectKind
	// fields counts the elements read so far that can give a key.
	fields int
	// title is the first package's.
	title string
	// reachingOut are the indicators with a marking that may cover more than themselves.
	reachingOut []*scope
}

func newXMLReader(format string) *xmlReader {
	// The stack starts with two empty elements, so that every element has a parent and a grandparent.
	return &xmlReader{findings: newFindings(format), stack: make([]element, 2), kinds: map[string]objectKind{}}
}

func parseXML(data []byte) (*record.Document, error) {
	r := newXMLReader("stix1")
	if err := xmlwalk.Walk(data, r); err != nil {
		return nil, err
	}
	return r.finish()
}

func (r *xmlReader) finish() (*record.Document, error) {
	for _, in := range r.reachingOut {
		r.TLP = max(r.TLP, in.level)
	}
	return r.document(r.title)
}

// ancestor returns the open element that is levels above the innermost one.
func (r *xmlReader) ancestor(levels int) *element { return &r.stack[len(r.stack)-1-levels] }

func (r *xmlReader) Open(start xml.StartElement, line int) error {
	isRoot := r.Version == ""
	r.stack = append(r.stack, element{name: start.Name, line: line, textStart: len(r.text), fieldsBefore: r.fields})
	e, parent := r.ancestor(0), r.ancestor(1)
	e.readAttributes(start.Attr)
	e.kind = r.kindOf(e.schemaType)
	if isRoot {
		if e.name.Local != packageElement {
			return wrongRoot(fmt.Sprintf("<%.80s>", e.name.Local))
		}
		r.Version = packageVersion(e)
	}
	e.inPool = parent.inPool || e.name.Local == "Observables"
	e.inProperties = parent.inProperties || parent.name.Local == "Properties"
	e.relationship = parent.relationship
	if e.scope, e.outerMarked = r.scopeOf(e, parent), r.marked; e.name.Local == "Indicator" {
		r.marked = e.scope
	}
	r.openMarking(e, parent, start.Attr)
	return r.checkLimits()
}

func (r *xmlReader) Text(text []byte) { r.text = append(r.text, text...) }

func (r *xmlReader) Close() {
	e, parent := r.ancestor(0), r.ancestor(1)
	text := r.text[e.textStart:]
	if !r.readValue(e, parent, text) {
		r.readContext(e, parent, text)
		r.closeMarking(e, text)
	}
	if !e.inProse { // Markup in prose may part a label, as in TLP:<b>RED</b>, so its text stays for the element around it.
		r.text = r.text[:e.textStart]
	}
	r.closeCondition(e, parent)
	r.stack, r.marked = r.stack[:len(r.stack)-1], e.outerMarked
}

// closeCondition tells an element's parent what it asks for. An observable that is only referred to is not looked up.
func (r *xmlReader) closeCondition(e, parent *element) {
	if e.isAnd && e.members > 1 {
		e.scope.facts |= e.subjects.Joined()
	}
	if parent.subjects |= e.subjects; e.negated {
		parent.subjects |= field.AboutOther
	}
	if e.name.Local == "Observable" || e.name.Local == "Indicator" {
		parent.members++
	}
}

func (r *xmlReader) scopeOf(e, parent *element) *scope {
	in := parent.scope
	switch e.name.Local {
	case "Indicator":
		in = &scope{id: e.id, version: e.version}
		if parent.name.Local == "Composite_Indicator_Expression" {
			in.parent = parent.scope
		}
		r.addVersion(in)
		if e.idref != "" && e.version == "" && parent.relationship.withdraws {
			r.revoked[e.idref] = r.tie(1)
		}
		e.relationship.withdraws = false
	case "Indicated_TTP", "Suggested_COAs": // What is said of an indicator covers its pattern, not what it relates to.
		in = nil
	case "Related_Observables": // MISP's export makes an indicator of an attribute only if to_ids is true, and puts the others here.
		in = &scope{parent: in, standing: standing{facts: record.FlagOff}}
		r.HasFlag = r.HasFlag || strings.Contains(r.title, "MISP")
	case "Observable", "Composite_Indicator_Expression", "Object":
		if negated := e.negated || parent.negated; negated || e.id != "" {
			in = &scope{parent: in, id: e.id, role: inline, standing: standing{negated: negated}}
			if e.inPool {
				in.role = pooled
			}
		}
		r.refer(in, e.idref)
	}
	if e.isAnd {
		in = &scope{parent: in}
	}
	return in
}

// readContext reads an element that says something about the values around it.
func (r *xmlReader) readContext(e, parent *element, text []byte) {
	ofIndicator := parent.name.Local == "Indicator"
	switch e.name.Local {
	case "Type":
		if parent.algorithm = trimmed(text); ofIndicator {
			parent.scope.tags = field.Tags([]string{parent.scope.tags, parent.algorithm})
		}
	case "Title":
		if ofIndicator {
			parent.scope.name = field.Words(string(text))
		} else if parent.name.Local == "STIX_Header" && r.title == "" {
			r.title = field.Words(string(text))
		}
	case "Controlled_Structure":
		if r.marked != nil && !ownStructure.Match(text) && r.tie(1) {
			r.reachingOut = append(r.reachingOut, r.marked)
		}
	case "Relationship": // MISP's export puts an attribute's category here.
		parent.relationship = relationship{
			withdraws: replacing.MatchString(trimmed(text)),
			cites:     misp.Attribute{Type: "url", Category: trimmed(text)}.Facts().Has(record.Cited),
		}
	case "Value":
		if parent.name.Local == "Confidence" {
			parent.rating = trimmed(text)
		}
	case "Description", "Short_Description":
		parent.isIDSFlag = parent.name.Local == "Confidence" && bytes.Contains(text, []byte("IDS flag"))
		if ofIndicator && parent.scope.remark == "" {
			parent.scope.remark = field.Words(string(text))
		}
	case "Confidence":
		if ofIndicator && e.isIDSFlag {
			parent.scope.facts |= r.Flag(strings.EqualFold(e.rating, "high"))
		} else if ofIndicator {
			parent.scope.confidence, parent.scope.rated = field.Confidence(e.rating)
		}
	case "End_Time":
		var facts record.Facts
		if parent.end, facts = parseExpiry(trimmed(text)); r.ancestor(2).name.Local == "Indicator" {
			r.ancestor(2).scope.facts |= facts
		}
	case "Valid_Time_Position":
		if ofIndicator && (!parent.hasWindow || outlasts(e.end, parent.scope.until)) {
			parent.scope.until, parent.hasWindow = e.end, true
		}
	}
}

func packageVersion(root *element) string {
	if version := stix1Version.FindString(root.declaredVersion); version != "" {
		return version
	}
	if strings.Contains(root.name.Space, "oasis-open.org") {
		return "1.2.1"
	}
	return "1.0"
}

func trimmed(text []byte) string { return strings.TrimSpace(string(text)) }
