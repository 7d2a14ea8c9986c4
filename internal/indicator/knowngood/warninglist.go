package knowngood

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// warningList is a MISP warning list. Its type says how its entries match.
type warningList struct {
	Type       string            `json:"type"`
	Entries    []json.RawMessage `json:"list"`
	Attributes []string          `json:"matching_attributes"`
}

// addWarningList skips odd entries, since the list is someone else's to mend. Only a list with no usable entry is an error.
func (b *Builder) addWarningList(name, text string) (Contents, error) {
	var list warningList
	err := json.Unmarshal([]byte(text), &list)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Contents{}, fmt.Errorf("line %d: the JSON is broken: %w", lineAt(text, int(syntax.Offset)), err)
	}
	if err != nil || list.Entries == nil {
		return Contents{}, errors.New(`it is JSON, but not a MISP warning list, which has a "type" and an array of strings named "list"`)
	}

	patterns := patternList{source: name, types: keyTypes(list.Attributes)}
	add, known := map[string]func(written *entry) error{
		"string":    b.addExact,
		"cidr":      b.addBlock,
		"hostname":  func(written *entry) error { return b.addHostname(written, &patterns) },
		"substring": func(written *entry) error { return b.addSubstring(written, &patterns) },
		"regex":     func(written *entry) error { return patterns.addExpression(written.text) },
	}[cmp.Or(strings.ToLower(strings.TrimSpace(list.Type)), "string")]
	if !known {
		return Contents{}, fmt.Errorf("its type %s is not string, substring, hostname, cidr or regex", indicator.Quote(list.Type))
	}

	var contents Contents
	for _, raw := range list.Entries {
		var value string
		err := json.Unmarshal(raw, &value)
		if err != nil {
			err = errors.New("an entry must be a string")
		} else if value = indicator.Trim(value); value != "" {
			err = add(&entry{text: value, source: name})
		}
		if err == nil {
			contents.Entries++
		} else if contents.Skipped++; contents.Skipped <= maxErrors {
			line := lineAt(text, strings.Index(text, string(raw)))
			contents.SkipReasons = append(contents.SkipReasons, fmt.Errorf("line %d: %w", line, err))
		}
	}
	if contents.Entries == 0 {
		return contents, errors.Join(contents.SkipReasons...)
	}
	if patterns.finish() {
		b.patterns = append(b.patterns, patterns)
	}
	return contents, nil
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// addExact takes an entry of the type string. A name covers no subdomains unless it starts with a dot, since such lists hold
// top-level domains and hosting sites. They also hold what no key can be, such as a SHA-512 or an e-mail address, which is no error.
func (b *Builder) addExact(written *entry) error {
	parsed, err := ParseEntry(written.text)
	_, isSuffix := cutWildcard(written.text)
	switch {
	case err != nil:
		if key, err := indicator.InferKey(written.text); err == nil {
			b.exact[key.Value] = written
		}
	case parsed.domain != "" && !isSuffix:
		b.names[parsed.domain] = written
	default:
		b.Add(parsed, written.source)
	}
	return nil
}

func (b *Builder) addBlock(written *entry) error {
	block, err := indicator.ParseBlock(written.text)
	if err == nil {
		b.blocks[block] = written
	}
	return err
}

// addHostname also takes what published lists hold beside names: top-level domains, addresses, URLs and inner wildcards.
func (b *Builder) addHostname(written *entry, patterns *patternList) error {
	parsed, err := ParseEntry(written.text)
	if err == nil {
		b.Add(parsed, written.source)
	} else if name, ok := parseName(written.text); ok {
		b.domains[name] = written
	} else if key, notURL := indicator.ParseKey(indicator.URL, written.text); notURL == nil {
		b.exact[key.Value] = written
	} else if !patterns.addWildcardName(written.text) {
		return err
	}
	return nil
}

// addSubstring also keeps an address or a name as such, so that a blocklist can leave it out of a wider block or domain.
func (b *Builder) addSubstring(written *entry, patterns *patternList) error {
	patterns.substrings = append(patterns.substrings, written.text)
	parsed, _ := ParseEntry(written.text)
	switch {
	case parsed.block.IsValid() && patterns.appliesTo(indicator.IP):
		b.blocks[parsed.block] = written
	case parsed.domain != "" && patterns.appliesTo(indicator.URL) && !strings.HasPrefix(written.text, "."):
		b.names[parsed.domain] = written
	}
	return nil
}

// keyTypes gives the types of key that MISP attributes such as "domain|ip" stand for. A list that names none applies to all.
func keyTypes(attributes []string) []indicator.Type {
	var types []indicator.Type
	for name := range strings.SplitSeq(strings.ToLower(strings.Join(attributes, "|")), "|") {
		switch name {
		case "", "all":
			return indicator.Types
		case "ip", "ip-src", "ip-dst":
			types = append(types, indicator.IP)
		case "domain", "hostname", "url", "uri", "link":
			types = append(types, indicator.URL)
		case "md5", "sha1", "sha256":
			types = append(types, indicator.Malware)
		case "vulnerability":
			types = append(types, indicator.Vulnerability)
		}
	}
	return types
}
