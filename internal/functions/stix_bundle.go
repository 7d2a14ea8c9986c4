package functions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/stixexport"
	"terraform-provider-threatintel/internal/tfutil/validate"
)

type stixBundle struct{}

// NewSTIXBundle returns the stix_bundle function.
func NewSTIXBundle() function.Function { return stixBundle{} }

func (stixBundle) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "stix_bundle"
}

func (stixBundle) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Writes indicators as a STIX 2.1 bundle.",
		MarkdownDescription: "Returns JSON text with one object a line: a vulnerability for each CVE, " +
			"and an indicator for each other value. A bare name in `urls` becomes a `domain-name` pattern, " +
			"and anything longer a `url` pattern. A URL with no scheme matches with `http://` and with `https://`, " +
			"and this provider reads it back as the one key that it was.\n\n" +
			"The same values give the same text, in any order or spelling. An object's id is made from its value, `created` and `tlp`, " +
			"so two different objects never share one. A receiver therefore takes a value with another marking as a new object, " +
			"and keeps the old one. To change or revoke what was published, use `threatintel_taxii2_indicators`.\n\n" +
			"The marking stays with the text: `documents` and `threatintel_collection_stix` see it, and `parse_indicators` refuses it.",
		Parameters: []function.Parameter{
			function.DynamicParameter{
				Name: "indicators",
				MarkdownDescription: "An object with any of the lists `ips`, `urls`, `malware_hashes` and `vulnerabilities`, " +
					"such as the `indicators` of a data source. A URL with a password or a token is refused.",
			},
			function.StringParameter{
				Name: "created",
				MarkdownDescription: "When the objects were made and became valid: RFC 3339, or a plain date. " +
					"Give a fixed time, since `timestamp()` would change the text and the ids in every run.",
			},
			function.StringParameter{
				Name: "tlp", AllowNullValue: true,
				MarkdownDescription: "Marking of every object: `CLEAR`, `WHITE`, `GREEN`, `AMBER`, `AMBER+STRICT` or `RED`. Null for none.",
			},
		},
		Return: function.StringReturn{},
	}
}

func (stixBundle) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var (
		indicators  types.Dynamic
		createdText string
		marking     types.String
	)
	if resp.Error = req.Arguments.Get(ctx, &indicators, &createdText, &marking); resp.Error != nil {
		return
	}
	keys, keysErr := keysIn(ctx, indicators)
	created, createdErr := intake.ParseTime(createdText)
	level, markingErr := tlp.Unmarked, error(nil)
	if !marking.IsNull() {
		level, markingErr = intake.ParseTLP(marking.ValueString())
	}
	for position, err := range []error{keysErr, createdErr, markingErr} {
		if err != nil {
			resp.Error = function.NewArgumentFuncError(int64(position), err.Error())
			return
		}
	}
	bundle, err := stixexport.Of(keys, created, level)
	if err != nil {
		resp.Error = function.NewFuncError(err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, bundle)
}

const listNames = "ips, urls, malware_hashes and vulnerabilities"

var listTypes = map[string]indicator.Type{
	"ips": indicator.IP, "urls": indicator.URL, "malware_hashes": indicator.Malware, "vulnerabilities": indicator.Vulnerability,
}

// keysIn takes a dynamic value, so that a list may be left out and a misspelt one is seen.
func keysIn(ctx context.Context, indicators types.Dynamic) ([]indicator.Key, error) {
	var lists map[string]tftypes.Value
	if object, err := indicators.ToTerraformValue(ctx); err != nil || object.As(&lists) != nil {
		return nil, errors.New("give an object with the lists " + listNames)
	}
	var keys []indicator.Key
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		var values []tftypes.Value
		if listTypes[name] == "" {
			return nil, fmt.Errorf("%q is not one of the lists %s", name, listNames)
		}
		if lists[name].As(&values) != nil {
			return nil, fmt.Errorf("%s must be a list of strings", name)
		}
		for i, value := range values {
			key, err := keyOf(listTypes[name], value)
			if err != nil {
				return nil, fmt.Errorf("%s[%d]: %s", name, i, strings.TrimSuffix(err.Error(), "."))
			}
			keys = append(keys, key)
		}
	}
	return keys, nil
}

func keyOf(keyType indicator.Type, value tftypes.Value) (indicator.Key, error) {
	var text string
	if value.IsNull() {
		return indicator.Key{}, validate.ErrNullItem
	}
	if value.As(&text) != nil {
		return indicator.Key{}, errors.New("give a string")
	}
	key, err := indicator.ParseKey(keyType, text)
	if record.HasCredentials(key) {
		return key, errors.New("the URL holds a password or a token, which the bundle would pass on; remove it")
	}
	return key, err
}
