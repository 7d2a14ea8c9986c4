package intake

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/archive"
	"terraform-provider-threatintel/internal/intake/format/jsontable"
	"terraform-provider-threatintel/internal/intake/format/mail"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/format/openioc"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/format/text"
	"terraform-provider-threatintel/internal/intake/format/workbook"
	"terraform-provider-threatintel/internal/intake/record"
)

const (
	// maxNesting is how deeply archives and e-mails may stand inside one another.
	maxNesting = 3
	// maxLines bounds the time for a file of lines that give no values.
	maxLines = record.MaxWeight
)

// unpacker reads a source and the files inside it.
type unpacker struct {
	Source
	columns []string
	parts   []*part
	// size counts the bytes of all the files inside it, and weight their values.
	size, weight int
}

// readParts returns a source's documents, of which there is at least one, and the marking that covers them all.
func (p Policy) readParts(source Source) ([]*part, tlp.Level, error) {
	if len(source.Data) > record.MaxSize {
		return nil, 0, record.ErrTooLarge
	}
	u := unpacker{Source: source, columns: p.Columns}
	if text := textcode.Decode(source.Data); source.IsText && bytes.Contains(text[:min(len(text), 100)], []byte("<?xml")) {
		u.Data = append([]byte(textcode.ByteOrderMark), text...) // The mark outweighs what the declaration says.
	}
	if err := u.read(record.Part{Data: u.Data, Prose: source.Prose}, 0); err != nil {
		return nil, 0, err
	}
	if len(u.parts) == 0 {
		return nil, 0, errors.New("it holds no file")
	}
	return u.parts, max(u.Marking, markingOfName(source.Name)), nil
}

// markingOfName also finds one that is joined to the word before it, as in "iocsTLPRed.txt".
func markingOfName(name string) tlp.Level { return tlp.Scan(strings.ReplaceAll(name, "TLP", " TLP")) }

// read tells a file's format from its content. The first that recognises it reads it.
func (u *unpacker) read(file record.Part, depth int) (err error) {
	var document *record.Document
	switch decoded := textcode.Decode(file.Data); {
	case u.STIXOnly:
		document, err = stix.Parse(file.Data)
	case workbook.Recognise(file.Data):
		document, err = workbook.Parse(file.Data, u.columns)
	case archive.Recognise(file.Data):
		return u.readArchive(file, depth)
	case isBinary(file.Data, decoded):
		err = refuseBinary(file.Data, decoded)
	case stix.Recognise(decoded):
		document, err = stix.Parse(file.Data)
	case misp.Recognise(decoded):
		document, err = misp.Parse(file.Data)
	case openioc.Recognise(decoded):
		document, err = openioc.Parse(file.Data)
	case max(bytes.Count(decoded, []byte("\n")), bytes.Count(decoded, []byte("\r"))) > maxLines:
		err = errTooLong
	case file.Prose && file.Line == 0 && mail.Recognise(decoded):
		return u.readMail(file, decoded, depth)
	case file.Prose:
		document = text.ParseProse(decoded, file.HTML, max(file.Line, 1))
	case jsontable.Recognise(decoded):
		document, err = jsontable.Parse(decoded, u.columns)
	default:
		if err = refuseOthers(file.Data, decoded); err == nil {
			document, err = text.Parse(decoded, u.columns)
		}
	}
	if err != nil {
		return err
	}
	if u.weight += document.Weight; u.weight > record.MaxWeight {
		return record.ErrTooMany
	}
	u.parts = append(u.parts, &part{Document: document, name: u.Name, inner: file.Name})
	return nil
}

var errTooLong = fmt.Errorf("it has more than the limit of %d million lines; split it into several files", maxLines/1_000_000)

// errTooDeep, like the other limits, ends the reading of a source, even inside an attachment.
var errTooDeep = fmt.Errorf("it has archives or e-mails nested more than %d deep; unpack it", maxNesting)

// readInner reads a file inside another, whose name and limit it shares.
func (u *unpacker) readInner(outer, inner record.Part, depth int) error {
	u.Marking, inner.Name = max(u.Marking, markingOfName(inner.Name)), path.Join(outer.Name, inner.Name)
	if u.size += len(inner.Data); u.size > record.MaxSize {
		return fmt.Errorf("unpacked, it is %w", record.ErrTooLarge)
	} else if depth == maxNesting {
		return errTooDeep
	}
	return u.read(inner, depth+1)
}

func (u *unpacker) readArchive(file record.Part, depth int) error {
	files, err := archive.Unpack(file.Data)
	for i := 0; i < len(files) && err == nil; i++ {
		files[i].Prose = files[i].Prose || file.Prose
		if err = u.readInner(file, files[i], depth); err != nil {
			err = fmt.Errorf("in %s, %w", indicator.Quote(cmp.Or(files[i].Name, "its content")), err)
		}
	}
	return err
}

// readMail reads each attachment as the file that it is, or else as prose. Nobody can correct an e-mail, so nothing in it is an error.
func (u *unpacker) readMail(file record.Part, decoded []byte, depth int) error {
	files, marking, err := mail.Parts(string(decoded))
	if err != nil {
		return err
	}
	first := len(u.parts)
	for _, inner := range files {
		if err = u.readInner(file, inner, depth); err != nil && !inner.Prose {
			inner.Prose = true
			err = u.readInner(file, inner, depth)
		}
		if errors.Is(err, record.ErrTooLarge) || errors.Is(err, record.ErrTooMany) || errors.Is(err, errTooDeep) {
			return err
		} else if err != nil { // The first part is the subject, which is always read.
			u.parts[first].Notes = append(u.parts[first].Notes, "An attachment that is not text was not read. Save its text, and name that too.")
		}
	}
	for _, each := range u.parts[first:] {
		each.Strict = false
	}
	u.Marking = max(u.Marking, marking)
	return nil
}
