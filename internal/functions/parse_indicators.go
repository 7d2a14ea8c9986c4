package functions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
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
			"It holds back what `sources` would, with the built-in known-good list. A function gets no provider settings, " +
			"so your own `known_good` does not apply, and it cannot say what it held back.\n\n" +
			"It fails on text that is marked above TLP:CLEAR or has an expiry, since its result carries no marking and it cannot see " +
			"the clock. Give such text to the data source `threatintel_indicator_files`, in `documents`.",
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
	keys, err := keysOfText(text)
	if err != nil {
		// Terraform adds a full stop of its own.
		resp.Error = function.NewArgumentFuncError(0, strings.TrimSuffix(err.Error(), "."))
		return
	}
	resp.Error = resp.Result.Set(ctx, indicator.Group(keys))
}

// functionPolicy has a fixed time, since a function must give the same result at plan and at apply.
var functionPolicy = sync.OnceValue(func() intake.Policy {
	return intake.Policy{KnownGood: knowngood.NewBuilder().Set(true), ValidAt: time.Unix(0, 0)}
})

const useDataSource = "Give it to the data source threatintel_indicator_files, in sources or documents"

func keysOfText(text string) ([]indicator.Key, error) {
	policy := functionPolicy()
	file, err := policy.Read(intake.Source{Data: []byte(text), IsText: true})
	switch {
	case err != nil:
		return nil, err
	case policy.Hides(file.TLP):
		return nil, fmt.Errorf("the text is marked TLP:%[1]s, and this function's result would carry no marking. "+
			"%[2]s, with show_tlp = %[1]q",
			file.TLP.String(), useDataSource)
	case slices.ContainsFunc(file.Records, expires),
		slices.ContainsFunc(file.Held, func(held intake.Held) bool { return expires(held.Record) }):
		return nil, errors.New("the text gives a value an expiry, and a function cannot see the clock. " + useDataSource)
	}
	return file.Keys, nil
}

func expires(each record.Record) bool { return !each.ValidUntil.IsZero() }
