package faulttest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

// workspace does with an example what the CLI would.
type workspace struct {
	example
	t       *testing.T
	server  tfprotov6.ProviderServer
	schemas *tfprotov6.GetProviderSchemaResponse
	service *sandbox.Server
	scratch string
	state   map[string]instance
	changes int // that the last apply planned
}

type instance struct {
	value    cty.Value
	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

// startRun configures the provider, which then knows nothing of earlier runs.
func (w *workspace) startRun() {
	// In parallel, a 404 starts a probe only if it comes before the first good answer, so runs would differ in their requests.
	settings := map[string]cty.Value{"max_retries": cty.Zero, "max_concurrency": cty.NumberIntVal(1)}
	for variable, value := range w.service.Env() {
		settings[strings.ToLower(strings.TrimPrefix(variable, "THREATINTEL_"))] = cty.StringVal(value)
	}
	of := w.typeOf(w.schemas.Provider)
	resp, err := w.server.ConfigureProvider(w.t.Context(), &tfprotov6.ConfigureProviderRequest{
		Config: w.encode(objectOf(w.t, of, settings), of),
	})
	must(w.t, err)
	must(w.t, failureOf(resp.Diagnostics))
}

// apply reads and refreshes in one run of the provider, and writes in another. It stops at the first error.
func (w *workspace) apply() error {
	w.changes = 0
	w.startRun()
	for _, b := range w.blocks {
		if err := w.read(b); err != nil {
			return err
		}
	}
	for i, b := range slices.DeleteFunc(slices.Clone(w.blocks), func(b block) bool { return b.isData }) {
		if i == 0 {
			w.startRun()
		}
		config, err := w.config(b, w.typeOf(w.schemas.ResourceSchemas[b.kind]))
		if err == nil {
			err = w.change(b, config)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *workspace) destroy() error {
	w.startRun()
	for _, b := range slices.Backward(w.blocks) {
		if _, exists := w.state[b.address()]; exists && !b.isData {
			if err := w.change(b, cty.NullVal(w.typeOf(w.schemas.ResourceSchemas[b.kind]))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *workspace) read(b block) error {
	if b.isData {
		of := w.typeOf(w.schemas.DataSourceSchemas[b.kind])
		config, err := w.config(b, of)
		if err != nil {
			return err
		}
		resp, err := w.server.ReadDataSource(w.t.Context(), &tfprotov6.ReadDataSourceRequest{
			TypeName: b.kind, Config: w.encode(config, of),
		})
		must(w.t, err)
		if err = failureOf(resp.Diagnostics); err == nil {
			w.save(b, instance{value: w.decode(resp.State, of)})
		}
		return err
	}
	prior, exists := w.state[b.address()]
	if !exists {
		return nil
	}
	of := w.typeOf(w.schemas.ResourceSchemas[b.kind])
	resp, err := w.server.ReadResource(w.t.Context(), &tfprotov6.ReadResourceRequest{
		TypeName: b.kind, CurrentState: w.encode(prior.value, of), Private: prior.private, CurrentIdentity: prior.identity,
	})
	must(w.t, err)
	if err = failureOf(resp.Diagnostics); err == nil {
		w.save(b, instance{w.decode(resp.NewState, of), resp.Private, resp.NewIdentity})
	}
	return err
}

// change plans a resource and applies the plan. A null configuration destroys it.
func (w *workspace) change(b block, config cty.Value) error {
	schema := w.schemas.ResourceSchemas[b.kind]
	of := w.typeOf(schema)
	prior, exists := w.state[b.address()]
	proposed := config
	if !exists {
		prior.value = cty.NullVal(of)
	} else if !config.IsNull() {
		attributes := config.AsValueMap()
		for _, attribute := range schema.Block.Attributes {
			if attribute.Computed && attributes[attribute.Name].IsNull() {
				attributes[attribute.Name] = prior.value.GetAttr(attribute.Name)
			}
		}
		proposed = cty.ObjectVal(attributes)
	}
	plan, err := w.server.PlanResourceChange(w.t.Context(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: b.kind, Config: w.encode(config, of), ProposedNewState: w.encode(proposed, of),
		PriorState: w.encode(prior.value, of), PriorPrivate: prior.private, PriorIdentity: prior.identity,
	})
	must(w.t, err)
	if err = failureOf(plan.Diagnostics); err != nil || w.decode(plan.PlannedState, of).RawEquals(prior.value) {
		return err
	}
	w.changes++
	resp, err := w.server.ApplyResourceChange(w.t.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: b.kind, Config: w.encode(config, of), PriorState: w.encode(prior.value, of),
		PlannedState: plan.PlannedState, PlannedPrivate: plan.PlannedPrivate, PlannedIdentity: plan.PlannedIdentity,
	})
	must(w.t, err)
	w.save(b, instance{w.decode(resp.NewState, of), resp.Private, resp.NewIdentity})
	return failureOf(resp.Diagnostics)
}

func (w *workspace) save(b block, i instance) {
	if w.state[b.address()] = i; i.value.IsNull() {
		delete(w.state, b.address())
	}
}

func (w *workspace) typeOf(schema *tfprotov6.Schema) cty.Type {
	encoded, err := schema.ValueType().MarshalJSON() //nolint:staticcheck // It is how the protocol spells a type.
	must(w.t, err)
	of, err := ctyjson.UnmarshalType(encoded)
	must(w.t, err)
	return of
}

func (w *workspace) encode(value cty.Value, of cty.Type) *tfprotov6.DynamicValue {
	encoded, err := msgpack.Marshal(value, of)
	must(w.t, err)
	return &tfprotov6.DynamicValue{MsgPack: encoded}
}

func (w *workspace) decode(encoded *tfprotov6.DynamicValue, of cty.Type) cty.Value {
	if encoded == nil {
		return cty.NullVal(of)
	}
	value, err := msgpack.Unmarshal(encoded.MsgPack, of)
	must(w.t, err)
	return value
}

func failureOf(diagnostics []*tfprotov6.Diagnostic) error {
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			return errors.New(d.Summary + ": " + d.Detail)
		}
	}
	return nil
}
