package indicatorfile

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// readTable reads the rows under h, and under any later header, as when several exports are joined.
func readTable(start cursor, h header, found *results) {
	checkTitles(start, h, found)
	for at := h.after; !at.done() && !found.full(); {
		line := at.line()
		if isBlank(line) || isComment(line) {
			h.checkComment(at, found)
			at = at.next()
			continue
		}
		key, after, err := h.readRow(at)
		if err != nil || h.err != nil {
			if next, ok := headerAt(at); ok && h.givesWay(at, next) {
				h, at = next, next.after
				continue
			}
		}
		if h.err != nil {
			found.fail(h.line, h.err)
			return
		}
		found.add(at.number, key, err)
		h.checkQuotedLines(at, after, found)
		at = after
	}
}

func cell(cells []string, column int) string {
	if column == noColumn || column >= len(cells) {
		return ""
	}
	return cells[column]
}

func (h header) readRow(at cursor) (key indicator.Key, after cursor, err error) {
	if h.width == 1 {
		value, quoted := listValue(at.line())
		key, err = readListValue(value, quoted)
		return key, at.next(), err
	}
	cells, after, sound := at.cells(h.separator)
	if !sound && len(cells) != h.width {
		return key, after, refuse(at.line(), `has a double quote out of place; quote the whole cell and write a quote inside it as ""`)
	}
	key, err = h.readCells(at.line(), cells)
	return key, after, err
}

func (h header) readCells(line string, cells []string) (indicator.Key, error) {
	value, commented := cutComment(cell(cells, h.value))
	if value == "" {
		return indicator.Key{}, refuse(line, "has nothing in the value column; fill it in, or start the line with #")
	}
	if !commented && h.overflows(cells, value) {
		return indicator.Key{}, refuse(line, fmt.Sprintf("has %d cells where the header has %d; put a cell that holds %q in double quotes",
			len(cells), h.width, h.separator))
	}
	if len(cells) < h.width && slices.ContainsFunc(cells[:h.value], isIndicator) {
		return indicator.Key{}, refuse(line, "has fewer cells than the header, and a value left of the value column; add the missing cells")
	}
	if secondURL.MatchString(value) || len(cells) == 1 && hasPath(value) && strings.ContainsAny(value, separators) {
		return indicator.Key{}, refuse(value, "looks like several cells or URLs; divide cells as the header does, "+
			"give each URL a row, or percent-encode the separator")
	}
	typeName, _ := cutComment(cell(cells, h.kind))
	kind, known := parseColumnType(typeName)
	if !known {
		return indicator.Key{}, refuse(value, fmt.Sprintf("has the type %s, for which the service has no key; "+
			"use ip, url, domain, md5, sha1, sha256 or cve, or remove the row", indicator.Quote(typeName)))
	}
	key, err := kind.parse(value)
	if err != nil && kind.kind != "" && isIndicator(value) {
		err = fmt.Errorf("%w (the type column says %s)", err, indicator.Quote(typeName))
	}
	return key, err
}

// overflows reports whether a row has extra cells that could have cut its value short or moved it to another column.
// They are harmless only as the rest of a remark in the last column.
func (h header) overflows(cells []string, value string) bool {
	if len(cells) <= h.width || isBlank(strings.Join(cells[h.width:], "")) {
		return false
	}
	if _, commented := cutComment(cells[h.width-1]); commented && h.kind == h.width-1 {
		return hasPath(value)
	}
	inPlace := h.value == 0 || h.value == 1 && h.kind == 0
	return !inPlace || max(h.value, h.kind) == h.width-1 || hasPath(value)
}

// readsAsRow reports whether the line here would give a key if it stood alone under h.
func (h header) readsAsRow(at cursor) bool {
	_, _, err := h.readRow(cursor{rest: at.line()})
	return err == nil
}

// checkTitles makes sure that no value above the header is dropped unnoticed.
// One lone domain or CVE id there is what the table is about, though above a single column it may as well be a row.
func checkTitles(at cursor, h header, found *results) {
	hasSubject := false
	for ; at.number < h.line && !found.full(); at = at.next() {
		if isBlank(at.line()) || isComment(at.line()) {
			continue
		}
		value, _ := listValue(at.line())
		key, err := indicator.InferKey(value)
		if err != nil && !h.readsAsRow(at) {
			continue
		}
		isSubject := key.Type == indicator.Vulnerability || isDomain(key)
		if isSubject && !hasSubject {
			hasSubject = true
			if h.width == 1 {
				found.skip(at.number, value, "is above the header, so it is read as a title")
			}
			continue
		}
		found.fail(at.number, refuse(at.line(), fmt.Sprintf("is above the header on line %d; move it below, or start it with # if it is a title", h.line)))
	}
}

// checkComment warns of a row that may be a comment by accident, its first cell being a remark such as "#1234".
func (h header) checkComment(at cursor, found *results) {
	line := at.line()
	if h.value == 0 || h.kind == 0 || strings.HasPrefix(line, "# ") {
		return
	}
	if h.readsAsRow(at) {
		found.skip(at.number, line, `starts with #, so it is read as a comment; quote its first cell if it is a row, or put a space after the #`)
	}
}

// checkQuotedLines warns of rows that two stray quotes, such as ditto marks, have made part of one cell.
func (h header) checkQuotedLines(at, after cursor, found *results) {
	for inner := at.next(); inner.number < after.number; inner = inner.next() {
		if h.readsAsRow(inner) && strings.ContainsRune(inner.line(), h.separator) {
			found.skip(inner.number, inner.line(), fmt.Sprintf("is inside a quoted cell that starts on line %d, so it is not read as a row", at.number))
		}
	}
}
