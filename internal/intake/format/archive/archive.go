// Package archive unpacks gzip and zip files in memory. Its errors quote nothing but the name of an entry.
package archive

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/record"
)

// MaxEntries is the most files and folders in a zip file.
const MaxEntries = 10_000

// The bytes that start a gzip file, a zip file, an empty one, and each entry in a zip file's directory.
const gzipStart, zipStart, emptyZipStart, entryStart = "\x1f\x8b", "PK\x03\x04", "PK\x05\x06", "PK\x01\x02"

var (
	errTooLarge = fmt.Errorf("when unpacked it is %w", record.ErrTooLarge)
	errDamaged  = errors.New("it is damaged or cut short; download it or save it again")

	// clutter is what macOS and Windows leave in a folder.
	clutter = []string{".DS_Store", "Thumbs.db", "desktop.ini"}
	// documentEntries show that a zip file is an office document.
	documentEntries = []string{"[Content_Types].xml", "mimetype"}
)

// Recognise reports whether data starts as a gzip or zip file does. So does a workbook.
func Recognise(data []byte) bool {
	return slices.ContainsFunc([]string{gzipStart, zipStart, emptyZipStart}, func(start string) bool {
		return bytes.HasPrefix(data, []byte(start))
	})
}

// Unpack returns an archive's files, which together are no larger than record.MaxSize.
func Unpack(data []byte) ([]record.Part, error) {
	if bytes.HasPrefix(data, []byte(gzipStart)) {
		return unpackGzip(data)
	}
	archive, err := OpenZip(data)
	if err != nil {
		return nil, err
	}
	entries := slices.DeleteFunc(archive.File, func(entry *zip.File) bool {
		name := cleanName(entry.Name)
		return strings.HasSuffix(name, "/") || strings.Contains("/"+name, "/__MACOSX/") || slices.Contains(clutter, path.Base(name))
	})
	var size uint64
	for _, entry := range entries {
		if slices.Contains(documentEntries, entry.Name) {
			return nil, errors.New("it is an office document, but no .xlsx workbook; save it as .xlsx, CSV or plain text")
		}
		if size += min(entry.UncompressedSize64, record.MaxSize+1); size > record.MaxSize {
			return nil, errTooLarge
		}
	}
	if len(entries) == 0 {
		return nil, errors.New("it is an archive with no file in it")
	}
	parts := make([]record.Part, len(entries))
	for i, entry := range entries {
		parts[i].Name = cleanName(entry.Name)
		if parts[i].Data, err = ReadEntry(entry); err != nil {
			return nil, fmt.Errorf("%s: %w", indicator.Quote(parts[i].Name), err)
		}
	}
	return withMarking(parts, archive.Comment), nil
}

func unpackGzip(data []byte) ([]record.Part, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, errDamaged
	}
	content, err := io.ReadAll(io.LimitReader(reader, record.MaxSize+1))
	switch {
	case len(content) > record.MaxSize:
		return nil, errTooLarge
	case err != nil:
		return nil, errDamaged
	}
	return withMarking([]record.Part{{Name: cleanName(reader.Name), Data: content}}, reader.Comment), nil
}

// withMarking adds the marking in an archive's comment, if any, as a part that says nothing else.
func withMarking(parts []record.Part, comment string) []record.Part {
	if level := tlp.Scan(comment); level != tlp.Unmarked {
		return append(parts, record.Part{Data: []byte("TLP:" + level.String()), Prose: true, Line: 1})
	}
	return parts
}

func cleanName(name string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(name, `\`, "/"), "\ufffd")
}

// OpenZip reads the directory of a zip file. It counts the entries first, since each costs far more to hold than to write.
func OpenZip(data []byte) (*zip.Reader, error) {
	if bytes.Count(data, []byte(entryStart)) > MaxEntries {
		return nil, fmt.Errorf("it has more than the limit of %d entries; split it into several archives", MaxEntries)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // No name is ever used as a path.
		return nil, errDamaged
	}
	return archive, nil
}

// ReadEntry unpacks an entry whose stated size the caller has checked. One that is longer than it states counts as damaged.
func ReadEntry(entry *zip.File) ([]byte, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, errors.New("it is encrypted; unpack it, or pack it again with no password")
	}
	reader, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, errors.New("it is compressed by another method than Deflate; unpack it")
	} else if err != nil {
		return nil, errDamaged
	}
	defer reader.Close()
	content := bytes.NewBuffer(make([]byte, 0, entry.UncompressedSize64+bytes.MinRead))
	if _, err := content.ReadFrom(reader); err != nil {
		return nil, errDamaged
	}
	return content.Bytes(), nil
}
