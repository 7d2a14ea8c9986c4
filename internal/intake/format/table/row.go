package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

var (
	nameOrPath = regexp.MustCompile(`(?i)name|path|folder|directory`)
	onlyWords  = regexp.MustCompile(`^\pL[\pL\d ():-]* [\pL\d ():-]*$|^\p{Lu}\p{Ll}+$`)
)

// readRow records the values of one row.
func (r *Reader) readRow(l *layout, row Row) {
	if row.Loose || l.isLine(row) {
		r.readAsLine(row)
		return
	}
	if l.isHeading(row) {
		r.Heading(row.Cells[0])
	}
	said := r.contextOf(l, row)
	row, shifted, flaw := l.realign(row)
	if flaw != "" {
		r.Add(row.Line, scan.Candidate{Value: record.Refused(row.Text, flaw, record.NearMiss)}, record.Context{TLP: said.TLP})
		return
	}
	if l.kind != nil && !scan.IsEmpty(row.cell(l.kind.index)) {
		said.Type, _ = scan.CutComment(record.Brief(row.cell(l.kind.index)))
		l.lastType = said.Type
	} else { // A cell that was merged with those below it is saved only once.
		said.Tags += l.lastType
	}
	from := len(r.Records)
	for _, c := range l.read {
		cell, comment := row.cell(c.index), ""
		if row.Text != "" {
			cell, comment = scan.CutComment(cell)
		}
		context := said.Context
		if r.sheet.Place != nil {
			context.Place = r.sheet.Place(c.index)
		}
		for _, each := range r.readCell(l, c, row, cell, context.Type) {
			isShifted := shifted && each.IsKey() && !scan.IsDeliberate(each.Value)
			each.Facts |= record.InTable.If(each.Label == "") | said.facts | at(row.Facts, c.index) | record.Aside.If(isShifted)
			each.Dashed = each.Dashed || c.endsRange
			own := context
			own.Label, own.Remark = cmp.Or(each.Label, c.name), strings.Trim(each.Remark+"; "+record.Brief(comment)+"; "+context.Remark, "; ")
			r.Add(cmp.Or(at(row.Lines, c.index), row.Line), each, own)
		}
		r.addAside(row.Line, at(row.Links, c.index), said)
	}
	for _, c := range l.aside {
		r.addAside(cmp.Or(at(row.Lines, c.index), row.Line), row.cell(c.index), said)
	}
	isKey := func(each record.Record) bool { return each.IsKey() }
	isRagged := row.Text != "" && len(l.read) > 0 && len(row.Cells) != len(l.columns)
	if isRagged && !slices.ContainsFunc(r.Records[min(from, len(r.Records)):], isKey) {
		r.addAside(row.Line, row.asLine(), said) // The row has slipped.
	}
	r.showQuotedRows(l, row)
}

// addAside reports the keys in text that is not read for indicators.
func (r *Reader) addAside(line int, text string, said *rowContext) {
	for _, each := range valuesIn(text) {
		if each.IsKey() && !each.Facts.Has(record.FileLike) {
			each.Facts = each.Facts&^record.InSentence | record.Aside | said.facts
			r.Add(line, each, said.Context)
		}
	}
}

// readCell returns the values in a cell, as its column's name or its row's type describes them.
func (r *Reader) readCell(l *layout, c *column, row Row, cell, typeName string) []scan.Candidate {
	var values []record.Value
	switch r.found = r.found[:0]; {
	case c.holdsPatterns() && stixPattern.MatchString(cell):
		values = stix.PatternValues(cell)
	case typeName == "":
		r.found = scan.Cell(r.found, cell, vocabulary.Meaning{Topics: c.Topics & vocabulary.Types, Algorithm: c.Algorithm})
	case l.isMISP:
		under := func(name string) string { return row.cell(slices.Index(l.columns, l.column(name))) }
		values = misp.Attribute{
			Type: typeName, Value: cell, Category: under("category"), Object: under("objectname"), Relation: under("objectrelation"),
		}.Values()
	default:
		r.readTypedCell(l.kind, cell, typeName)
	}
	for _, value := range values {
		r.found = append(r.found, scan.Candidate{Value: value})
	}
	return r.found
}

func (r *Reader) readTypedCell(types *column, cell, typeName string) {
	const named = vocabulary.Types | vocabulary.Threat | vocabulary.File
	kind, known := r.kinds[typeName]
	if !known {
		// Only as a type does "DNS" mean a domain, and not a name server or a lookup.
		if kind = vocabulary.Read(typeName); strings.EqualFold(typeName, "dns") {
			kind = vocabulary.Read("domain")
		}
		if len(r.kinds) < maxColumns {
			r.kinds[typeName] = kind
		}
	}
	r.found = scan.Cell(r.found, cell, kind)
	if len(r.found) == 0 {
		return
	}
	// An account, as on social media, may be given by its defanged URL.
	first := r.found[0].Value
	isPage := strings.HasSuffix(strings.ToLower(typeName), "account") && scan.IsDeliberate(first) && strings.Contains(first.Key.Value, "://")
	// An app or a package is a file, and may be given by its hash.
	isFile := first.Key.Type == indicator.Malware && !kind.Has(vocabulary.OtherKind) && !nameOrPath.MatchString(typeName)
	isFingerprint := kind.Has(vocabulary.Fingerprint) && !kind.Has(vocabulary.Host|vocabulary.Address)
	switch {
	case !isPage && (isFingerprint || kind.Has(vocabulary.LocalName|vocabulary.OtherKind) && !kind.Has(named) && !isFile):
		r.found = append(r.found[:0], scan.Candidate{Value: field.Other(cell)})
	case kind.Has(vocabulary.Note) && !first.IsKey() && len(r.found) == 1:
		r.found = nil // a remark in the place of a value
	case len(r.found) == 1 && kind.IsType() && !kind.Has(vocabulary.Threat|vocabulary.LocalName|vocabulary.OtherKind):
		r.found[0].Value = scan.CheckType(first, cell, typeName, kind)
	}
	// Where most rows name a kind of value, an unknown type is likely one with no key, and not the name of a threat.
	isUnknown := !kind.Has(named) && kind.Unknown > 0 && !isPage && types.kinds*2 >= types.filled && slices.Contains(typeNames, types.simple)
	for i := range r.found {
		isOfFile := r.found[i].Key.Type == indicator.Malware && !strings.HasSuffix(strings.ToLower(typeName), "hash")
		r.found[i].Facts |= record.UnknownType.If(isUnknown && !isOfFile) | record.Aside.If(kind.Has(vocabulary.Note) && !kind.Has(named))
	}
}

// isHeading reports whether a row has only words in its first cell, as one has that starts a part of a table.
func (l *layout) isHeading(row Row) bool {
	return len(l.columns) > 1 && row.filled() == 1 && onlyWords.MatchString(row.cell(0)) && !holdsValue(row.cell(0))
}

// isLine reports whether a row is rather a line of a list, such as a heading or a lone value among the rows.
func (l *layout) isLine(row Row) bool {
	if len(l.header.Cells) == 0 {
		return len(row.Cells) < len(l.columns) || row.Text != "" && len(row.Cells) > len(l.columns) && row.filled() > len(l.columns) ||
			!slices.ContainsFunc(row.Cells, looksLikeValue) && l.kind == nil
	}
	return row.Text != "" && len(row.Cells) == 1 && len(l.read) > 0 && !strings.Contains(row.Text, "/")
}
