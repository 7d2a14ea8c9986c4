// Package framework names the server that terraform-plugin-framework makes, for the code that wraps it.
package framework

import "github.com/hashicorp/terraform-plugin-go/tfprotov6"

// Server is all that the framework serves of this provider. A wrapper that embedded less would lose the other calls.
type Server interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
}
