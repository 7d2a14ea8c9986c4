package indicatorfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
	"terraform-provider-threatintel/internal/intake/indicatorfile/table"
)

// MaxUnpackedSize is the most bytes that a workbook may hold when unpacked.
const MaxUnpackedSize = 128 << 20

// cellCost is what a cell counts towards that limit beside its text, even an empty one that the file leaves out.
const cellCost = 16

var (
	errWorkbookTooLarge = fmt.Errorf("the workbook is larger than the limit of %d MiB when unpacked; split it, or save its sheets as CSV",
		MaxUnpackedSize>>20)
	errBrokenWorkbook = errors.New("it is a damaged archive or workbook; open it and save it again as .xlsx or CSV")

	// annotations are the parts of a workbook, other than cells, in which people put a marking.
	annotations = regexp.MustCompile(`^docProps/(core|custom)\.xml$|^xl/(comments|threadedComments/|drawings/drawing)[^/]*\.xml$`)
	// formatting matches XML tags, and the codes in a page header such as &C and &"Arial,Bold".
	formatting = regexp.MustCompile(`<[^>]*>|&amp;(K[\dA-F]{6}|"[^"]*"|&quot;.*?&quot;|\d+|[A-Z])`)
)

func isWorkbook(f file) bool { return bytes.HasPrefix(f.data, []byte("PK\x03\x04")) }

// readWorkbook reads every sheet of an xlsx file, hidden ones too.
func readWorkbook(f file) (document finding.Document, err error) {
	defer func() {
		if recover() != nil { // The library indexes by numbers that it takes from the file.
			document, err = finding.Document{}, errBrokenWorkbook
		}
	}()
	r := f.newReader("xlsx")
	if r.Document.TLP, err = inspectArchive(f.data); err != nil {
		return finding.Document{}, err
	}
	// With equal limits the library writes no temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(f.data),
		excelize.Options{UnzipSizeLimit: MaxUnpackedSize, UnzipXMLSizeLimit: MaxUnpackedSize})
	if err != nil {
		return finding.Document{}, errBrokenWorkbook
	}
	defer book.Close()

	rows := &sheetRows{document: &r.Document, budget: MaxUnpackedSize}
	for _, name := range book.GetSheetList() {
		if rows.rows, err = book.Rows(name); err != nil {
			return finding.Document{}, errBrokenWorkbook
		}
		rows.number, r.Document.TLP = 0, max(r.Document.TLP, phrase.Marking(name))
		r.Heading = phrase.Label{}
		r.SetHeading(name)
		r.Place = func(line, column int) string {
			cell, _ := excelize.CoordinatesToCellName(column+1, line)
			return fmt.Sprintf("sheet %s, cell %s", indicator.Quote(name), cell)
		}
		if err := r.Read(rows); err != nil || rows.err != nil {
			return finding.Document{}, cmp.Or(rows.err, err)
		}
	}
	return finish(r, min(rows.filled, 1))
}

// inspectArchive refuses what is no workbook or too large before anything is unpacked, and returns the marking outside the cells.
func inspectArchive(data []byte) (marking tlp.Level, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0, errBrokenWorkbook
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.EqualFold(part.Name, "xl/workbook.xml") }) {
		return 0, errors.New("it is an archive or a document, not an .xlsx workbook; unpack it, or save it as .xlsx, CSV or plain text")
	}
	var size uint64
	for _, part := range archive.File { // Package zip refuses a part that is longer than it claims.
		if size += min(part.UncompressedSize64, MaxUnpackedSize+1); size > MaxUnpackedSize {
			return 0, errWorkbookTooLarge
		}
	}
	for _, part := range archive.File {
		isSheet := strings.HasPrefix(part.Name, "xl/worksheets/")
		if !isSheet && !annotations.MatchString(part.Name) {
			continue
		}
		text, err := readPart(part)
		if err != nil {
			return 0, errBrokenWorkbook
		}
		if isSheet && strings.HasSuffix(part.Name, ".xml") && !bytes.Contains(text[max(len(text)-100, 0):], []byte("worksheet")) {
			return 0, errBrokenWorkbook // The library would take the end of a sheet that is cut short for its last row.
		}
		if isSheet {
			_, text, _ = bytes.Cut(text, []byte("<headerFooter"))
		}
		if tlp.MayHold(text) {
			marking = max(marking, phrase.Marking(string(formatting.ReplaceAll(text, []byte(" ")))))
		}
	}
	return marking, nil
}

func readPart(part *zip.File) ([]byte, error) {
	reader, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

// sheetRows is the rows of one sheet after another.
type sheetRows struct {
	rows           *excelize.Rows
	number, filled int
	document       *finding.Document
	// budget is what is left of the limit. Cells that share one long string, or lie far apart, take little room in the file.
	budget int
	err    error
}

func (s *sheetRows) Next() (table.Row, bool) {
	for s.err == nil && s.rows.Next() {
		s.number++
		cells, err := s.rows.Columns(excelize.Options{RawCellValue: true})
		for i, cell := range cells {
			cells[i] = indicator.Trim(cell)
			s.budget -= len(cell) + cellCost
		}
		switch s.budget--; {
		case err != nil:
			s.err = errBrokenWorkbook
		case s.budget < 0:
			s.err = errWorkbookTooLarge
		default:
			if line := strings.TrimSpace(strings.Join(cells, "\t")); line != "" {
				s.filled++
				s.document.TLP = max(s.document.TLP, phrase.Marking(line))
				return table.Row{Line: s.number, Cells: cells, Comment: line[0] == '#' && !strings.HasPrefix(line, "#\t")}, true
			}
		}
	}
	if s.err == nil && s.rows.Error() != nil {
		s.err = errBrokenWorkbook
	}
	return table.Row{}, false
}
