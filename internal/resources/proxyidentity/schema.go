package proxyidentity

import (
	eschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/proxyconfig"
)

// resourceArguments makes every argument optional. Terraform would report a missing nested key as one
// type error for the whole list, and then never ask the provider about the other mistakes.
func resourceArguments(fields []proxyconfig.Field) map[string]schema.Attribute {
	attributes := map[string]schema.Attribute{}
	for _, f := range fields {
		switch doc := f.Description(); f.Type {
		case proxyconfig.TextType:
			attributes[f.Name] = schema.StringAttribute{Optional: true, Sensitive: f.Sensitive, MarkdownDescription: doc}
		case proxyconfig.BoolType:
			attributes[f.Name] = schema.BoolAttribute{Optional: true, MarkdownDescription: doc}
		case proxyconfig.TextListType:
			attributes[f.Name] = schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: doc}
		case proxyconfig.ObjectType:
			attributes[f.Name] = schema.SingleNestedAttribute{Optional: true, Attributes: resourceArguments(f.Fields), MarkdownDescription: doc}
		case proxyconfig.ObjectListType:
			object := schema.NestedAttributeObject{Attributes: resourceArguments(f.Fields)}
			attributes[f.Name] = schema.ListNestedAttribute{Optional: true, NestedObject: object, MarkdownDescription: doc}
		}
	}
	return attributes
}

func resourceAttributes() map[string]schema.Attribute {
	attributes := resourceArguments(proxyconfig.Arguments())
	for _, r := range results {
		switch r.unknown.(type) {
		case types.Int64:
			attributes[r.name] = schema.Int64Attribute{Computed: true, MarkdownDescription: r.doc}
		case types.List:
			attributes[r.name] = schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: r.doc}
		case types.Map:
			attributes[r.name] = schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: r.doc}
		default:
			attributes[r.name] = schema.StringAttribute{Computed: true, Sensitive: r.sensitive, MarkdownDescription: r.doc}
		}
	}
	return attributes
}

// ephemeralAttributes is the resource's schema less what serves import. The framework's
// attribute types all have the same methods, so one serves wherever another does.
func ephemeralAttributes() map[string]eschema.Attribute {
	attributes := map[string]eschema.Attribute{}
	for name, attribute := range resourceAttributes() {
		if name != proxyconfig.AwaitingSecrets {
			attributes[name] = attribute
		}
	}
	return attributes
}
