package functions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-threatintel/internal/tfutil/framework"
)

// nullArguments lets OpenTofu pass null to a function. It sends a null as an argument with no content, which the framework refuses.
type nullArguments struct{ framework.Server }

// WithNullArguments makes the framework's server take a null argument from either CLI.
func WithNullArguments(server framework.Server) framework.Server { return nullArguments{server} }

func (s nullArguments) CallFunction(ctx context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	for i, argument := range req.Arguments {
		if argument == nil || len(argument.MsgPack)+len(argument.JSON) == 0 {
			req.Arguments[i] = &tfprotov6.DynamicValue{JSON: []byte("null")}
		}
	}
	return s.Server.CallFunction(ctx, req)
}
