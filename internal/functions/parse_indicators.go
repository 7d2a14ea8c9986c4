package functions

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/holdback"
	"terraform-provider-threatintel/internal/intake/indicatorfile"
)

type parseIndicators struct{}

// NewParseIndicators returns the parse_indicators function.
func NewParseIndicators() function.Function { return parseIndicators{} }

func (parseIndicators) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "parse_indicators"
}

func (parseIndicators) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	values := types.ListType{ElemType: types.StringType}
	resp.Definition = function.Definition{
		Summary: "Reads the indicators in the text of an indicator file.",
		MarkdownDescription: "Returns an object of four sorted lists of canonical values: `ips`, `urls`, `malware_hashes` (prefixed with " +
			"`MD5:`, `SHA1:` or `SHA256:`) and `vulnerabilities`. It is the reader behind `sources` in `threatintel_collection_reports`; " +
			"see [Indicator files](../guides/indicator-files.md) for the formats. " +
			"In a list or table, a near miss is an error that gives its line.\n\n" +
			"~> **This function gives only the keys.** It drops TLP markings, applies no known-good list, " +
			"and cannot say what it held back. The data source `threatintel_indicator_files` does all three. " +
			"To write a marked file to a collection, name it in `sources`.",
		Parameters: []function.Parameter{function.StringParameter{
			Name: "text",
			MarkdownDescription: "A file in any of the text formats, of at most 64 MiB. " +
				"`file()` reads only UTF-8; for UTF-16 use `textdecodebase64(filebase64(path), \"UTF-16\")`.",
		}},
		Return: function.ObjectReturn{AttributeTypes: map[string]attr.Type{
			"ips": values, "urls": values, "malware_hashes": values, "vulnerabilities": values,
		}},
	}
}

func (parseIndicators) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	document, err := indicatorfile.ParseText(text)
	var result holdback.Result
	if err == nil {
		result, err = holdback.Policy{}.Apply(document)
	}
	if err != nil {
		// Terraform adds a full stop of its own.
		resp.Error = function.NewArgumentFuncError(0, strings.TrimSuffix(err.Error(), "."))
		return
	}
	resp.Error = resp.Result.Set(ctx, indicator.Group(result.Keys))
}
