package proxyconfig

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// checker compares values with the table of keys. It says nothing that an unknown value could make untrue.
type checker struct {
	reporter
	now time.Time
	// version is the version that the checks follow, or empty. versionPending says that the apply may yet bring one.
	version        string
	versionPending bool
	// compared counts the work spent on looking for attribute rules that earlier ones hide.
	compared int
	// awaited are the arguments that import left behind and that are still unset.
	awaited []Path
}

// Leading zeros are refused, since YAML readers disagree on whether they mean octal.
var wholeNumber = regexp.MustCompile(`^(?:0|-?[1-9]\d*)$`)

func (c *checker) object(f Field, object setting) {
	for _, child := range f.Fields {
		value := object.Get(child.Name)
		switch {
		case value.Kind == Null && (child.presence != optional || value.line > 0):
			c.absent(child, object.get(child.Name))
		case value.isSet():
			c.field(child, object.get(child.Name))
			// An argument and its _ref alternative may both be set to the same text: a generated configuration invites that.
			if twin := object.Get(child.insteadOf); child.insteadOf != "" && twin.isSet() && twin.Text != value.Text {
				c.refuse(object.path.key(child.Name), "conflicts with "+child.insteadOf,
					"Both give the same key of the document. Keep one.")
			}
		}
	}
	if len(object.path) > 0 {
		for _, name := range unknownKeys(f, object.Value) {
			c.unknownKey(f, object, name)
		}
	}
	if f.checkWhole != nil {
		f.checkWhole(c, object)
	}
}

// unknownKeys returns, sorted, the keys of object that the table does not have.
func unknownKeys(f Field, object Value) []string {
	var names []string
	for name := range maps.Keys(object.Fields) {
		if _, known := f.child(name); !known {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (c *checker) absent(f Field, s setting) {
	switch {
	case f.presence == required && f.doc != "":
		c.refuse(s.path, "is required", f.doc)
	case f.presence == required:
		c.refuse(s.path, "is required", "Give it "+f.wanted()+". If it is there, check its spelling and indentation.")
	case f.presence == expected:
		c.warn(missingKey, s.path, "is missing", "The proxy's documentation asks for it here. Give it "+f.wanted()+".")
	default:
		c.warn(emptyValue, s.path, "has no value", "Give it "+f.wanted()+" or remove the key. If a value follows, check its indentation.")
	}
}

func (c *checker) field(f Field, s setting) {
	if !s.isSet() {
		return
	}
	shape := f.shapeFor(s.Value)
	if !shape.fits(s.Value) {
		c.wrongType(f, s)
		return
	}
	// An empty list at the top of proxy_identity is not rendered, so any version takes it.
	if len(s.path) > 1 || !s.isEmpty() {
		c.inVersion(shape, s.path, f.otherShape != nil)
	}
	switch {
	case shape.isList():
		c.list(shape, s)
	case shape.Type == ObjectType:
		c.object(shape, s)
	case shape.Type == NumberType:
		c.number(shape, s)
	case shape.Type == TextType:
		c.text(shape, s.path, s.Text)
	}
}

// fits reports whether a known value has the field's type. A reference may stand for any single value.
func (f Field) fits(value Value) bool {
	switch f.Type {
	case BoolType:
		return value.isBoolean() || isReference(value.Text)
	case NumberType:
		return wholeNumber.MatchString(value.Text) || isReference(value.Text)
	case ObjectType:
		return value.Kind == Object
	case TextListType, ObjectListType:
		return value.Kind == List || f.element().fits(value)
	default:
		return value.isScalar()
	}
}

// wanted describes the values that the field takes.
func (f Field) wanted() string {
	switch {
	case f.choices != nil:
		return `one of "` + strings.Join(f.choices, `", "`) + `"`
	case f.Type == NumberType && f.max == unlimited:
		return fmt.Sprintf("a whole number of at least %d", f.min)
	case f.Type == NumberType:
		return fmt.Sprintf("a whole number from %d to %d", f.min, f.max)
	default:
		return map[Type]string{
			TextType: "one string", BoolType: "true or false", TextListType: "a list of strings",
			ObjectType: "a mapping of keys", ObjectListType: "a list of mappings",
		}[f.Type]
	}
}

func (c *checker) wrongType(f Field, s setting) {
	advice := "It takes " + f.wanted() + "."
	switch {
	case f.Fields != nil:
		advice += " Its keys are " + strings.Join(f.childNames(), ", ") + "."
	case s.isScalar():
		advice += " A reference may stand for it: " + referenceForms + "."
	case s.line > 0:
		advice += " Check the indentation below it, and put text that starts with { or [, or holds a colon, in quotes."
	}
	c.refuse(s.path, "has the wrong type", advice)
}

func (c *checker) list(f Field, list setting) {
	switch {
	case list.Kind == Object:
		c.warn(oddValue, list.path, "is one mapping where the proxy's schema has a list",
			"Make it a list: in YAML, put a dash before its first key.")
	case list.isEmpty() && f.presence == required:
		c.refuse(list.path, "is empty", "Give it at least one entry.")
	}
	items, element := list.items(), f.element()
	for _, item := range items {
		if item.Kind == Null {
			c.refuse(item.path, "is null", "Remove it from the list.")
		}
		c.field(element, item)
	}
	if f.uniqueNames {
		c.unique(collect(items, "name"), "They are chosen by name, so give each its own.")
	}
	if f.Type == TextListType && f.checkWhole != nil {
		f.checkWhole(c, list)
	}
}

func (c *checker) number(f Field, s setting) {
	if n, err := strconv.ParseInt(s.Text, 10, 64); !isReference(s.Text) && (err != nil || n < f.min || n > f.max) {
		c.refuse(s.path, "is out of range", "It takes "+f.wanted()+".")
	}
}

func (c *checker) text(f Field, path Path, text string) {
	switch {
	case text == "" && (f.presence == required || f.choices != nil || f.checkText != nil):
		c.refuse(path, "is empty", "Give it a value or, where it is optional, leave it out.")
	case f.choices != nil:
		c.choice(f, path, text)
	case f.checkText != nil:
		f.checkText(c, path, text)
	}
}

// choice takes any letter case in an argument, which is rendered in lower case, and a reference in a document.
func (c *checker) choice(f Field, path Path, text string) {
	if path.inDocument() && isReference(text) {
		return
	}
	if !path.inDocument() {
		text = canonical(f.choices, text)
	}
	if !slices.Contains(f.choices, text) {
		c.refuse(path, "is not an allowed value", "Use "+f.wanted()+".")
	}
}
