// Package provider holds the provider block and the list of everything that the provider offers.
package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/provider"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/resources"
	"terraform-provider-threatintel/internal/tfutil/configured"
)

// Address is the source address that configurations name.
const Address = "terraform.local/local/threatintel"

type threatIntel struct {
	version string
}

// New returns the provider's factory.
func New(version string) func() provider.Provider {
	return func() provider.Provider { return &threatIntel{version: version} }
}

func (p *threatIntel) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "threatintel"
	resp.Version = p.version
}

// Configure hands every type the run's one client and its known-good values.
func (p *threatIntel) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	var arguments block
	if resp.Diagnostics.Append(req.Config.Get(ctx, &arguments)...); resp.Diagnostics.HasError() {
		return
	}
	config, diags := arguments.resolve()
	knownGood := arguments.knownGood(&diags)
	if resp.Diagnostics.Append(diags...); resp.Diagnostics.HasError() {
		return
	}
	config.UserAgent = fmt.Sprintf("terraform-provider-threatintel/%s Terraform/%s", p.version, req.TerraformVersion)

	shared := configured.Provider{Client: client.New(config), KnownGood: knownGood}
	resp.DataSourceData = shared
	resp.ResourceData = resources.NewRun(shared)
	resp.ListResourceData = resp.ResourceData
}
