// Package validate turns a parser into a framework validator, so that a rule is written once.
package validate

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// ErrNullItem refuses a null in a list.
var ErrNullItem = errors.New("a null is not allowed here; remove it, for example with compact()")

// Parses accepts the strings that parse accepts, and shows its error for the rest.
func Parses[T any](description string, parse func(string) (T, error)) validator.String {
	return parser[T]{description: description, parse: parse}
}

type parser[T any] struct {
	description string
	parse       func(string) (T, error)
}

func (p parser[T]) Description(context.Context) string         { return p.description }
func (p parser[T]) MarkdownDescription(context.Context) string { return p.description }

func (p parser[T]) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if req.ConfigValue.IsNull() || req.ConfigValue.IsUnknown() {
		return
	}
	if _, err := p.parse(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.Append(diagnose.Invalid(req.Path, err))
	}
}
