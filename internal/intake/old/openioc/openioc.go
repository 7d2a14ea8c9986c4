// Package openioc reads OpenIOC 1.0 and 1.1.
package openioc

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/typed"
)

// Recognise reports whether decoded text looks like OpenIOC.
func Recognise(text []byte) bool { return isRoot(xmlwalk.Root(text)) }

func isRoot(name string) bool {
	return strings.EqualFold(name, "ioc") || strings.EqualFold(name, "OpenIOC")
}

// Parse reads one definition. Its errors quote no value, since the file may be marked.
func Parse(data []byte) (finding.Document, error) {
	if len(data) > finding.MaxSize {
		return finding.Document{}, finding.ErrTooLarge
	}
	r := reader{document: finding.Document{Format: "openioc", Version: "1.0"}}
	if err := xmlwalk.Walk(data, &r); err != nil {
		return finding.Document{}, err
	}
	return r.document, nil
}

type reader struct {
	document finding.Document
	stack    []element
	// item is the comparison being read. Its children come in any order.
	item item
}

// element is an open XML element.
type element struct {
	name string
	// label is what a link or a parameter calls its text, as in <link rel="tlp">.
	label   string
	negated bool
	text    []byte
}

// item is an IndicatorItem: it compares what a search term finds with its content.
type item struct {
	id, condition, search, content string
	line                           int
}

func (r *reader) Open(start xml.StartElement, line int) error {
	e := element{name: start.Name.Local, label: start.Name.Local}
	switch {
	case len(r.stack) > 0:
		parent := r.stack[len(r.stack)-1]
		if e.negated = parent.negated; parent.name == "param" {
			e.label = parent.label
		}
	case !isRoot(e.name):
		return fmt.Errorf("not OpenIOC: the root is <%.80s>, not <ioc> or <OpenIOC>", e.name)
	}
	switch e.name {
	case "criteria":
		r.document.Version = "1.1"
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
	case "IndicatorItem":
		if read := r.item.reader(); read != nil && !e.negated {
			r.document.Values = read.Append(r.document.Values, r.item.text(read), r.item.line, 0)
		}
		r.item = item{}
	default:
		r.mark(tlp.OfField(e.label, string(e.text)))
	}
}

func (r *reader) mark(level tlp.Level) { r.document.TLP = max(r.document.TLP, level) }

// text is what the item compares with. Some releases of MISP left the content empty and wrote the value as the id.
func (i item) text(read typed.Reader) string {
	if strings.TrimSpace(i.content) == "" && read(i.id).IsKey() {
		return i.id
	}
	return i.content
}

// reader returns nil for an item that names nothing: one that excludes its content, or only describes a file or a connection.
func (i item) reader() typed.Reader {
	switch read := readerOfTerm(i.search); {
	case read == nil, strings.Contains(i.condition, "not"):
		return nil
	case !slices.Contains([]string{"is", "equals", "equal"}, i.condition):
		return typed.Partial
	default:
		return read
	}
}
