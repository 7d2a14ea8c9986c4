package workbook

import (
	"regexp"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// escaped is how a workbook writes a character that XML cannot hold, as in _x000D_.
var escaped = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

// cell is what a cell shows, and the target of its link.
type cell struct {
	text, link string
	isStruck   bool
}

// richText gathers a string from its runs, each of which has its own font. One run that is struck through counts for all.
type richText struct {
	text                  []byte
	isStruck, inStruckRun bool
}

func (r *richText) read(e element) {
	switch {
	case e.name == "strike":
		r.inStruckRun = e.isOn()
	case e.name == "t" && e.parent != "rPh": // which only says how to pronounce the text
		r.isStruck = r.isStruck || r.inStruckRun && strings.TrimSpace(string(e.text)) != ""
		r.text, r.inStruckRun = append(r.text, e.text...), false
	}
}

func (r *richText) take() cell {
	taken := cell{text: unescape(string(r.text)), isStruck: r.isStruck}
	*r = richText{text: r.text[:0]}
	return taken
}

func unescape(text string) string {
	if strings.Contains(text, "_x") {
		text = escaped.ReplaceAllStringFunc(text, func(code string) string {
			character, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(character))
		})
	}
	return indicator.Trim(text)
}

// position is a cell's row, from 1, and its column, from 0.
type position struct{ line, column int }

// parsePosition reads a name such as B7.
func parsePosition(name string) (at position, ok bool) {
	const letters, longestColumn = 26, 3
	name = strings.ToUpper(strings.ReplaceAll(name, "$", ""))
	digits := strings.TrimLeftFunc(name, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	column := name[:len(name)-len(digits)]
	for _, letter := range column {
		at.column = at.column*letters + int(letter-'A') + 1
	}
	line, err := strconv.ParseInt(digits, 10, 32)
	return position{int(line), at.column - 1}, err == nil && line > 0 && column != "" && len(column) <= longestColumn
}

// parseRange reads B2:B4, or the name of one cell.
func parseRange(name string) (first, last position, ok bool) {
	from, to, isRange := strings.Cut(name, ":")
	if first, ok = parsePosition(from); !isRange || !ok {
		return first, first, ok
	}
	last, ok = parsePosition(to)
	return first, last, ok
}

func columnName(column int) string {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if column < 0 {
		return ""
	}
	return columnName(column/len(letters)-1) + string(letters[column%len(letters)])
}
