package datasources

import (
	"fmt"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

// declared is an argument of any type, as the adapter sees it.
type declared interface {
	key() string
	attribute(alsoResult bool) schema.Attribute
	validate(value tftypes.Value) diag.Diagnostics
}

// argument joins an attribute to its parser, so that fetch gets a checked value of its own type.
// It is optional unless required is called.
type argument[T any] struct {
	name       string
	isRequired bool
	fallback   T
	build      func(required, optional, computed bool) schema.Attribute
	decode     func(value tftypes.Value, at path.Path) (T, diag.Diagnostics)
}

func (a argument[T]) required() argument[T] {
	a.isRequired = true
	return a
}

// or gives the value to use when the argument is left out.
func (a argument[T]) or(fallback T) argument[T] {
	a.fallback = fallback
	return a
}

// given is false for an argument that the data source does not have.
func (a argument[T]) given(r *read) bool {
	value, has := r.config[a.name]
	return has && !value.IsNull()
}

// of returns the argument's value. The adapter has validated it before check or fetch runs.
func (a argument[T]) of(r *read) T {
	if !a.given(r) {
		return a.fallback
	}
	value, _ := a.decode(r.config[a.name], path.Root(a.name))
	return value
}

// refuse makes an error that points at the argument.
func (a argument[T]) refuse(summary, format string, args ...any) error {
	return &problem{argument: a.name, summary: summary, detail: fmt.Sprintf(format, args...)}
}

func (a argument[T]) key() string { return a.name }

func (a argument[T]) attribute(alsoResult bool) schema.Attribute {
	return a.build(a.isRequired, !a.isRequired, alsoResult && !a.isRequired)
}

func (a argument[T]) validate(value tftypes.Value) diag.Diagnostics {
	if value.IsNull() || !value.IsKnown() {
		return nil
	}
	_, diags := a.decode(value, path.Root(a.name))
	return diags
}

// parsed decodes a value as Raw and hands it to parse.
func parsed[Raw, T any](parse func(Raw) (T, error)) func(tftypes.Value, path.Path) (T, diag.Diagnostics) {
	return func(value tftypes.Value, at path.Path) (T, diag.Diagnostics) {
		var (
			raw    Raw
			result T
		)
		err := validate.ErrNullItem
		if !value.IsNull() {
			err = value.As(&raw)
		}
		if err == nil {
			result, err = parse(raw)
		}
		if err != nil {
			return result, diag.Diagnostics{diagnose.Invalid(at, err)}
		}
		return result, nil
	}
}

func text[T any](name, doc string, parse func(string) (T, error)) argument[T] {
	return argument[T]{name: name, decode: parsed(parse), build: func(required, optional, computed bool) schema.Attribute {
		return schema.StringAttribute{Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	}}
}

// maxElementErrors keeps a long list of bad values from burying the output.
const maxElementErrors = 20

// texts is a list of strings. An error points at its element.
func texts[T any](name, doc string, parse func(string) (T, error)) argument[[]T] {
	decodeElement := parsed(parse)
	return argument[[]T]{
		name: name,
		build: func(required, optional, computed bool) schema.Attribute {
			return schema.ListAttribute{
				ElementType: types.StringType, Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc,
			}
		},
		decode: func(value tftypes.Value, at path.Path) ([]T, diag.Diagnostics) {
			elements, diags := parsed(func(elements []tftypes.Value) ([]tftypes.Value, error) { return elements, nil })(value, at)
			results := make([]T, 0, len(elements))
			for i, element := range elements {
				if element.IsKnown() && len(diags) < maxElementErrors {
					result, problems := decodeElement(element, at.AtListIndex(i))
					results, diags = append(results, result), append(diags, problems...)
				}
			}
			return results, diags
		},
	}
}

// secretTexts is a sensitive map of strings.
func secretTexts(name, doc string) argument[map[string]string] {
	decodeElement := parsed(func(text string) (string, error) { return text, nil })
	return argument[map[string]string]{
		name: name,
		build: func(required, optional, _ bool) schema.Attribute {
			return schema.MapAttribute{
				ElementType: types.StringType, Required: required, Optional: optional, Sensitive: true, MarkdownDescription: doc,
			}
		},
		decode: func(value tftypes.Value, at path.Path) (map[string]string, diag.Diagnostics) {
			elements, diags := parsed(func(all map[string]tftypes.Value) (map[string]tftypes.Value, error) { return all, nil })(value, at)
			results := make(map[string]string, len(elements))
			for key, element := range elements {
				if element.IsKnown() && len(diags) < maxElementErrors {
					result, problems := decodeElement(element, at.AtMapKey(key))
					results[key], diags = result, append(diags, problems...)
				}
			}
			return results, diags
		},
	}
}

func flag(name, doc string) argument[bool] {
	decode := parsed(func(value bool) (bool, error) { return value, nil })
	return argument[bool]{name: name, decode: decode, build: func(required, optional, computed bool) schema.Attribute {
		return schema.BoolAttribute{Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	}}
}

func number[T any](name, doc string, parse func(big.Float) (T, error)) argument[T] {
	return argument[T]{name: name, decode: parsed(parse), build: func(required, optional, computed bool) schema.Attribute {
		return schema.NumberAttribute{Required: required, Optional: optional, Computed: computed, MarkdownDescription: doc}
	}}
}

// whole is a whole number from least up. One too large to matter counts as no limit.
func whole(name, doc string, least int64) argument[int] {
	return number(name, doc, func(value big.Float) (int, error) {
		count, _ := value.Int64()
		if !value.IsInt() || count < least {
			return 0, fmt.Errorf("give a whole number of at least %d", least)
		}
		return int(min(count, client.NoLimit)), nil
	})
}

// decimal is a number from least to most.
func decimal(name, doc string, least, most float64) argument[float64] {
	return number(name, doc, func(value big.Float) (float64, error) {
		amount, _ := value.Float64()
		if amount < least || amount > most {
			return 0, fmt.Errorf("give a number from %g to %g", least, most)
		}
		return amount, nil
	})
}
