package table

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
	"terraform-provider-threatintel/internal/intake/old/misp"
)

// readRow records the values of one row.
func (r *Reader) readRow(l *layout, row Row) {
	if row.Loose || l.isLine(row) {
		r.readAsLine(row)
		return
	}
	context, until := l.context.of(row, &r.Document)
	if r.Heading.Harmless {
		context |= finding.Benign
	}
	row, doubt, flaw := l.realign(row)
	if flaw != "" {
		r.Add(row.Line, phrase.Refuse(row.Text, flaw, finding.Bad))
		return
	}
	// Beside a column for certificates or the like, the other hashes are those of files.
	notFile := !l.hasOtherHashes && (r.Heading.NotFile || l.context.sayNotFile(row))
	for _, c := range l.read {
		for _, value := range r.readCell(l, c, row) {
			if doubt && !value.Firm && value.IsKey() {
				value.Context |= finding.Doubtful
			}
			if notFile && value.Key.Type == indicator.Malware && !c.label.Has(phrase.File) {
				value = phrase.Refuse(row.cell(c.index), "is not the hash of a file, going by its remark or heading", finding.Unsupported)
			}
			value.Context |= context | r.sectionContext(value)
			r.addCell(row, c, value, until)
		}
	}
	for _, c := range l.unsure {
		for _, value := range standingValues(row.cell(c.index)) {
			if !value.IsKey() {
				continue
			}
			if value.Context |= context; !value.Firm || c.name != "" || value.Key.Type == indicator.Vulnerability {
				value.Context |= finding.Doubtful
			}
			r.addCell(row, c, value, until)
		}
	}
	for _, c := range l.doubted {
		for _, value := range keysInside(row.cell(c.index)) {
			value.Context |= context | finding.Doubtful
			r.addCell(row, c, value, until)
		}
	}
	r.checkShiftedCells(l, row)
	r.checkQuotedLines(l, row)
}

// sectionContext is what the name of a sheet or the heading of a section says, as "Victims" does.
func (r *Reader) sectionContext(value phrase.Value) finding.Context {
	switch {
	case r.Heading.Has(phrase.Threat) || !value.IsKey():
		return 0
	case r.Heading.Has(phrase.Bystander):
		return finding.Doubtful
	case r.Heading.Has(phrase.Reference) && value.Key.Type == indicator.URL && !value.Firm:
		return finding.Reference
	}
	return 0
}

func (r *Reader) addCell(row Row, c *column, value phrase.Value, until time.Time) {
	if needsPlace := r.Place != nil && value.Context != 0; needsPlace || !until.IsZero() {
		detail := *cmp.Or(value.Detail, &finding.Detail{})
		if detail.ValidUntil = until; needsPlace {
			detail.Place = r.Place(row.Line, c.index)
		}
		value.Detail = &detail
	}
	if row.Lines != nil {
		row.Line = row.Lines[c.index]
	}
	r.Add(row.Line, value)
}

// readCell returns the values in a cell, as its column's name or its row's type describes them.
func (r *Reader) readCell(l *layout, c *column, row Row) []phrase.Value {
	cell := row.cell(c.index)
	if row.Text != "" {
		cell = phrase.CutComment(cell)
	}
	if l.kind == nil || phrase.IsEmpty(row.cell(l.kind.index)) {
		r.found = phrase.Cell(r.found[:0], cell, phrase.Label{Topics: c.label.Topics & phrase.Types, Algorithm: c.label.Algorithm})
		return r.found
	}
	if attribute, ok := l.attribute(row, cell); ok {
		r.found = r.found[:0]
		for _, value := range attribute.AppendValues(nil, row.Line) {
			r.found = append(r.found, phrase.Value{Value: value, Stands: true})
		}
		return r.found
	}

	typeName := phrase.CutComment(row.cell(l.kind.index))
	kind, known := r.kinds[typeName]
	if !known {
		const remembered = 1000
		if kind = phrase.ParseType(typeName); r.kinds == nil || len(r.kinds) > remembered {
			r.kinds = map[string]phrase.Label{}
		}
		r.kinds[typeName] = kind
	}
	r.found = phrase.TypedCell(r.found[:0], cell, typeName, kind, l.kind.holdsTypes() && slices.Contains(typeNames, l.kind.simple))
	return r.found
}

// attribute returns a row of MISP's CSV, which has rules of its own.
func (l *layout) attribute(row Row, value string) (misp.Attribute, bool) {
	if !l.isMISP {
		return misp.Attribute{}, false
	}
	cell := func(name string) string {
		return row.cell(slices.IndexFunc(l.columns, func(c *column) bool { return c.simple == name }))
	}
	return misp.Attribute{
		Type: row.cell(l.kind.index), Value: value, Category: cell("category"),
		Object: cell("objectname"), Relation: cell("objectrelation"),
	}, true
}

// isLine reports whether a row is rather a line of a list, such as a heading or a lone value among the rows.
func (l *layout) isLine(row Row) bool {
	if len(l.header.Cells) == 0 {
		return len(row.Cells) < len(l.columns) || row.Text != "" && len(row.Cells) > len(l.columns) && row.filled() > len(l.columns) ||
			!slices.ContainsFunc(row.Cells, looksLikeValue) && l.kind == nil
	}
	return row.Text != "" && len(row.Cells) == 1 && len(l.read) > 0 && !strings.Contains(row.Text, "/")
}
