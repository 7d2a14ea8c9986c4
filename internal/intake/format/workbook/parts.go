package workbook

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/intake/format/archive"
)

// MaxUnpackedSize is the most bytes in the parts that are read, and again in the cells that they give.
const MaxUnpackedSize = 128 << 20

// What a thing counts towards that limit beside its text. A cell counts even if it is empty and the file leaves it out.
const cellCost, stringCost, rowCost, linkCost, sheetCost = 16, 48, 64, 256, 32 << 10

var errTooLarge = fmt.Errorf("the workbook is larger than the limit of %d MiB when unpacked, or of %d million XML elements; "+
	"split it, or save its sheets as CSV", MaxUnpackedSize>>20, xmlwalk.MaxElements/1_000_000)

// parts are the XML files in a workbook. After the first error, nothing more is found in them.
type parts struct {
	// entries are by name in lower case.
	entries map[string]*zip.File
	err     error
	// These count towards the limits, over all parts.
	unpacked       uint64
	elements, held int
}

func openParts(data []byte) (*parts, error) {
	if !bytes.HasPrefix(data, []byte("PK")) {
		return nil, errDamaged
	}
	directory, err := archive.OpenZip(data)
	if err != nil {
		return nil, err
	}
	p := &parts{entries: map[string]*zip.File{}}
	for _, entry := range directory.File {
		p.entries[strings.ToLower(strings.ReplaceAll(entry.Name, `\`, "/"))] = entry
	}
	if p.entries[mainPart] == nil {
		return nil, errDamaged
	}
	return p, nil
}

func (p *parts) fail(err error) { p.err = cmp.Or(p.err, err) }

// spend reports whether so many more bytes may be held. Cells that share a string, or lie far apart, take little room in the file.
func (p *parts) spend(size int) bool {
	if p.held += size; p.held > MaxUnpackedSize {
		p.fail(errTooLarge)
	}
	return p.err == nil
}

// walk visits each element of a part as it closes, so that its children come before it.
func (p *parts) walk(name string, visit func(element)) {
	entry := p.entries[strings.ToLower(name)]
	if entry == nil {
		p.fail(errDamaged)
	} else if p.unpacked += min(entry.UncompressedSize64, MaxUnpackedSize+1); p.unpacked > MaxUnpackedSize {
		p.fail(errTooLarge)
	}
	if p.err != nil {
		return
	}
	text, err := archive.ReadEntry(entry)
	if p.fail(err); err != nil {
		return
	}
	if err := xmlwalk.Walk(text, &walker{parts: p, visit: visit, open: make([]element, 1)}); errors.Is(err, xmlwalk.ErrTooMany) {
		p.fail(errTooLarge)
	} else if err != nil {
		p.fail(errDamaged)
	}
}

// element is an XML element that has closed. Its text is what follows its last child, and is valid only during the visit.
type element struct {
	name, parent string
	attributes   []xml.Attr
	// parentAttributes are those of the element around it.
	parentAttributes []xml.Attr
	text             []byte
}

func (e element) attribute(name string) string { return attribute(e.attributes, name) }

// isOn reads a property such as <strike/>, which is on unless it says otherwise.
func (e element) isOn() bool { return xmlwalk.IsTrue(cmp.Or(e.attribute("val"), "1")) }

func attribute(all []xml.Attr, name string) string {
	const mostSearched = 32 // No element has more, and one with very many may have very many children.
	for _, each := range all[:min(len(all), mostSearched)] {
		if each.Name.Local == name {
			return each.Value
		}
	}
	return ""
}

type walker struct {
	*parts
	visit func(element)
	open  []element
	text  []byte
}

func (w *walker) Open(start xml.StartElement, _ int) error {
	if w.elements++; w.elements > xmlwalk.MaxElements {
		w.fail(errTooLarge)
	}
	parent := &w.open[len(w.open)-1]
	w.open = append(w.open, element{name: start.Name.Local, parent: parent.name, attributes: start.Attr, parentAttributes: parent.attributes})
	w.text = w.text[:0]
	return w.err
}

func (w *walker) Text(text []byte) { w.text = append(w.text, text...) }

func (w *walker) Comment([]byte) {}

func (w *walker) Close() {
	e := w.open[len(w.open)-1]
	e.text, w.text, w.open = w.text, w.text[:0], w.open[:len(w.open)-1]
	w.visit(e)
}

// relationship ties a part to another, or to a URL.
type relationship struct{ kind, target string }

// part returns the name of the target, which is written relative to the part that refers to it.
func (r relationship) part(from string) string {
	if absolute, isAbsolute := strings.CutPrefix(r.target, "/"); isAbsolute {
		return absolute
	}
	return path.Join(path.Dir(from), r.target)
}

// relationships returns those of a part, by id.
func (p *parts) relationships(of string) map[string]relationship {
	related := map[string]relationship{}
	if name := path.Join(path.Dir(of), "_rels", path.Base(of)+".rels"); p.entries[strings.ToLower(name)] != nil {
		p.walk(name, func(e element) {
			if e.name == "Relationship" && p.spend(linkCost) {
				related[e.attribute("Id")] = relationship{e.attribute("Type"), e.attribute("Target")}
			}
		})
	}
	return related
}

// lookUp returns the item at an index that the file gives.
func lookUp[Item bool | cell](items []Item, index string) (item Item, found bool) {
	if index == "" {
		return item, false
	}
	if i, err := strconv.Atoi(strings.TrimSpace(index)); err == nil && 0 <= i && i < len(items) {
		return items[i], true
	}
	return item, false
}
