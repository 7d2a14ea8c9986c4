package stixexport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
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
// An object's id is made from all that it says. A receiver keeps the first object that it gets under an id and a time,
// so one with another marking or another time must have another id.
func Of(keys []indicator.Key, created time.Time, level tlp.Level) (string, error) {
	var (
		objects  []json.RawMessage
		markings []string
	)
	if level != tlp.Unmarked {
		id, definition := Marking(level)
		objects, markings = append(objects, definition), []string{id}
	}
	timestamp := created.UTC().Format("2006-01-02T15:04:05.000Z")
	for _, key := range indicator.Merge(keys) {
		o := object{SpecVersion: "2.1", Created: timestamp, Modified: timestamp, Name: key.Value, Markings: markings}
		if key.Type == indicator.Vulnerability {
			o.Type, o.References = "vulnerability", []reference{{"cve", key.Value}}
		} else {
			o.Type, o.Pattern, o.PatternType, o.ValidFrom = "indicator", Pattern(key), "stix", timestamp
		}
		o.ID = stableID(o.Type, fmt.Appendf(nil, "%s %s %s", timestamp, markingIDs[level], key.Value))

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
	hasScheme      = regexp.MustCompile(`^[^/?#]+://`)
	patternEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
)

// Pattern is the STIX pattern that matches a key, which must not be a CVE.
func Pattern(key indicator.Key) string {
	value := patternEscapes.Replace(key.Value)
	switch kind := key.Kind(); {
	case key.Type == indicator.Malware:
		algorithm, digest, _ := strings.Cut(value, ":")
		return fmt.Sprintf("[%s = '%s']", hashProperties[algorithm], digest)
	case key.Type == indicator.IP:
		return fmt.Sprintf("[%s-addr:value = '%s']", kind, value)
	case kind == "domain":
		return fmt.Sprintf("[domain-name:value = '%s']", value)
	case hasScheme.MatchString(value):
		return fmt.Sprintf("[url:value = '%s']", value)
	}
	// STIX wants a whole URL, and the key does not say which scheme was seen.
	return fmt.Sprintf("[url:value = 'http://%[1]s' OR url:value = 'https://%[1]s']", value)
}
