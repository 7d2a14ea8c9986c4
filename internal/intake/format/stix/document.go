// Package stix reads the values and TLP markings in STIX 1 (XML, or its mirror in JSON) and STIX 2 (JSON).
// Time and memory grow in step with the input.
package stix

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/base/xmlwalk"
	"terraform-provider-threatintel/internal/intake/record"
)

var (
	bundleType  = regexp.MustCompile(`"type"\s*:\s*"(?i:bundle)"`)
	specVersion = regexp.MustCompile(`"spec_version"\s*:`)
	objectID    = regexp.MustCompile(`"id"\s*:\s*"([a-z0-9-]{1,250}?)--`)
)

// Recognise reports whether decoded text looks like STIX. It takes a broken file too, so that Parse can say what is wrong.
func Recognise(text []byte) bool {
	if !jsonwalk.Starts(text) {
		return xmlwalk.Root(text) == packageElement
	}
	if bundleType.Match(text) || specVersion.Match(text) || isPackageJSON(text) {
		return true
	}
	// An object of 2.0 shows only in that its id starts with its type.
	id := objectID.FindSubmatch(text)
	return id != nil && bytes.Contains(text, fmt.Appendf(nil, `"%s"`, id[1]))
}

// Parse reads a STIX 1 or 2 file. Its errors quote no value, since the file may be marked.
func Parse(data []byte) (*record.Document, error) {
	text := textcode.Decode(data)
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, errors.New("not STIX: it is empty")
	case bytes.Contains(start[:min(len(start), 2)], []byte{0}):
		return nil, errors.New("line 1: it holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark")
	case start[0] == '<':
		return parseXML(data)
	case jsonwalk.Starts(start) && isPackageJSON(start):
		return parsePackageJSON(text)
	case jsonwalk.Starts(start):
		return parseJSON(text)
	}
	return nil, errors.New("not STIX: line 1 starts neither XML (STIX 1) nor JSON (STIX 2)")
}

func wrongRoot(root string) error {
	return fmt.Errorf("not STIX: the root is %s, not a <STIX_Package> element or a STIX 2 bundle", root)
}
