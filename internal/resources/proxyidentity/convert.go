package proxyidentity

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/proxyconfig"
)

// fromTerraform keeps what is unknown at the depth at which it is unknown.
func fromTerraform(raw tftypes.Value) (proxyconfig.Value, error) {
	switch {
	case !raw.IsKnown():
		return proxyconfig.Value{Kind: proxyconfig.Unknown}, nil
	case raw.IsNull():
		return proxyconfig.Value{}, nil
	case raw.Type().Is(tftypes.Bool):
		value := proxyconfig.BoolValue(false)
		err := raw.As(&value.Bool)
		return value, err
	case raw.Type().Is(tftypes.List{}):
		var items []tftypes.Value
		list, errs := proxyconfig.ListValue(), raw.As(&items)
		for _, item := range items {
			value, err := fromTerraform(item)
			list.Items, errs = append(list.Items, value), errors.Join(errs, err)
		}
		return list, errs
	case raw.Type().Is(tftypes.Object{}):
		var fields map[string]tftypes.Value
		object, errs := proxyconfig.ObjectValue(map[string]proxyconfig.Value{}), raw.As(&fields)
		for name, field := range fields {
			value, err := fromTerraform(field)
			object.Fields[name], errs = value, errors.Join(errs, err)
		}
		return object, errs
	default:
		value := proxyconfig.TextValue("")
		err := raw.As(&value.Text)
		return value, err
	}
}

// toTerraform converts a wholly known value of the given type.
func toTerraform(typ tftypes.Type, value proxyconfig.Value) tftypes.Value {
	if value.Kind == proxyconfig.Null {
		return tftypes.NewValue(typ, nil)
	}
	switch typ := typ.(type) {
	case tftypes.Object:
		fields := map[string]tftypes.Value{}
		for name, fieldType := range typ.AttributeTypes {
			fields[name] = toTerraform(fieldType, value.Get(name))
		}
		return tftypes.NewValue(typ, fields)
	case tftypes.List:
		items := make([]tftypes.Value, len(value.Items))
		for i, item := range value.Items {
			items[i] = toTerraform(typ.ElementType, item)
		}
		return tftypes.NewValue(typ, items)
	}
	if value.Kind == proxyconfig.Bool {
		return tftypes.NewValue(typ, value.Bool)
	}
	return tftypes.NewValue(typ, value.Text)
}

func diagnostics(problems proxyconfig.Problems) diag.Diagnostics {
	var diags diag.Diagnostics
	for _, problem := range problems {
		var d diag.Diagnostic = diag.NewErrorDiagnostic(problem.Summary(), problem.Cure)
		if problem.Warning {
			d = diag.NewWarningDiagnostic(problem.Summary(), problem.Cure)
		}
		// Terraform prints the HCL that a path points at, a whole heredoc included. The summary names the attribute anyway.
		if !problem.Secret {
			d = diag.WithPath(attributePath(problem.Path), d)
		}
		diags.Append(d)
	}
	return diags
}

func attributePath(steps proxyconfig.Path) path.Path {
	result := path.Empty()
	for _, step := range steps {
		if step.Name == "" {
			result = result.AtListIndex(step.Index)
		} else {
			result = result.AtName(step.Name)
		}
	}
	return result
}
