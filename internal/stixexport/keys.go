package stixexport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// object is an indicator or a vulnerability.
type object struct {
	Type        string      `json:"type"`
	SpecVersion string      `json:"spec_version"`
	ID          string      `json:"id"`
	Created     string      `json:"created"`
	Modified    string      `json:"modified"`
	Name        string      `json:"name"`
	Pattern     string      `json:"pattern,omitempty"`
	PatternType string      `json:"pattern_type,omitempty"`
	ValidFrom   string      `json:"valid_from,omitempty"`
	References  []reference `json:"external_references,omitempty"`
	Markings    []string    `json:"object_marking_refs,omitempty"`
}

type reference struct {
	Source string `json:"source_name"`
	ID     string `json:"external_id"`
}

// Of writes keys as STIX 2.1: a vulnerability for each CVE, and an indicator for each other key.
// An object's id depends on its key alone, so a receiver knows it again in a later bundle.
func Of(keys []indicator.Key, created time.Time, level tlp.Level) (string, error) {
	var (
		objects  []json.RawMessage
		markings []string
	)
	if level != tlp.Unmarked {
		objects, markings = append(objects, definitionOf(level)), []string{markingIDs[level]}
	}
	timestamp := created.UTC().Format("2006-01-02T15:04:05.000Z")
	for _, key := range indicator.Merge(keys) {
		o := object{SpecVersion: "2.1", Created: timestamp, Modified: timestamp, Name: key.Value, Markings: markings}
		if key.Type == indicator.Vulnerability {
			o.Type, o.References = "vulnerability", []reference{{"cve", key.Value}}
		} else {
			o.Type, o.Pattern, o.PatternType, o.ValidFrom = "indicator", patternOf(key), "stix", timestamp
		}
		o.ID = stableID(o.Type, []byte(key.Value))

		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false) // The & of a URL stays readable.
		if err := encoder.Encode(o); err != nil {
			return "", err
		}
		objects = append(objects, text.Bytes())
	}
	return Join(objects, "")
}

var (
	hashProperties = map[string]string{"MD5": "file:hashes.MD5", "SHA1": "file:hashes.'SHA-1'", "SHA256": "file:hashes.'SHA-256'"}
	patternEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
)

func patternOf(key indicator.Key) string {
	property, value := "domain-name:value", key.Value
	switch {
	case key.Type == indicator.Malware:
		algorithm, digest, _ := strings.Cut(value, ":")
		property, value = hashProperties[algorithm], digest
	case key.Type == indicator.IP && strings.Contains(value, ":"):
		property = "ipv6-addr:value"
	case key.Type == indicator.IP:
		property = "ipv4-addr:value"
	case strings.ContainsAny(value, ":/?#"):
		property = "url:value"
	}
	return fmt.Sprintf("[%s = '%s']", property, patternEscapes.Replace(value))
}
