package proxyidentity

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/proxyconfig"
)

// result declares a computed attribute.
type result struct {
	name, doc string
	sensitive bool
	// unknown is its value until it can be computed, and gives its type.
	unknown attr.Value
}

var results = []result{
	{name: "yaml", unknown: types.StringUnknown(), sensitive: true,
		doc: "The whole document, ready to deploy. Its identity settings read the same under YAML 1.1 and 1.2, and equal input gives equal bytes."},
	{name: "json", unknown: types.StringUnknown(), sensitive: true,
		doc: "The same document as JSON, with aliases and merge keys expanded and `version` a string. In `base_yaml`, an unquoted `yes` or `on` is text, as in YAML 1.2."},
	{name: "redacted_yaml", unknown: types.StringUnknown(),
		doc: "Only `version`, `identity.oauth` and `identity.oidc`, for review in a plan. Secrets, a header's literal text and credentials in URLs are masked."},
	{name: "sha256", unknown: types.StringUnknown(),
		doc: "The SHA-256 of `yaml` in hex, for example to restart the proxy when its configuration changes."},
	{name: "revision", unknown: types.Int64Unknown(),
		doc: "A positive 31-bit number taken from `sha256`, for the version argument of a write-only attribute. It changes with the document but does not count up."},
	{name: "redirect_uri", unknown: types.StringUnknown(),
		doc: "The HTTPS URI to register at the OpenID provider; of several providers, the first that has one. Null if `redirect_uri_host` is unset or a reference."},
	{name: "redirect_uris", unknown: types.MapUnknown(types.StringType),
		doc: "The redirect URI of each provider that has one, by the provider's name (`default` if it has none)."},
	{name: "referenced_files", unknown: types.ListUnknown(types.StringType),
		doc: "The files that the identity settings name with `@`, sorted and without the `@`. References in `base_yaml` are not listed."},
	{name: "referenced_env", unknown: types.ListUnknown(types.StringType),
		doc: "The environment variables that the identity settings name with `$`, sorted and without the `$`."},
	{name: "referenced_secrets", unknown: types.ListUnknown(types.StringType),
		doc: "The Kubernetes secrets that the identity settings name with `secret:`, sorted, as `name/key`."},
}

// attributeSetter is a plan, a state or an ephemeral result.
type attributeSetter interface {
	SetAttribute(ctx context.Context, path path.Path, value any) diag.Diagnostics
}

// setResults makes the results unknown if there is no document yet.
func setResults(ctx context.Context, target attributeSetter, document *proxyconfig.Document) diag.Diagnostics {
	var diags diag.Diagnostics
	set := func(name string, value any) { diags.Append(target.SetAttribute(ctx, path.Root(name), value)...) }
	if document == nil {
		for _, r := range results {
			set(r.name, r.unknown)
		}
		return diags
	}
	set("yaml", document.YAML)
	set("json", document.JSON)
	set("redacted_yaml", document.RedactedYAML)
	set("sha256", document.SHA256)
	set("revision", document.Revision)
	set("redirect_uri", types.StringNull())
	if document.RedirectURI != "" {
		set("redirect_uri", document.RedirectURI)
	}
	set("redirect_uris", document.RedirectURIs)
	set("referenced_files", document.Files)
	set("referenced_env", document.Env)
	set("referenced_secrets", document.Secrets)
	return diags
}

func evaluate(config tftypes.Value, diags *diag.Diagnostics) proxyconfig.Outcome {
	value, err := fromTerraform(config)
	if err != nil {
		diags.AddError("The configuration does not match the schema", "This is a fault in the provider: "+err.Error())
		return proxyconfig.Outcome{}
	}
	return proxyconfig.Evaluate(value, time.Now())
}

// validate is the only step that reports warnings. Terraform validates again at plan and at apply,
// each time with what is known by then.
func validate(config tftypes.Value) diag.Diagnostics {
	var diags diag.Diagnostics
	outcome := evaluate(config, &diags)
	return append(diags, diagnostics(outcome.Problems)...)
}

// compute sets the results of a plan, or with final those of an apply, at which nothing may still be awaited.
func compute(ctx context.Context, config tftypes.Value, target attributeSetter, final bool) diag.Diagnostics {
	var diags diag.Diagnostics
	outcome := evaluate(config, &diags)
	diags.Append(diagnostics(outcome.Problems.Errors())...)
	if final {
		for _, awaited := range outcome.Awaited {
			diags.AddAttributeError(attributePath(awaited), awaited.String()+" has not been supplied",
				"The imported file had a literal secret here, and a document without it would break the proxy. "+
					"Set it or its _ref alternative. If it is no longer needed, remove it from "+proxyconfig.AwaitingSecrets+".")
		}
	}
	if !diags.HasError() {
		diags.Append(setResults(ctx, target, outcome.Document)...)
	}
	return diags
}
