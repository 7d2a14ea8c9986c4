package stix

import (
	"cmp"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/record"
)

// object holds the properties of a STIX 2 object that matter, since they come in any order.
type object struct {
	kind, id, specVersion, modified, validUntil string
	patternType, definitionType, source, target string
	comment, confidence, score                  string
	// key names the object inside STIX 2.0's observed data.
	key string
	// sender and receiver are the ids of the two ends of some traffic.
	sender, receiver string
	revoked, dated   bool
	// detail is the path of a directory, the key in a registry or the like.
	name, value, pattern, detail jsonwalk.Field
	digests                      []digest
	// labels also holds indicator_types.
	labels []string
	// references are the ids that the object refers to, and links the URLs in its external_references.
	references, links []string
	// definition holds the strings of a marking's definition.
	definition []string

	// attribute is what the labels and custom properties of MISP's export say.
	attribute  attribute
	attributes []attribute

	// members is the scope of what "objects" holds.
	members *scope
	// stixMembers counts the STIX objects there, and strayLine is where it holds something that is no object.
	stixMembers, strayLine int
}

type attribute struct {
	misp.Attribute
	comment      string
	forDetection bool
	line         int
}

type digest struct {
	algorithm string
	jsonwalk.Field
}

func (o *object) isSTIX() bool {
	rest, named := strings.CutPrefix(o.id, o.kind)
	return o.kind == "bundle" || o.kind != "" && (named && strings.HasPrefix(rest, "--") || o.specVersion != "")
}

// set takes a leaf at any depth in one of the object's members.
func (o *object) set(member, owner, name string, leaf jsonwalk.Field) {
	switch {
	case member == "hashes" && owner == member:
		if len(o.digests) <= field.MaxValues {
			o.digests = append(o.digests, digest{name, leaf})
		}
	case member == "extensions" && name == "score": // OpenCTI's
		o.score = leaf.Text
	case member == "extensions", strings.HasSuffix(member, "definition"):
		o.definition = append(o.definition, leaf.Text)
	case owner == "":
		o.setProperty(name, leaf)
	}
}

func (o *object) setProperty(name string, leaf jsonwalk.Field) {
	switch name {
	case "type":
		o.kind = strings.ToLower(strings.TrimSpace(leaf.Text))
	case "id":
		o.id = leaf.Text
	case "spec_version":
		o.specVersion = leaf.Text
	case "created":
		o.dated = true
	case "modified":
		o.modified = leaf.Text
	case "revoked":
		o.revoked = strings.EqualFold(leaf.Text, "true")
	case "valid_until":
		o.validUntil = leaf.Text
	case "pattern_type":
		o.patternType = leaf.Text
	case "definition_type":
		o.definitionType = leaf.Text
	case "name":
		o.name = leaf
	case "value":
		o.value = leaf
	case "pattern":
		o.pattern = leaf
	case "path", "key", "command_line", "account_login", "subject":
		o.detail = leaf
	case "labels", "indicator_types", "x_opencti_labels":
		o.labels = append(o.labels, leaf.Text)
	case "source_ref":
		o.source = leaf.Text
	case "target_ref":
		o.target = leaf.Text
	case "x_misp_value":
		o.attribute.Value, o.attribute.line = leaf.Text, leaf.Line
	case "description", "x_misp_comment", "x_opencti_description":
		o.comment = leaf.Text
	case "confidence":
		o.confidence = leaf.Text
	case "x_opencti_score":
		o.score = leaf.Text
	case "src_ref":
		o.sender = leaf.Text
	case "dst_ref":
		o.receiver = leaf.Text
	case "x_misp_type":
		o.attribute.Type = leaf.Text
	case "x_misp_category":
		o.attribute.Category = leaf.Text
	case "x_misp_name":
		o.attribute.Object = leaf.Text
	case "created_by_ref", "object_marking_refs":
	default:
		if len(o.references) <= maxTies && (strings.HasSuffix(name, "_ref") || strings.HasSuffix(name, "_refs")) {
			o.references = append(o.references, leaf.Text)
		}
	}
}

func (r *jsonReader) addObject(o *object, in *scope) {
	for _, digest := range o.digests {
		r.add(in, digest.Line, digest.Text, field.Hash(digest.algorithm, isFile(o.kind)))
	}
	if o.attribute.Value != "" {
		r.addValues(in, o.attribute.line, o.attribute.Values()...)
	}
	for _, a := range o.attributes {
		a.Object = o.attribute.Object
		own := &scope{parent: in, standing: standing{facts: r.Flag(a.forDetection), remark: field.Words(a.comment)}}
		r.addValues(own, a.line, a.Values()...)
	}

	switch read := readerOfKind(o.kind); {
	case read != nil:
		r.add(in, o.value.Line, o.value.Text, read)
	case o.kind == "indicator" && (o.patternType == "" || strings.HasPrefix(strings.ToLower(o.patternType), "stix")):
		r.addValues(in, o.pattern.Line, joinSchemes(r.parser.values(o.pattern.Text), o.name.Text)...)
	case o.kind == "indicator":
		r.add(in, o.pattern.Line, o.pattern.Text, otherLanguage)
	case o.kind == "vulnerability":
		if field.CVE(o.name.Text).IsKey() {
			r.add(in, o.name.Line, o.name.Text, field.CVE)
		}
	case len(o.digests) == 0: // Beside a hash, a name only describes the file.
		shown := cmp.Or(o.value, o.detail)
		if o.kind == "file" || o.kind == "mutex" {
			shown = o.name
		}
		r.add(in, shown.Line, shown.Text, field.Other)
	}
}

// joinSchemes gives one key for an indicator that is named by a URL with no scheme, and matches it by HTTP and by HTTPS.
// That is how such a key is exported, since STIX wants a whole URL.
func joinSchemes(values []record.Value, name string) []record.Value {
	if len(values) != 2 || values[0].Key.Value != "http://"+name || values[1].Key.Value != "https://"+name {
		return values
	}
	if key, err := indicator.ParseKey(indicator.URL, name); err == nil && key.Kind() == "url" { // A bare name would stand for more.
		values[0].Key = key
		return values[:1]
	}
	return values
}

var otherLanguage = field.Refusing("is a rule in another language than STIX patterns", record.OtherKind)

// readerOfKind returns the reader for the "value" of a type of observable, or nil if that is never a key.
func readerOfKind(kind string) field.Reader {
	switch kind {
	case "ipv4-addr", "ipv6-addr":
		return field.Address
	case "url", "domain-name", "domain", "hostname", "x-opencti-hostname":
		return field.Host
	}
	return nil
}

func isFile(kind string) bool { return kind == "file" || kind == "artifact" }
