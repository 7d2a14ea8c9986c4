package stix

import (
	"bytes"
	"cmp"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/record"
)

const listDelimiter = "##comma##"

// content is the text of a CybOX field, and how it is meant.
type content struct {
	text  string
	line  int
	scope *scope
	comparison
}

func (e *element) content(text []byte) content {
	return content{string(text), e.line, e.scope, e.comparison}
}

var (
	netmask       = field.Refusing("is a network mask", record.OtherKind)
	oneURLOrMany  = field.Refusing("may be one URL or several; separate URLs with ##comma##", record.NearMiss)
	testMechanism = field.Refusing("is a rule for another tool", record.OtherKind)
)

// readValue reads an element that has closed, and reports whether its text was an indicator.
func (r *xmlReader) readValue(e, parent *element, text []byte) bool {
	switch name := e.name.Local; {
	case name == "Address_Value" && (parent.isNetmask || parent.name.Local == "Subnet_Mask"):
		r.addList(e.content(text), netmask, true)
	case name == "Address_Value":
		r.addList(e.content(text), field.Address, true)
	case name == "Hostname_Value":
		r.addList(e.content(text), field.Host, true)
	case name == "CVE_ID":
		r.addList(e.content(text), field.CVE, true)
	case name == "Value" && (r.kindOf(e.name.Space)|parent.kind)&uriObject != 0:
		r.addURIs(e, parent, e.content(text))
	case name == "Value" && (r.kindOf(e.name.Space)|parent.kind)&domainObject != 0:
		r.addList(e.content(text), field.Host, true)
	case name == "Simple_Hash_Value":
		if len(parent.digests) <= field.MaxValues {
			parent.digests = append(parent.digests, e.content(text))
		}
	case name == "Hash":
		read := field.Hash(e.algorithm, r.hashesAFile(parent, r.ancestor(2)))
		for _, digest := range e.digests {
			r.addList(digest, read, true)
		}
	default:
		r.readOtherKind(e, parent, text)
		return false
	}
	switch {
	case e.excludes():
		e.subjects |= field.AboutOther
	case strings.Contains(e.name.Local, "Hash"):
		e.subjects |= field.AboutFile
	default:
		e.subjects |= field.AboutEndpoint
	}
	return true
}

// readOtherKind reports a rule, and an object none of whose fields can give a key, by its first text: a mutex by its name, say.
func (r *xmlReader) readOtherKind(e, parent *element, text []byte) {
	switch {
	case e.name.Local == "Rule":
		r.add(e.scope, e.line, string(text), testMechanism)
	case e.name.Local == "Properties" && r.fields == e.fieldsBefore:
		r.add(e.scope, e.first.Line, e.first.Text, field.Other)
		if e.kind&fileObject != 0 {
			e.subjects |= field.AboutFile
		} else if e.first.Text != "" && !strings.Contains(e.schemaType, "Port") {
			e.subjects |= field.AboutOther
		}
	case !e.inProperties || parent.first.Text != "":
	case e.first.Text != "":
		parent.first = e.first
	case e.name.Local != "Type" && e.name.Local != "Hive" && !e.excludes() && len(bytes.Trim(text, "0123456789 \t\r\n")) > 0:
		parent.first = jsonwalk.Field{Text: string(text), Line: e.line}
	}
}

// hashesAFile tells a file's own hashes from those of its sections and headers, of a certificate or of an analyst's tool.
func (r *xmlReader) hashesAFile(list, owner *element) bool {
	return list.name.Local == "Hashes" &&
		((r.kindOf(list.name.Space)|owner.kind)&fileObject != 0 || owner.name.Local == "Properties" && owner.schemaType == "")
}

func (r *xmlReader) addURIs(e, parent *element, uris content) {
	switch {
	case parent.isDomain:
		r.addList(uris, field.Host, true)
	case r.mayBeCommaList(uris):
		r.addList(uris, oneURLOrMany, false)
	case e.relationship.cites:
		uris.scope = &scope{parent: uris.scope, standing: standing{facts: record.Cited}}
		fallthrough
	default:
		r.addList(uris, field.Host, false)
	}
}

// mayBeCommaList spots STIX 1.0's way of listing URLs. A URL never splits on a comma, yet the whole would be a false key.
func (r *xmlReader) mayBeCommaList(uris content) bool {
	first, _, found := strings.Cut(uris.text, ",http")
	return found && !strings.ContainsAny(first, "?#") && uris.applyCondition != "" && strings.HasPrefix(r.Version, "1.0")
}

// addList adds each value of a CybOX list. Plain commas also divide the kinds of value that cannot hold one.
func (r *xmlReader) addList(list content, read field.Reader, plainCommas bool) {
	if r.fields++; list.excludes() {
		return
	}
	switch strings.ToLower(list.condition) {
	case "", "equals":
	case "contains", "startswith", "endswith":
		read = read.InPart()
	default:
		r.add(list.scope, list.line, list.text, field.Partial)
		return
	}
	for item := range strings.SplitSeq(list.text, cmp.Or(list.delimiter, listDelimiter)) {
		if !plainCommas || strings.Contains(item, "://") {
			r.add(list.scope, list.line, item, read)
			continue
		}
		for value := range strings.SplitSeq(item, ",") {
			r.add(list.scope, list.line, value, read)
		}
	}
}
