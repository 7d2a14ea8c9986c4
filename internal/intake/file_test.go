package intake

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"terraform-provider-threatintel/internal/intake/record"
)

// asSaved returns text in each encoding and with each line end that editors write.
func asSaved(t *testing.T, text string) (files [][]byte) {
	t.Helper()
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			data, err := enc.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", lineEnd)))
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, data)
		}
	}
	return files
}

func TestEveryFormatHoweverSaved(t *testing.T) {
	for text, version := range map[string]string{
		"192.0.2.1\n":                      "",
		"value\tnote\n\n192.0.2.1\tcafé\n": "",
		"\n<STIX_Package version=\"1.2\">\n<Address_Value>192.0.2.1</Address_Value></STIX_Package>": "1.2",
		"[\n{\"type\": \"ipv4-addr\", \"id\": \"ipv4-addr--1\", \"value\": \"192.0.2.1\"}]":         "2.1",
	} {
		digest := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		for _, data := range asSaved(t, text) {
			if got, err := read(string(data)); err != nil || values(got) != "192.0.2.1" || got.Version != version {
				t.Errorf("%q gives %v, %v", data, got, err)
			}
			if got := TextSHA256(data); got != digest {
				t.Errorf("%q has the digest %s, want %s", data, got, digest)
			}
		}
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	small, large := filepath.Join(dir, "small.txt"), filepath.Join(dir, "large.txt")
	err := errors.Join(os.WriteFile(small, []byte("a\r\n"), 0o600), os.WriteFile(large, nil, 0o600), os.Truncate(large, record.MaxSize+1))
	if err != nil {
		t.Fatal(err)
	}
	if data, err := Load(small); err != nil || string(data) != "a\r\n" {
		t.Errorf("got %q, %v", data, err)
	}
	for path, want := range map[string]string{
		large: "limit of 64 MiB", dir: "is a folder", filepath.Join(dir, "absent"): "does not exist", os.DevNull: "not a regular file",
	} {
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gives %v, want %q", path, err, want)
		}
	}
}

func TestInputPastTheLimitIsRefused(t *testing.T) {
	if _, err := read(strings.Repeat("\n", record.MaxSize+1)); !errors.Is(err, record.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
