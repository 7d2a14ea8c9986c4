package proxyconfig

import "slices"

// Kind says what a Value holds.
type Kind int

// The kinds of Value. Unknown is a value that Terraform learns only at apply.
const (
	Null Kind = iota
	Unknown
	Text
	Bool
	List
	Object
)

// Value is a configuration or any part of one. Arguments gives its shape.
// It is a tree, not a struct, because any part may be unset or unknown.
type Value struct {
	Kind   Kind
	Text   string
	Bool   bool
	Items  []Value
	Fields map[string]Value
}

// TextValue returns a known string.
func TextValue(s string) Value { return Value{Kind: Text, Text: s} }

// BoolValue returns a known boolean.
func BoolValue(b bool) Value { return Value{Kind: Bool, Bool: b} }

// ListValue returns a list of known length.
func ListValue(items ...Value) Value { return Value{Kind: List, Items: items} }

// ObjectValue returns an object. A field that is absent is null.
func ObjectValue(fields map[string]Value) Value { return Value{Kind: Object, Fields: fields} }

// Get returns a field. Every field of an unknown object is unknown.
func (v Value) Get(name string) Value {
	if v.Kind == Unknown {
		return v
	}
	return v.Fields[name]
}

// isSet reports whether v is surely not null, which an unknown value may turn out to be.
func (v Value) isSet() bool { return v.Kind != Null && v.Kind != Unknown }

// isEmpty reports whether v is surely null or a list of nothing.
func (v Value) isEmpty() bool { return v.Kind == Null || v.Kind == List && len(v.Items) == 0 }

func (v Value) hasUnknown() bool {
	for _, field := range v.Fields {
		if field.hasUnknown() {
			return true
		}
	}
	return v.Kind == Unknown || slices.ContainsFunc(v.Items, Value.hasUnknown)
}
