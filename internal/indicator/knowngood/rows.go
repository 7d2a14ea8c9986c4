package knowngood

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// separators are in the order that settles a tie, since a comma is the likeliest to be part of a remark.
const separators = "\t;|,"

var (
	quotedOrComment = regexp.MustCompile(`(?m)"[^"]*"|(#|^[ \t]*[;!][ \t]|(^|[ \t])//).*`)
	semicolonCells  = regexp.MustCompile(`(?m)^[^;\n]*[^;\s];`)
	commentedOut    = regexp.MustCompile(`(?m)^;.*`)
	startsInColumn1 = regexp.MustCompile(`(?m)^[^;\n]`)
)

// row is a line of a plain list that is not blank. A list with one entry on each line has rows of one cell.
type row struct {
	line  int
	cells []string
}

func rowsOf(text string) ([]row, error) {
	lines := strings.Split(withoutComments(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ") // The CSV reader allows no space after a closing quote.
	}
	reader := csv.NewReader(strings.NewReader(strings.Join(lines, "\n")))
	reader.Comma, reader.FieldsPerRecord = separatorOf(lines), -1
	reader.TrimLeadingSpace = reader.Comma != '\t'

	var rows []row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d: a quotation mark is out of place, or never closed", broken.StartLine)
		}
		for i, cell := range cells {
			if cells[i] = strings.Trim(indicator.Trim(cell), "'"); strings.Trim(cells[i], "-=") == "" {
				cells[i] = "" // A rule under a heading, or a dash for "none".
			}
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			line, _ := reader.FieldPos(0)
			rows = append(rows, row{line, cells})
		}
	}
}

func withoutComments(text string) string {
	if !strings.ContainsAny(text, "#;!") && !strings.Contains(text, "//") {
		return text
	}
	text = quotedOrComment.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return ""
	})
	// A semicolon at the start of a line comments it out, unless the file is a table and it ends an empty cell.
	if startsInColumn1.MatchString(text) && !semicolonCells.MatchString(text) {
		return commentedOut.ReplaceAllString(text, "")
	}
	return text
}

// separatorOf gives the separator that most lines have.
func separatorOf(lines []string) rune {
	best, most := ',', 0
	for _, separator := range separators {
		count := 0
		for _, line := range lines {
			if strings.ContainsRune(line, separator) {
				count++
			}
		}
		if count > most {
			best, most = separator, count
		}
	}
	return best
}
