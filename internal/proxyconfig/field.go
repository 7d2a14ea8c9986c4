package proxyconfig

import (
	"math"
	"slices"
)

// Type is the shape of a Field's value.
type Type int

// The shapes that values have. In a document, one value may stand for a list of one.
const (
	TextType Type = iota
	BoolType
	NumberType
	TextListType
	ObjectType
	ObjectListType
)

// secrecy says how much of a value a plan may show.
type secrecy int

const (
	public          secrecy = iota
	address                 // a URL or a host, which may hold credentials
	queryPart               // name=value, whose value is masked
	password                // masked, unless it is unmistakably a reference
	literalPassword         // always masked, since a reference belongs in another argument
	literalText             // a password, unless its sibling "source" says that it only names something to copy
	keyMaterial             // masked, unless it is a reference
	signer                  // a public certificate, into which a private key may stray: shown as a digest
	script                  // shown as a digest, unless it is a reference
	freeForm                // shown as a digest, unless it is unmistakably a reference
	tuning                  // free-form, but a boolean or a number is shown
	rateLimit               // a script whose plain settings are shown
)

// presence says whether a key may be left out.
type presence int

const (
	optional presence = iota
	// The vendor's working samples omit some keys that its schema demands, so only plain sense makes a key required.
	expected // a warning if absent
	required // an error if absent
)

// Field holds the facts about one key of the proxy's document, or one argument of proxy_identity.
// Checking, masking, references, rendering and import all read these facts.
type Field struct {
	Name string
	Type Type
	// Fields are those of the object, or of each object of the list, in the order they are rendered.
	Fields []Field

	presence presence
	secrecy  secrecy
	choices  []string
	min, max int64
	// since and until are the first and last versions that have the key, where they differ from its parent's.
	since, until string
	// otherShape is a second form of the key, usually that of older versions.
	otherShape *Field
	// uniqueNames says that each object of the list must have its own name.
	uniqueNames bool
	// checkText is given the text, or each text of a list, when it is known and not empty.
	checkText func(*checker, Path, string)
	// checkWhole is given the list of texts or the object, or each object of a list of objects.
	checkWhole func(*checker, setting)

	argument
}

const unlimited = math.MaxInt64

func str(name string) Field     { return Field{Name: name} }
func strList(name string) Field { return Field{Name: name, Type: TextListType} }
func boolean(name string) Field { return Field{Name: name, Type: BoolType} }

func between(name string, low, high int64) Field {
	return Field{Name: name, Type: NumberType, min: low, max: high}
}

func atLeast(name string, low int64) Field { return between(name, low, unlimited) }

func oneOf(name string, choices ...string) Field { return Field{Name: name, choices: choices} }

func listOf(name string, choices ...string) Field {
	return Field{Name: name, Type: TextListType, choices: choices}
}

func section(name string, fields ...Field) Field {
	return Field{Name: name, Type: ObjectType, Fields: fields}
}

func sectionList(name string, fields ...Field) Field {
	return Field{Name: name, Type: ObjectListType, Fields: fields}
}

func (f Field) required() Field              { f.presence = required; return f }
func (f Field) expected() Field              { f.presence = expected; return f }
func (f Field) holds(kind secrecy) Field     { f.secrecy = kind; return f }
func (f Field) from(version string) Field    { f.since = version; return f }
func (f Field) through(version string) Field { f.until = version; return f }
func (f Field) or(other Field) Field         { f.otherShape = &other; return f }
func (f Field) withUniqueNames() Field       { f.uniqueNames = true; return f }

func (f Field) check(check func(*checker, Path, string)) Field { f.checkText = check; return f }
func (f Field) checkAll(check func(*checker, setting)) Field   { f.checkWhole = check; return f }

func (f Field) isList() bool { return f.Type == TextListType || f.Type == ObjectListType }

// child returns the field of that name within f.
func (f Field) child(name string) (Field, bool) {
	for i := range f.Fields {
		if f.Fields[i].Name == name {
			return f.Fields[i], true
		}
	}
	return Field{}, false
}

// shapeFor returns the form of the key in which value is written.
func (f Field) shapeFor(value Value) Field {
	other := f.otherShape
	if other != nil && other.isList() == (value.Kind == List) && (other.Type == ObjectType) == (value.Kind == Object) {
		return *other
	}
	return f
}

// element returns the facts about one item of a list.
func (f Field) element() Field {
	switch f.Type {
	case ObjectListType:
		f.Type = ObjectType
	case TextListType:
		f.Type, f.checkWhole = TextType, nil
	default:
	}
	f.since, f.until, f.otherShape = "", "", nil
	return f
}

// with returns f with more fields.
func (f Field) with(fields ...Field) Field {
	f.Fields = slices.Concat(f.Fields, fields)
	return f
}
