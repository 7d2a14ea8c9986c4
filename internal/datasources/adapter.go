// Package datasources declares the data sources, one file to an area.
//
// A declaration names its arguments and a fetch function. The struct that fetch returns gives
// the computed schema through its tfsdk and doc tags; the adapter here does the rest.
package datasources

import (
	"context"
	"errors"
	"maps"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/tfutil/configured"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

// source is the declaration of a data source.
type source[Result any] struct {
	name        string // without the provider's prefix
	description string
	arguments   []declared

	// check, if set, refuses arguments that do not go together. It runs once all are known.
	check func(r *read) error
	fetch func(ctx context.Context, r *read) (Result, error)
}

// read is one use of a data source.
type read struct {
	client *client.Client
	good   configured.KnownGood
	config map[string]tftypes.Value
	diags  *diag.Diagnostics
}

// warn reports something that does not stop the read. Terraform folds warnings with one summary into one.
func (r *read) warn(summary, detail string) { r.diags.AddWarning(summary, detail) }

// problem is a failure that fetch explains by itself, on an argument if it names one.
type problem struct {
	argument, summary, detail string
}

func (p *problem) Error() string { return p.summary + ": " + p.detail }

// errReported ends a read whose errors are among its diagnostics already.
var errReported = errors.New("the read has failed")

type adapter[Result any] struct {
	source[Result]
	result   shape
	provider configured.Provider
}

func declare[Result any](s source[Result]) datasource.DataSource {
	return &adapter[Result]{source: s, result: shapeOf(reflect.TypeFor[Result]())}
}

func (a *adapter[Result]) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + a.name
}

// Schema lets an optional argument share its name with a result, which then fills it when it is left out.
func (a *adapter[Result]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := maps.Clone(a.result.attributes)
	for _, argument := range a.arguments {
		_, alsoResult := attributes[argument.key()]
		attributes[argument.key()] = argument.attribute(alsoResult)
	}
	resp.Schema = schema.Schema{MarkdownDescription: a.description, Attributes: attributes}
}

func (a *adapter[Result]) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	a.provider, _ = req.ProviderData.(configured.Provider)
}

func (a *adapter[Result]) ValidateConfig(_ context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	a.begin(req.Config.Raw, &resp.Diagnostics)
}

func (a *adapter[Result]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	r := a.begin(req.Config.Raw, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	result, err := a.fetch(ctx, r)
	if err != nil {
		if !errors.Is(err, errReported) {
			resp.Diagnostics.Append(a.explain(err))
		}
		return
	}

	state, err := a.result.encodeState(r.config, reflect.ValueOf(result))
	if err == nil {
		err = setState(ctx, resp, state)
	}
	if err != nil {
		resp.Diagnostics.Append(a.explain(err))
	}
}

// begin checks whatever is known of the arguments.
func (a *adapter[Result]) begin(config tftypes.Value, diags *diag.Diagnostics) *read {
	r := &read{client: a.provider.Client, good: a.provider.KnownGood, diags: diags}
	if err := config.As(&r.config); err != nil {
		diags.Append(a.explain(err))
		return r
	}
	for _, argument := range a.arguments {
		diags.Append(argument.validate(r.config[argument.key()])...)
	}
	if a.check != nil && config.IsFullyKnown() && !diags.HasError() {
		if err := a.check(r); err != nil {
			diags.Append(a.explain(err))
		}
	}
	return r
}

func (a *adapter[Result]) explain(err error) diag.Diagnostic {
	p, ok := errors.AsType[*problem](err)
	switch {
	case !ok:
		return diagnose.Error("read threatintel_"+a.name, err)
	case p.argument == "":
		return diag.NewErrorDiagnostic(p.summary, p.detail)
	}
	return diag.NewAttributeErrorDiagnostic(path.Root(p.argument), p.summary, p.detail)
}

// lookup is a record that the service may not have.
type lookup[Record any] struct {
	Found  bool   `tfsdk:"found" doc:"Whether the service has data. If not, the results are null or empty."`
	Record Record `tfsdk:",inline"`
}

// found turns the API's "no data" into a result. Any other failure stays one.
func found[Record any](record Record, err error) (lookup[Record], error) {
	if client.IsNotFound(err) {
		return lookup[Record]{}, nil
	}
	return lookup[Record]{Found: true, Record: record}, err
}

// foundIf is for an answer that can also say "no data" by being empty.
func foundIf[Record any](hasData bool, record Record) lookup[Record] {
	if !hasData {
		return lookup[Record]{}
	}
	return lookup[Record]{Found: true, Record: record}
}

// orEmpty turns the API's "no data" into an empty result. Use it only where that cannot hide a typo.
func orEmpty[Result any](result Result, err error) (Result, error) {
	if client.IsNotFound(err) {
		var empty Result
		return empty, nil
	}
	return result, err
}
