// Package jsontable reads JSON or JSON Lines of records as tables.
package jsontable

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/table"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/scan"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// maxFields is how many different fields the records of one array may have.
const maxFields = 500

// maxValues bounds the memory, since all records are held until their columns are known.
const maxValues = 3_000_000

var (
	// A list may start with a bracket too, as in [2001:db8::1].
	jsonStart      = regexp.MustCompile(`^\s*(\{|\[\s*[\[\]{"])`)
	indicatorArray = regexp.MustCompile(`(?i)^(indicators|iocs|observables)\b`)
	// plainOwners are the objects whose fields are those of the record itself.
	plainOwners = []string{"", "attributes", "properties", "fields", "meta", "metadata", "_source"}
)

// Recognise reports whether text starts as JSON does.
func Recognise(text []byte) bool { return jsonStart.Match(text) }

// recordReader sorts the values of a JSON document into tables.
type recordReader struct {
	*jsonwalk.Walker
	tables []*records
	byName map[string]*records
	// grid is the rows that are arrays.
	grid     table.Slice
	hasArray bool
	values   int
	marking  tlp.Level
}

// Parse reads records, arrays of records or of values, and objects that wrap such arrays. columns are those that the user asked for.
func Parse(text []byte, columns []string) (*record.Document, error) {
	const headSize = 64 << 10
	j := recordReader{Walker: jsonwalk.New(text), byName: map[string]*records{}}
	var outer []*records // what a wrapping object says beside its arrays
	for ofRecords := isRecord(text[:min(len(text), headSize)]); j.More(); {
		if j.AtObject() && !ofRecords {
			outer = j.readWrapper("", outer)
		} else {
			j.readItems("")
		}
	}
	if j.Err() != nil {
		return nil, j.Err()
	}
	r := table.NewReader("json", columns)
	r.TLP, r.HasContent = j.marking, !j.hasArray // An export with empty arrays has nothing to file yet.
	if len(j.tables) == 0 && !j.hasArray {
		j.tables, outer = outer, nil
	}
	if err := r.Read(&j.grid, table.Sheet{}); err != nil {
		return nil, err
	}
	for _, t := range j.tables {
		if err := r.Read(t, table.Sheet{Name: t.name, Header: t.header}); err != nil {
			return nil, err
		}
	}
	for _, t := range outer {
		readOuterFields(r, t)
	}
	return r.Finish()
}

// readOuterFields reads what an object says beside its arrays. That is mostly about the export, as its id and its link are.
func readOuterFields(r *table.Reader, t *records) {
	for _, f := range t.fields {
		name := t.header.Cells[f.column]
		if r.TLP = max(r.TLP, scan.Marking(f.Text)); tlp.NamesColour(name) {
			r.TLP = max(r.TLP, tlp.OfField(name, f.Text))
		}
		for _, each := range scan.Line(nil, f.Text, false) {
			isLink := each.Key.Kind() == "url" && !scan.IsDeliberate(each.Value)
			if each.Facts |= (record.Aside | record.InSentence).If(isLink || !vocabulary.Read(name).IsType()); each.IsKey() {
				r.Add(f.Line, each, record.Context{Label: name})
			}
		}
	}
}

// isRecord reports whether the first object of a document is itself a record: one of several, or one that has a value.
func isRecord(head []byte) bool {
	w, hasValue := jsonwalk.New(head), false
	for name := range w.Members() {
		hasValue = hasValue || !w.AtArray() && !w.AtObject() && table.NamesValueColumn([]string{name})
		w.Leaves("", "", func(string, string, jsonwalk.Field) {})
	}
	return hasValue || w.More()
}

func (j *recordReader) readWrapper(name string, outer []*records) []*records {
	own := &records{columns: map[string]int{}, starts: []int{0}}
	for member := range j.Members() {
		switch j.marking = max(j.marking, scan.Marking(member)); {
		case j.AtArray() && !tlp.NamesColour(member):
			j.readItems(inside(name, member))
		case j.AtObject() && member == "attributes": // the one record of an answer
			j.readRecord(name, "")
		case j.AtObject() && (strings.Trim(member, "0123456789") == "" || strings.ContainsAny(member, ".:") || len(member) >= 32):
			j.readRecord(name, member) // records by their ids or their values
		case j.AtObject() && !tlp.NamesColour(member):
			outer = j.readWrapper(inside(name, member), outer)
		default:
			j.readFields(own, member)
		}
	}
	if len(own.fields) > 0 {
		return append(outer, own)
	}
	return outer
}

// inside names a table after its array and the objects around it, a line each. A number is an id, and no name.
func inside(outer, member string) string {
	if strings.Trim(member, "0123456789") == "" {
		return outer
	}
	return record.Brief(strings.TrimSpace(member + "\n" + outer))
}

// readItems reads a record or a value, or an array of them, into the table of this name.
func (j *recordReader) readItems(name string) {
	if !j.AtArray() {
		j.readRecord(name, "")
		return
	}
	j.hasArray = true
	for range j.Members() {
		if !j.AtArray() {
			j.readRecord(name, "")
			continue
		}
		var row table.Row
		for range j.Members() {
			if j.AtObject() {
				j.readRecord(name, "")
				continue
			}
			row.Cells = append(row.Cells, "")
			j.Leaves("", "", func(_, _ string, leaf jsonwalk.Field) {
				j.marking = max(j.marking, scan.Marking(leaf.Text))
				row.Line, row.Cells[len(row.Cells)-1] = leaf.Line, indicator.Trim(leaf.Text)
			})
		}
		if row.Line > 0 {
			j.grid = append(j.grid, row)
		}
	}
}

// readRecord reads an object or a value. id is the name that it has in an object of records, which may be the indicator itself.
func (j *recordReader) readRecord(name, id string) {
	t := j.byName[name]
	if t == nil {
		t = &records{name: name, columns: map[string]int{}}
		j.tables, j.byName[name] = append(j.tables, t), t
	}
	start := len(t.fields)
	if strings.Trim(id, "0123456789") != "" {
		j.addField(t, "record", jsonwalk.Field{Text: id, Line: j.Line()})
	}
	switch column, _, _ := strings.Cut(name, "\n"); {
	case j.AtObject():
		j.readMembers(t, name)
	case column == "" || vocabulary.SaysHarmless(column): // A column of that name would not be read, and so clear nothing.
		j.readFields(t, "value")
	default:
		j.readFields(t, column)
	}
	if len(t.fields) > start {
		t.starts = append(t.starts, start)
	}
}

// readMembers reads the fields of a record. Its own array of indicators is a table, since each of those has its own type and state.
func (j *recordReader) readMembers(t *records, name string) {
	for member := range j.Members() {
		j.marking = max(j.marking, scan.Marking(member))
		if !j.AtArray() || !indicatorArray.MatchString(member) || indicatorArray.MatchString(name) {
			j.readFields(t, member)
			continue
		}
		for range j.Members() {
			if j.AtObject() {
				j.readRecord(record.Brief(member), "")
			} else {
				j.readFields(t, member)
			}
		}
	}
}

// readFields adds all that a value holds to the last record of t. A field inside an object is named after that object too.
func (j *recordReader) readFields(t *records, name string) {
	j.Leaves("", name, func(owner, name string, leaf jsonwalk.Field) {
		if owner, name = record.Brief(owner), record.Brief(name); !slices.Contains(plainOwners, owner) {
			name = owner + " " + name
		}
		j.addField(t, name, leaf)
	})
}

func (j *recordReader) addField(t *records, name string, leaf jsonwalk.Field) {
	leaf.Text = indicator.Trim(leaf.Text)
	column, known := t.columns[name]
	if !known {
		if column = len(t.columns); column == maxFields {
			j.Fail(fmt.Errorf("line %d: its records have more than %d fields; give an array of flat records", leaf.Line, maxFields))
			return
		}
		t.columns[name], t.header.Cells = column, append(t.header.Cells, name)
		t.header.Line = cmp.Or(t.header.Line, leaf.Line)
	}
	if j.values++; j.values > maxValues {
		j.Fail(fmt.Errorf("line %d: its records have more than the limit of %d values in all; split it into several files", leaf.Line, maxValues))
	}
	t.fields = append(t.fields, field{leaf, column})
}
