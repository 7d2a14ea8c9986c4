// Package indicatorfile reads a file of indicators in any format that the provider knows, which it tells from the content.
package indicatorfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/indicatorfile/phrase"
	"terraform-provider-threatintel/internal/intake/indicatorfile/table"
	"terraform-provider-threatintel/internal/intake/old/misp"
	"terraform-provider-threatintel/internal/intake/old/openioc"
	"terraform-provider-threatintel/internal/intake/old/stix"
)

// MaxSize is the largest file, in bytes.
const MaxSize = finding.MaxSize

// Options are what the user may say about a file.
type Options struct {
	// Columns are header names to read, in place of those that the reader would choose.
	Columns []string
	// Prose says that the file is running text, such as an advisory or an e-mail.
	Prose bool
}

// file is a file as saved, and as UTF-8.
type file struct {
	data, text []byte
	Options
}

// formats are tried in order, and the first that recognises a file reads it.
var formats = []struct {
	recognise func(file) bool
	read      func(file) (finding.Document, error)
}{
	{isWorkbook, readWorkbook},
	{isBinary, refuseBinary},
	{byText(stix.Recognise), byData(stix.Parse)},
	{byText(misp.Recognise), byData(misp.Parse)},
	{byText(openioc.Recognise), byData(openioc.Parse)},
	{func(f file) bool { return f.Prose }, readProse},
	{isJSON, readRecords},
	{isMarkup, refuseMarkup},
	{isMail, refuseMail},
	{isWrapped, refuseWrapped},
	{isProgram, refuseProgram},
}

func byText(recognise func([]byte) bool) func(file) bool {
	return func(f file) bool { return recognise(f.text) }
}

func byData(parse func([]byte) (finding.Document, error)) func(file) (finding.Document, error) {
	return func(f file) (finding.Document, error) { return parse(f.data) }
}

// Parse reads a file. One that no format recognises is read as lines: a table with separators, or else a list.
func Parse(data []byte, options Options) (finding.Document, error) {
	if len(data) > MaxSize {
		return finding.Document{}, finding.ErrTooLarge
	}
	return file{data: data, text: textcode.Decode(data), Options: options}.read()
}

// ParseText is Parse for text that is already UTF-8, whatever an XML declaration in it says.
func ParseText(text string) (finding.Document, error) {
	if len(text) > MaxSize {
		return finding.Document{}, finding.ErrTooLarge
	}
	data := []byte(textcode.ByteOrderMark + strings.TrimPrefix(text, textcode.ByteOrderMark))
	return file{data: data, text: data[len(textcode.ByteOrderMark):]}.read()
}

func (f file) read() (finding.Document, error) {
	for _, format := range formats {
		if format.recognise(f) {
			return format.read(f)
		}
	}
	return readLines(f)
}

// newReader starts a document of a format that people edit, in which a near miss is an error.
func (f file) newReader(format string) *table.Reader {
	return &table.Reader{Collector: &phrase.Collector{Document: finding.Document{Format: format, Strict: true}}, Wanted: f.Columns}
}

// TextSHA256 returns the hex digest of a file's text with LF line ends and no byte-order mark,
// which is the same for a Windows checkout as for any other.
func TextSHA256(data []byte) string {
	digest := sha256.New()
	if text := textcode.Decode(data); bytes.IndexByte(text, '\r') < 0 {
		digest.Write(text) // with no copy
	} else {
		_, _ = io.WriteString(digest, textcode.UnixLines(string(text))) // A digest takes any bytes.
	}
	return hex.EncodeToString(digest.Sum(nil))
}
