package datasources

import (
	"fmt"
	"maps"
	"reflect"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// shape is how a Go type looks in Terraform: its schema, and the way to convert its values.
// Slices are lists and are never null, nor are maps and structs. A field with no tfsdk tag is left out,
// and one tagged ",inline" lends its own fields to its parent.
type shape struct {
	attrType  attr.Type
	wireType  tftypes.Type
	attribute func(doc string) schema.Attribute
	value     func(reflect.Value) tftypes.Value

	// For structs only.
	attributes map[string]schema.Attribute
	fields     []field
}

type field struct {
	name  string
	index []int
	shape shape
}

// shapes is a cache: the framework makes a new data source for every call.
var shapes sync.Map

func shapeOf(t reflect.Type) shape {
	if known, ok := shapes.Load(t); ok {
		return known.(shape) //nolint:forcetypeassert // Nothing else is stored.
	}
	s, isScalar := scalarShape(t)
	if !isScalar {
		switch t.Kind() {
		case reflect.Slice:
			s = listShape(shapeOf(t.Elem()))
		case reflect.Map:
			s = mapShape(shapeOf(t.Elem()))
		case reflect.Struct:
			s = structShape(t)
		default:
			panic(fmt.Sprintf("a result cannot hold %s", t))
		}
	}
	shapes.Store(t, s)
	return s
}

func listShape(element shape) shape {
	wireType := tftypes.List{ElementType: element.wireType}
	return shape{
		attrType: types.ListType{ElemType: element.attrType},
		wireType: wireType,
		attribute: func(doc string) schema.Attribute {
			if element.attributes != nil {
				return schema.ListNestedAttribute{Computed: true, MarkdownDescription: doc, NestedObject: element.nested()}
			}
			return schema.ListAttribute{Computed: true, MarkdownDescription: doc, ElementType: element.attrType}
		},
		value: func(slice reflect.Value) tftypes.Value {
			values := make([]tftypes.Value, slice.Len())
			for i := range values {
				values[i] = element.value(slice.Index(i))
			}
			return tftypes.NewValue(wireType, values)
		},
	}
}

func mapShape(element shape) shape {
	wireType := tftypes.Map{ElementType: element.wireType}
	return shape{
		attrType: types.MapType{ElemType: element.attrType},
		wireType: wireType,
		attribute: func(doc string) schema.Attribute {
			if element.attributes != nil {
				return schema.MapNestedAttribute{Computed: true, MarkdownDescription: doc, NestedObject: element.nested()}
			}
			return schema.MapAttribute{Computed: true, MarkdownDescription: doc, ElementType: element.attrType}
		},
		value: func(entries reflect.Value) tftypes.Value {
			values := make(map[string]tftypes.Value, entries.Len())
			for key, entry := range entries.Seq2() {
				values[key.String()] = element.value(entry)
			}
			return tftypes.NewValue(wireType, values)
		},
	}
}

func structShape(t reflect.Type) shape {
	s := shape{attributes: map[string]schema.Attribute{}}
	for goField := range t.Fields() {
		switch name := goField.Tag.Get("tfsdk"); name {
		case "":
		case ",inline":
			inner := shapeOf(goField.Type)
			maps.Copy(s.attributes, inner.attributes)
			for _, f := range inner.fields {
				s.fields = append(s.fields, field{name: f.name, index: append([]int{goField.Index[0]}, f.index...), shape: f.shape})
			}
		default:
			inner := shapeOf(goField.Type)
			s.attributes[name] = inner.attribute(goField.Tag.Get("doc"))
			s.fields = append(s.fields, field{name: name, index: goField.Index, shape: inner})
		}
	}
	if len(s.fields) != len(s.attributes) {
		panic(fmt.Sprintf("two fields of %s have one name", t))
	}

	wireType := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
	for _, f := range s.fields {
		wireType.AttributeTypes[f.name] = f.shape.wireType
	}
	s.attrType, s.wireType = s.nested().Type(), wireType
	s.attribute = func(doc string) schema.Attribute {
		return schema.SingleNestedAttribute{Computed: true, MarkdownDescription: doc, Attributes: s.attributes}
	}
	s.value = func(record reflect.Value) tftypes.Value { return tftypes.NewValue(wireType, s.fieldValues(record)) }
	return s
}

func (s shape) nested() schema.NestedAttributeObject {
	return schema.NestedAttributeObject{Attributes: s.attributes}
}

func (s shape) fieldValues(record reflect.Value) map[string]tftypes.Value {
	values := make(map[string]tftypes.Value, len(s.fields))
	for _, f := range s.fields {
		values[f.name] = f.shape.value(record.FieldByIndex(f.index))
	}
	return values
}
