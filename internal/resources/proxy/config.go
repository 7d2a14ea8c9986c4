package proxy

import (
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/proxyconfig"
)

const configSuffix = "_proxy_config"

// NewConfig returns the proxy_config resource.
func NewConfig() resource.Resource {
	return managed{configRenderer("Checks the reverse proxy's whole configuration at plan, and renders it as one document. " +
		"Give it the proxy's YAML files, an HCL object, or both. `redacted_yaml` shows each change as a line diff, with secrets masked. " +
		"`access` says who may reach each path, and `expect` blocks test the policies. " +
		"It contacts nothing and needs no provider block; another resource delivers `yaml` to the proxy." +
		"\n\n~> The state holds `documents`, `config` and `yaml` in clear. " +
		"Write secrets as references (`$NAME`, `@file` or `secret:name/key`), or use the ephemeral resource.")}
}

// NewEphemeralConfig returns the proxy_config ephemeral resource.
func NewEphemeralConfig() ephemeral.EphemeralResource {
	return unstored{configRenderer(ephemeralDescription(configSuffix))}
}

func configRenderer(description string) renderer {
	return renderer{
		typeSuffix: configSuffix, description: description, arguments: configArguments,
		blocks: map[string]schema.Block{proxyconfig.ExpectBlock: expectBlock},
		evaluate: func(config proxyconfig.Value) proxyconfig.Outcome {
			return proxyconfig.EvaluateConfig(config, time.Now())
		},
		check: func(config proxyconfig.Value) proxyconfig.Problems {
			return proxyconfig.CheckConfig(config, time.Now())
		},
		results: append(sharedResults(resultDocs{
			yaml: "Keys are in a fixed order and comments are dropped. Each value keeps its shape and spelling.",
			json: "An unquoted `yes` or `on` is text, as in YAML 1.2, and so is a number that JSON cannot spell, such as `0123`.",
			redacted: "The whole document, for review in a plan. Passwords, keys, a URL's credentials and query values, literal header " +
				"values and unknown keys' values are masked. Inline scripts, encoded values and text under `advanced` show as a digest " +
				"that changes when they do.",
			scope: "the whole document",
		}), accessResult, publicPaths),
	}
}

func configArguments() map[string]schema.Attribute {
	arguments := optionalArguments(proxyconfig.Options())
	maps.Copy(arguments, map[string]schema.Attribute{
		"documents": schema.MapAttribute{Optional: true, Sensitive: true, ElementType: types.StringType,
			MarkdownDescription: "The proxy's YAML documents, of up to 4 MiB each, by a name that messages use. " +
				"A top-level key may stand in only one of them, except `resource_servers`, " +
				"whose lists are joined in the order of the names."},
		"config": schema.DynamicAttribute{Optional: true, Sensitive: true,
			MarkdownDescription: "The same keys as an HCL object. It merges like one more document, after the others. " +
				"A misspelt key is an error, and a key set to `null` is left out. " +
				"Keep literal secrets out of the resource's `config`: Terraform's own debug log prints its stored value."},
		"config_version": schema.StringAttribute{Optional: true,
			MarkdownDescription: "The proxy's version as a quoted `YY.MM`, such as `\"24.12\"`. " +
				"Required unless a document or `config` gives " +
				"`version`, and all must agree."},
	})
	return arguments
}
