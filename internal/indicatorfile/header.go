package indicatorfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
)

const (
	// maxTitleLines is how many lines, blank ones and comments aside, may stand above the header.
	maxTitleLines = 100
	// maxHeaderSize bounds the work of trying a line as a header.
	maxHeaderSize = 64 << 10
	noColumn      = -1
)

var (
	valueNames = []string{"value", "values", "indicator", "indicators", "ioc", "iocs", "indicatorvalue", "iocvalue"}
	// Beside one of the first two, a plain "type" is the type of something else.
	typeNames = []string{"indicatortype", "ioctype", "type"}
)

// header is a table's header row.
type header struct {
	line      int
	after     cursor
	separator rune
	// width counts the cells, and named those that are not empty.
	width, named int
	// value and kind are column numbers. kind may be noColumn.
	value, kind int
	// err says why the row, though a header, cannot be used.
	err error
}

// simplify reduces a column's or type's name to its letters and digits, in lower case.
func simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// findHeader returns the most convincing header above the first row, since a title such as "IOCs" passes for one too.
func findHeader(at cursor) (best header, found bool) {
	for titles := 0; !at.done() && titles <= maxTitleLines; at = at.next() {
		if isBlank(at.line()) {
			continue
		}
		read := commentedHeader
		if !isComment(at.line()) {
			if found && best.readsAsRow(at) {
				break
			}
			read = headerAt
			titles++
		}
		if h, ok := read(at); ok && (!found || h.named > best.named && best.givesWay(at, h)) {
			best, found = h, true
		}
	}
	return best, found
}

// givesWay reports whether the row here is the header next, and not a bad value beside a cell that says "ioc".
func (h header) givesWay(at cursor, next header) bool {
	cells, _, _ := at.cells(next.separator)
	return !strings.ContainsAny(cell(cells, h.value), ".:0123456789")
}

// commentedHeader takes "# type,value" or "#,type,value" for a header if the next row has as many cells.
func commentedHeader(at cursor) (header, bool) {
	row := at.next()
	for !row.done() && isBlank(row.line()) {
		row = row.next()
	}
	if row.done() || isComment(row.line()) {
		return header{}, false
	}
	h, ok := headerAt(at)
	if !ok || h.width == 1 {
		return header{}, false
	}
	if _, isHeader := headerAt(row); isHeader {
		return header{}, false
	}
	cells, _, _ := row.cells(h.separator)
	return h, len(cells) == h.width
}

// headerAt reads the row here as a header, with the separator that gives it the most columns.
func headerAt(at cursor) (best header, found bool) {
	window := cursor{rest: at.rest[:min(len(at.rest), maxHeaderSize)], number: at.number}
	for _, separator := range separators {
		cells, after, _ := window.cells(separator)
		if h, ok := newHeader(cells); ok && h.width > best.width {
			h.line, h.separator = at.number, separator
			h.after = cursor{rest: at.rest[len(window.rest)-len(after.rest):], number: after.number}
			// A column such as event.id passes for a domain, and a row may say "ioc". What follows tells them apart.
			if !slices.ContainsFunc(cells, isIndicator) || h.readsAsRow(h.after.skipToRow()) {
				best, found = h, true
			}
		}
	}
	return best, found
}

func newHeader(cells []string) (header, bool) {
	names := make([]string, len(cells))
	for i, cell := range cells {
		cell, _ = cutComment(strings.TrimLeft(indicator.Trim(cell), "#"))
		// Simplifying must not make a name of a value, as of "io.c", or of several cells, as of ";value".
		if !strings.ContainsAny(cell, separators+".") {
			names[i] = simplify(cell)
		}
	}
	values := columnsNamed(names, valueNames...)
	if len(values) == 0 || slices.ContainsFunc(cells, isUnmistakable) {
		return header{}, false
	}
	kinds := columnsNamed(names, typeNames[:2]...)
	if len(kinds) == 0 {
		kinds = columnsNamed(names, typeNames...)
	}
	h := header{width: len(cells), value: values[0], kind: noColumn}
	h.named = h.width - len(columnsNamed(cells, ""))
	if len(kinds) > 0 {
		h.kind = kinds[0]
	}
	for _, rivals := range [][]int{kinds, values} {
		if len(rivals) > 1 {
			h.err = fmt.Errorf("the columns %s and %s could both be the one to read; rename one of them",
				indicator.Quote(cells[rivals[0]]), indicator.Quote(cells[rivals[1]]))
		}
	}
	return h, true
}

func columnsNamed(names []string, wanted ...string) []int {
	var columns []int
	for i, name := range names {
		if slices.Contains(wanted, name) {
			columns = append(columns, i)
		}
	}
	return columns
}

func isIndicator(text string) bool {
	_, err := indicator.InferKey(text)
	return err == nil
}

// isUnmistakable reports whether text is an indicator that no column would be named like.
func isUnmistakable(text string) bool {
	key, err := indicator.InferKey(text)
	return err == nil && !isDomain(key)
}

func isDomain(key indicator.Key) bool {
	return key.Type == indicator.URL && !strings.Contains(key.Value, "/")
}
