package misp

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/typed"
)

// Attribute is one value and what MISP says about it, whether it comes from JSON, from CSV or inside STIX.
type Attribute struct {
	Type, Category, Value, Comment string
	// Object is the name of the object that holds the attribute, and Relation the attribute's part in it.
	Object, Relation string
	Tags             []string
	// ToIDS and Deleted are as written, such as "1" or "false". They are empty if absent.
	ToIDS, Deleted string //nolint:revive // IDS is an intrusion detection system.
}

var (
	referenceCategories = []string{"external analysis", "internal reference", "antivirus detection", "support tool"}
	referenceRelations  = []string{"link", "permalink", "reference", "references", "ref"}

	benignTag = regexp.MustCompile(`(?i)(^|[:=])\s*"?(benign|legitimate|false.?positive|(allow|white).?list(ed)?|allowed|known.?good)"?$|` +
		`^false-positive:confirmed="?true`)
	// A legitimate file or site that was tampered with is an indicator after all.
	benignComment = regexp.MustCompile(`(?i)^\W*(benign|legit(imate)?|false.positive)\b`)
	tampered      = regexp.MustCompile(`(?i)compromis|trojan|malicious|malware|infect|hijack|backdoor|hacked|payload|c2|c&c|phish|looking`)
)

// IsTrue reads a flag such as to_ids, in the spellings of MISP's exports.
func IsTrue(flag string) bool {
	flag = strings.TrimSpace(flag)
	return flag == "1" || strings.EqualFold(flag, "true") || strings.EqualFold(flag, "yes")
}

// IsBenignTag reports whether a tag or label clears what it is on.
func IsBenignTag(tag string) bool { return benignTag.MatchString(strings.TrimSpace(tag)) }

// IsReference reports whether the attribute is a link to something about the threat, such as a report or a sandbox run.
// to_ids does not decide that, since MISP sets it on every new url.
func (a Attribute) IsReference() bool {
	kind := fold(a.Type)
	return kind == "link" || (kind == "url" || kind == "uri") &&
		(slices.Contains(referenceCategories, fold(a.Category)) || slices.Contains(referenceRelations, fold(a.Relation)))
}

// Context is what the attribute says about all its values.
func (a Attribute) Context() finding.Context {
	var context finding.Context
	if strings.TrimSpace(a.ToIDS) != "" && !IsTrue(a.ToIDS) {
		context |= finding.NotForDetection
	}
	if IsTrue(a.Deleted) {
		context |= finding.Withdrawn
	}
	clearedByComment := a.Comment != "" && benignComment.MatchString(a.Comment) && !tampered.MatchString(a.Comment)
	if clearedByComment || slices.ContainsFunc(a.Tags, IsBenignTag) {
		context |= finding.Benign
	}
	if fold(a.Object) == "victim" || fold(a.Category) == "targeting data" {
		context |= finding.Doubtful
	}
	return context
}

// AppendValues adds the attribute's values: two for a type such as domain|ip, and none for a remark.
func (a Attribute) AppendValues(values []finding.Value, line int) []finding.Value {
	kind, context := fold(a.Type), a.Context()
	switch {
	case slices.Contains(remarkTypes, kind):
		return values
	case slices.Contains(textTypes, kind):
		return a.appendText(values, line, context)
	case a.IsReference():
		context |= finding.Reference
	}
	if kind == "malware-sample" {
		kind = "filename|md5"
	}
	first, second, composite := strings.Cut(kind, "|")
	if !composite {
		return a.reader(kind).Append(values, a.Value, line, context)
	}

	left, right := a.Value, ""
	if bar := strings.LastIndexByte(a.Value, '|'); bar >= 0 {
		left, right = a.Value[:bar], a.Value[bar+1:]
	}
	switch {
	case first == "filename" && strings.TrimSpace(right) != "": // The name only describes the hash.
		return a.reader(second).Append(values, right, line, context)
	case second == "port":
		return a.reader(first).Append(values, left, line, context)
	case second == "ip":
		return typed.Address.Append(a.reader(first).Append(values, left, line, context), right, line, context)
	}
	return typed.Other.Append(values, a.Value, line, context)
}

func (a Attribute) reader(kind string) typed.Reader {
	if _, isHash := indicator.HashAlgorithm(kind); isHash {
		return typed.Hash(kind, !strings.HasSuffix(fold(a.Object), "-section"))
	}
	if read, known := keyTypes[kind]; known {
		return read
	}
	return typed.Other
}

// appendText reports each line of free text that is a value and nothing else. Its type says that it may be none.
func (a Attribute) appendText(values []finding.Value, line int, context finding.Context) []finding.Value {
	if fold(a.Category) == "antivirus detection" { // Names such as Trojan.Agent are shaped like domains.
		return values
	}
	for text := range strings.Lines(a.Value) {
		key, err := indicator.InferKey(strings.Clone(text))
		if err != nil {
			continue
		}
		value := finding.Of(key, line)
		if value.Context = context; key.Type != indicator.Vulnerability { // Nothing else looks like a CVE id.
			value.Context |= finding.Doubtful
		}
		values = append(values, value)
	}
	return values
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
