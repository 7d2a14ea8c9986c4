// Package openioc reads OpenIOC 1.0 and 1.1.
package openioc

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/record"
)

// Recognise reports whether decoded text looks like OpenIOC.
func Recognise(text []byte) bool { return isRoot(xmlwalk.Root(text)) }

func isRoot(name string) bool {
	return strings.EqualFold(name, "ioc") || strings.EqualFold(name, "OpenIOC")
}

// Parse reads one definition. Its errors quote no value, since the file may be marked.
func Parse(data []byte) (*record.Document, error) {
	r := reader{Document: &record.Document{Format: "openioc", Version: "1.0"}, comments: map[string]string{}}
	if err := xmlwalk.Walk(data, &r); err != nil {
		return nil, err
	} else if r.IsFull() {
		return nil, field.ErrTooMany
	}
	for _, each := range r.values {
		r.Add(each.line, each.Value, record.Context{Heading: r.title, Remark: cmp.Or(each.comment, r.comments[each.id])})
	}
	return r.Document, nil
}

type reader struct {
	*record.Document
	field.Counter
	stack []element
	// item is the comparison being read. Its children come in any order.
	item item

	// values wait for the title, and for comments, in which version 1.1 describes an item by its id.
	values   []itemValue
	title    string
	comments map[string]string
}

type itemValue struct {
	record.Value
	id, comment string
	line        int
}

// element is an open XML element.
type element struct {
	name string
	// label is what a link or a parameter calls its text, as in <link rel="tlp">.
	label string
	// about is the id of the item that a parameter describes.
	about   string
	negated bool
	text    []byte

	// A group of items has the index of its first value, the number of its members, and what those are about.
	isAnd          bool
	first, members int
	subjects       field.Subjects
}

// item is an IndicatorItem: it compares what a search term finds with its content.
type item struct {
	id, condition, search, content, comment string
	line                                    int
}

func (r *reader) Open(start xml.StartElement, line int) error {
	e := element{name: start.Name.Local, label: start.Name.Local, first: len(r.values)}
	switch {
	case len(r.stack) > 0:
		parent := r.stack[len(r.stack)-1]
		if e.negated = parent.negated; parent.name == "param" {
			e.label, e.about = parent.label, parent.about
		}
	case !isRoot(e.name):
		return fmt.Errorf("not OpenIOC: the root is <%.80s>, not <ioc> or <OpenIOC>", e.name)
	}
	switch e.name {
	case "criteria":
		r.Version = "1.1"
	case "IndicatorItem":
		r.item = item{condition: "is", line: line}
	case "Content":
		r.item.line = line
	}
	for _, attr := range start.Attr {
		switch value := strings.TrimSpace(attr.Value); attr.Name.Local {
		case "negate":
			e.negated = e.negated || xmlwalk.IsTrue(value)
		case "condition":
			r.item.condition = strings.ToLower(value)
		case "id":
			if e.name == "IndicatorItem" {
				r.item.id = value
			}
		case "search":
			r.item.search = strings.ToLower(value)
		case "operator":
			e.isAnd = strings.EqualFold(value, "AND")
		case "ref-id":
			e.about = value
		case "rel", "name":
			e.label = value
		}
		r.mark(tlp.OfField(attr.Name.Local, attr.Value))
	}
	r.stack = append(r.stack, e)
	return nil
}

func (r *reader) Text(text []byte) {
	e := &r.stack[len(r.stack)-1]
	e.text = append(e.text, text...)
}

func (r *reader) Comment(text []byte) { r.mark(tlp.Scan(string(text))) }

func (r *reader) Close() {
	e := r.stack[len(r.stack)-1]
	r.stack = r.stack[:len(r.stack)-1]
	switch e.name {
	case "Content":
		r.item.content = string(e.text)
		return
	case "Comment":
		r.item.comment = field.Words(string(e.text))
	case "short_description":
		r.title = field.Words(string(e.text))
	case "value":
		if e.label == "comment" && e.about != "" {
			r.comments[e.about] = field.Words(string(e.text))
		}
	case "IndicatorItem":
		e.subjects = r.closeItem(e.negated || strings.Contains(r.item.condition, "not"))
	case "Indicator":
		for i := e.first; e.isAnd && e.members > 1 && i < len(r.values); i++ {
			r.values[i].Facts |= e.subjects.Joined()
		}
	}
	if len(r.stack) > 0 && e.subjects != 0 {
		group := &r.stack[len(r.stack)-1]
		group.subjects, group.members = group.subjects|e.subjects, group.members+1
	}
	r.mark(tlp.OfField(e.label, string(e.text)))
}

// closeItem keeps the item's value, unless it excludes that or only describes a file or a connection. It returns what the item is about.
func (r *reader) closeItem(negated bool) field.Subjects {
	i := r.item
	if r.item = (item{}); negated {
		return field.AboutOther
	}
	read, subject := readerOfTerm(i.search)
	if read == nil {
		return subject
	}
	text := i.text(read)
	switch i.condition {
	case "is", "equals", "equal":
	case "contains", "starts-with", "ends-with":
		read = read.InPart()
	default:
		read = field.Partial
	}
	if value, ok := read.Read(text); ok && r.Admit(value) {
		r.values = append(r.values, itemValue{value, i.id, i.comment, i.line})
	}
	return subject
}

// mark covers the whole file, which describes one threat.
func (r *reader) mark(level tlp.Level) { r.TLP = max(r.TLP, level) }

// text is what the item compares with. Some releases of MISP left the content empty and wrote the value as the id.
func (i item) text(read field.Reader) string {
	if strings.TrimSpace(i.content) == "" && read(i.id).IsKey() {
		return i.id
	}
	return i.content
}
