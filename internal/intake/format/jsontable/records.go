package jsontable

import (
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/intake/format/table"
)

// records is the objects of one array as a table, with a column for each field that any of them has.
type records struct {
	name    string
	header  table.Row
	columns map[string]int
	fields  []field
	// starts holds the index of each record's first field.
	starts []int
}

type field struct {
	jsonwalk.Field
	column int
}

// Next takes off the first record. The items of an array in it share one cell.
func (t *records) Next() (table.Row, bool) {
	if len(t.starts) == 0 {
		return table.Row{}, false
	}
	fields := t.fields[t.starts[0]:]
	if len(t.starts) > 1 {
		fields = t.fields[t.starts[0]:t.starts[1]]
	}
	t.starts = t.starts[1:]
	row := table.Row{Line: fields[0].Line, Cells: make([]string, len(t.header.Cells)), Lines: make([]int, len(t.header.Cells))}
	var items map[int][]string
	for _, f := range fields {
		if row.Lines[f.column] == 0 {
			row.Cells[f.column], row.Lines[f.column] = f.Text, f.Line
			continue
		}
		if items == nil {
			items = map[int][]string{}
		}
		items[f.column] = append(items[f.column], f.Text)
	}
	for column, more := range items {
		row.Cells[column] += "\n" + strings.Join(more, "\n")
	}
	return row, true
}
