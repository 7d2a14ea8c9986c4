package archive

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/intake/record"
)

const content = "192.0.2.1"

func entry(name string) zip.FileHeader {
	size := uint64(len(content))
	return zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte(content)), CompressedSize64: size, UncompressedSize64: size}
}

// zipped stores the same content in each entry, whatever its header claims.
func zipped(t testing.TB, comment string, entries ...zip.FileHeader) []byte {
	t.Helper()
	var saved bytes.Buffer
	archive := zip.NewWriter(&saved)
	for _, header := range entries {
		file, err := archive.CreateRaw(&header)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = file.Write([]byte(content)) // A folder takes none.
	}
	if err := errors.Join(archive.SetComment(comment), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

func gzipped(t testing.TB, name, text string) []byte {
	t.Helper()
	var saved bytes.Buffer
	file, _ := gzip.NewWriterLevel(&saved, gzip.BestSpeed)
	file.Name = name
	_, err := file.Write([]byte(text))
	if err := errors.Join(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

func TestUnpack(t *testing.T) {
	for want, data := range map[string][]byte{
		"a.txt=x;":                              gzipped(t, "a.txt", "x"),
		"=xy;":                                  append(gzipped(t, "", "x"), gzipped(t, "", "y")...),
		"d/a.txt=192.0.2.1;../b.txt=192.0.2.1;": zipped(t, "Week 3", entry("d/"), entry(`d\a.txt`), entry("../b.txt")),
		"a.txt=192.0.2.1;":                      zipped(t, "", entry("a.txt"), entry("__MACOSX/._a.txt"), entry("d/.DS_Store")),
		"a.txt=192.0.2.1;=TLP:AMBER;":           zipped(t, "Shared as TLP:AMBER by a.example", entry("a.txt")),
	} {
		parts, err := Unpack(data)
		got := ""
		for _, part := range parts {
			got += fmt.Sprintf("%s=%s;", part.Name, part.Data)
		}
		if got != want || err != nil || !Recognise(data) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if Recognise([]byte("PKI.example")) {
		t.Error("text is taken for an archive")
	}
}

func TestRefusals(t *testing.T) {
	changed := func(change func(*zip.FileHeader)) zip.FileHeader {
		header := entry("a.txt")
		change(&header)
		return header
	}
	half := changed(func(h *zip.FileHeader) { h.UncompressedSize64 = record.MaxSize/2 + 1 })
	for name, test := range map[string]struct {
		data []byte
		want string
	}{
		"a large gzip":       {gzipped(t, "", strings.Repeat("\n", record.MaxSize+1)), "limit of 64 MiB"},
		"large together":     {zipped(t, "", half, half), "limit of 64 MiB"},
		"many entries":       {zipped(t, "", make([]zip.FileHeader, MaxEntries+1)...), "limit of 10000 entries"},
		"longer than stated": {zipped(t, "", changed(func(h *zip.FileHeader) { h.UncompressedSize64 = 1 })), `"a.txt": it is damaged`},
		"a wrong checksum":   {zipped(t, "", changed(func(h *zip.FileHeader) { h.CRC32++ })), "damaged"},
		"a password":         {zipped(t, "", changed(func(h *zip.FileHeader) { h.Flags = 1 })), "encrypted"},
		"Deflate64":          {zipped(t, "", changed(func(h *zip.FileHeader) { h.Method = 9 })), "another method"},
		"a short zip":        {zipped(t, "", entry("a.txt"))[:50], "cut short"},
		"a short gzip":       {gzipped(t, "", content)[:22], "cut short"},
		"an empty zip":       {zipped(t, ""), "no file"},
		"a Word document":    {zipped(t, "", entry("[Content_Types].xml")), "office document"},
	} {
		if _, err := Unpack(test.data); err == nil || !strings.Contains(err.Error(), test.want) || !Recognise(test.data) {
			t.Errorf("%s gives %v, want %q", name, err, test.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(gzipped(f, "a.txt", content))
	f.Add(zipped(f, "", entry("a.txt"), entry("d/")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if parts, err := Unpack(data); (err == nil) == (len(parts) == 0) {
			t.Errorf("got %d parts and %v", len(parts), err)
		}
	})
}
