package misp

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/record"
)

// Attribute is one value and the kind that MISP gives it, whether it comes from JSON, from CSV or inside STIX.
type Attribute struct {
	Type, Category, Value string
	// Object is the name of the object that holds the attribute, and Relation the attribute's part in it.
	Object, Relation string
}

var (
	referenceCategories = []string{"external analysis", "internal reference", "antivirus detection", "support tool"}
	referenceRelations  = []string{"link", "permalink", "reference", "references", "ref"}
)

// Facts are what the attribute's kind says about all its values.
// to_ids does not tell a link to a report from a threat's, since MISP sets it on every new url.
func (a Attribute) Facts() record.Facts {
	kind := fold(a.Type)
	isCited := kind == "link" || (kind == "url" || kind == "uri") &&
		(slices.Contains(referenceCategories, fold(a.Category)) || slices.Contains(referenceRelations, fold(a.Relation)))
	return record.Cited.If(isCited) | record.OfVictim.If(fold(a.Object) == "victim" || fold(a.Category) == "targeting data")
}

// Values returns two values for a type such as domain|ip, and none for a remark.
func (a Attribute) Values() (values []record.Value) {
	add := func(read field.Reader, text string) {
		if value, ok := read.Read(text); ok {
			values = append(values, value.With(a.Facts()))
		}
	}
	kind := fold(a.Type)
	if kind == "malware-sample" {
		kind = "filename|md5"
	}
	first, second, composite := strings.Cut(kind, "|")
	left, right := a.Value, ""
	if bar := strings.LastIndexByte(a.Value, '|'); bar >= 0 {
		left, right = a.Value[:bar], a.Value[bar+1:]
	}
	switch {
	case slices.Contains(remarkTypes, kind):
	case slices.Contains(textTypes, kind):
		return a.valuesInText()
	case !composite:
		add(a.reader(kind), a.Value)
	case first == "filename" && strings.TrimSpace(right) != "": // The name only describes the hash.
		add(a.reader(second), right)
	case second == "port":
		add(a.reader(first), left)
	case second == "ip":
		add(a.reader(first), left)
		add(field.Address, right)
	default:
		add(field.Other, a.Value)
	}
	return values
}

func (a Attribute) reader(kind string) field.Reader {
	if _, isHash := indicator.HashAlgorithm(kind); isHash {
		return field.Hash(kind, !strings.HasSuffix(fold(a.Object), "-section"))
	}
	if read, known := keyTypes[kind]; known {
		return read
	}
	return field.Other
}

// valuesInText returns each line of free text that is a value and nothing else. Its type says that it may be none.
func (a Attribute) valuesInText() (values []record.Value) {
	if fold(a.Category) == "antivirus detection" { // Names such as Trojan.Agent are shaped like domains.
		return nil
	}
	for text := range strings.Lines(a.Value) {
		if len(values) > field.MaxValues {
			break
		}
		if key, err := indicator.InferKey(strings.Clone(text)); err == nil { // Nothing else looks like a CVE id.
			values = append(values, record.Value{Key: key, Facts: a.Facts() | record.InTable | record.Aside.If(key.Type != indicator.Vulnerability)})
		}
	}
	return values
}

// Confidence returns the rating in the first tag that gives one, such as misp:confidence-level="fairly-confident".
func Confidence(tags []string) (confidence uint8, rated bool) {
	for _, tag := range tags {
		if name, level, _ := strings.Cut(tag, "="); strings.Contains(name, ":confidence") {
			if confidence, rated = field.Confidence(strings.Trim(level, `"`)); rated {
				break
			}
		}
	}
	return confidence, rated
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
