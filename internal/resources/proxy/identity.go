package proxy

import (
	"context"
	"os"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/proxyconfig"
)

const (
	identitySuffix = "_proxy_identity"
	identityNotes  = "\n\n~> Terraform drops a misspelt key inside an object before the provider sees it: `restrict = true` in place of " +
		"`restricted` leaves the endpoint open, with no message. The `config` argument of `threatintel_proxy_config` catches that. " +
		"Here, look for each new key in `redacted_yaml`." +
		"\n\n~> The vendor's gateway ignores a document with no `version`. Set `config_version`, or give a `base_yaml` that has one."
)

var _ resource.ResourceWithImportState = importable{}

type importable struct{ managed }

// NewIdentity returns the proxy_identity resource.
func NewIdentity() resource.Resource {
	return importable{managed{identityRenderer(true, "Checks and renders the reverse proxy's OAuth introspection and OpenID Connect "+
		"settings. The document is known at plan, where `redacted_yaml` shows each change to them as a line diff. "+
		"It contacts nothing and needs no provider block; another resource delivers `yaml` to the proxy. "+
		"With `client_secret_ref`, no client secret enters the state. To check and review the whole document, "+
		"use `threatintel_proxy_config`.")}}
}

// NewEphemeralIdentity returns the proxy_identity ephemeral resource.
func NewEphemeralIdentity() ephemeral.EphemeralResource {
	return unstored{identityRenderer(false, ephemeralDescription(identitySuffix))}
}

func identityRenderer(stored bool, description string) renderer {
	evaluate := func(config proxyconfig.Value) proxyconfig.Outcome {
		return proxyconfig.EvaluateIdentity(config, time.Now(), stored)
	}
	return renderer{
		typeSuffix: identitySuffix, description: description + identityNotes,
		arguments: func() map[string]schema.Attribute { return optionalArguments(proxyconfig.Arguments()) },
		evaluate:  evaluate,
		check:     func(config proxyconfig.Value) proxyconfig.Problems { return evaluate(config).Problems },
		results: append(sharedResults(resultDocs{
			yaml: "Its identity settings read the same under YAML 1.1 and 1.2.",
			json: "In `base_yaml`, an unquoted `yes` or `on` is text, as in YAML 1.2.",
			redacted: "Only `version`, `identity.oauth` and `identity.oidc`, for review in a plan. " +
				"Values are masked as in `threatintel_proxy_config`.",
			scope: "the identity settings (not in `base_yaml`)",
		}), redirectURI, redirectURIs),
	}
}

var redirectURI = textResult("redirect_uri", false, func(d *document) string { return d.RedirectURI },
	"The HTTPS URI to register at the OpenID provider; of several providers, the first that has one. "+
		"Null if `redirect_uri_host` is unset or a reference.")

var redirectURIs = documentResult("redirect_uris",
	mapAttribute("The redirect URI of each provider that has one, by the provider's name (`default` if it has none)."),
	func(d *document) proxyconfig.Value { return mapValue(d.RedirectURIs) })

// optionalArguments makes every argument optional. Terraform would report a missing nested key as one
// type error for the whole list, and then never ask the provider about the other mistakes.
func optionalArguments(fields []proxyconfig.Field) map[string]schema.Attribute {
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
			attributes[f.Name] = schema.SingleNestedAttribute{Optional: true, Attributes: optionalArguments(f.Fields),
				MarkdownDescription: doc}
		case proxyconfig.ObjectListType:
			object := schema.NestedAttributeObject{Attributes: optionalArguments(f.Fields)}
			attributes[f.Name] = schema.ListNestedAttribute{Optional: true, NestedObject: object, MarkdownDescription: doc}
		}
	}
	return attributes
}

func (i importable) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	config, problems, err := importFile(req.ID)
	if err != nil {
		resp.Diagnostics.AddError("Cannot import "+req.ID, "The import id must be the path of the proxy's YAML file, but "+err.Error()+".")
		return
	}
	if resp.Diagnostics.Append(diagnostics(problems)...); resp.Diagnostics.HasError() {
		return
	}
	resp.State.Raw = toTerraform(resp.State.Schema.Type().TerraformType(ctx), config)
	// With its results in place, a file that needs nothing supplied again plans no change.
	if outcome := i.evaluate(config); outcome.Document != nil {
		resp.Diagnostics.Append(i.setResults(resp.State.Raw, &resp.State.Raw, outcome)...)
	}
}

func importFile(name string) (proxyconfig.Value, proxyconfig.Problems, error) {
	file, err := os.Open(name) //nolint:gosec // The user names the file to import.
	if err != nil {
		return proxyconfig.Value{}, nil, err
	}
	defer file.Close()
	return proxyconfig.Import(file)
}
