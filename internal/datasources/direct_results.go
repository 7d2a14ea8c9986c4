package datasources

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"

	"terraform-provider-threatintel/internal/tfutil/framework"
)

// directResults hands over a data source's result as it was encoded here. Through the framework, each value would be
// built, copied twice and walked three times. For a long list that would be most of the provider's time and memory.
type directResults struct{ framework.Server }

// WithDirectResults makes the framework's server hand over large results cheaply.
func WithDirectResults(server framework.Server) framework.Server { return directResults{server} }

// resultKey finds, in the context of a read, the place for its result.
type resultKey struct{}

func (s directResults) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	var state tfprotov6.DynamicValue
	resp, err := s.Server.ReadDataSource(context.WithValue(ctx, resultKey{}, &state), req)
	if err == nil && state.MsgPack != nil {
		resp.State = &state
	}
	return resp, err
}

// setState leaves the state with the framework if the server is not wrapped.
func setState(ctx context.Context, resp *datasource.ReadResponse, state tfprotov6.DynamicValue) (err error) {
	if place, ok := ctx.Value(resultKey{}).(*tfprotov6.DynamicValue); ok {
		*place = state
		return nil
	}
	resp.State.Raw, err = state.Unmarshal(resp.State.Schema.Type().TerraformType(ctx))
	return err
}

// encodeState joins a result of this shape to config, which has every attribute. Arguments keep the user's spelling.
func (s shape) encodeState(config map[string]tftypes.Value, result reflect.Value) (tfprotov6.DynamicValue, error) {
	var (
		state   bytes.Buffer
		results []field
		others  = maps.Clone(config)
	)
	for _, f := range s.fields {
		if config[f.name].IsNull() {
			results = append(results, f)
			delete(others, f.name)
		}
	}
	e := msgpack.NewEncoder(&state)
	err := cmp.Or(e.EncodeMapLen(len(config)), encodeFields(e, results, result))
	for name, value := range others {
		err = cmp.Or(err, e.EncodeString(name), encodeValue(e, value))
	}
	return tfprotov6.DynamicValue{MsgPack: state.Bytes()}, err
}
