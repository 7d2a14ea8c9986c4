package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-threatintel/internal/datasources"
	"terraform-provider-threatintel/internal/functions"
	"terraform-provider-threatintel/internal/resources"
	"terraform-provider-threatintel/internal/resources/proxy"
)

var (
	_ provider.ProviderWithFunctions          = (*threatIntel)(nil)
	_ provider.ProviderWithListResources      = (*threatIntel)(nil)
	_ provider.ProviderWithEphemeralResources = (*threatIntel)(nil)
)

func (p *threatIntel) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		resources.NewCollection,
		resources.NewCollectionLink,
		resources.NewCollectionReports,
		resources.NewCollectionSTIX,
		resources.NewTAXII2Indicators,
		proxy.NewConfig,
		proxy.NewIdentity,
	}
}

func (p *threatIntel) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{
		proxy.NewEphemeralConfig,
		proxy.NewEphemeralIdentity,
	}
}

func (p *threatIntel) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{
		resources.NewCollectionList,
		resources.NewCollectionLinkList,
	}
}

func (p *threatIntel) DataSources(context.Context) []func() datasource.DataSource {
	return datasources.All()
}

func (p *threatIntel) Functions(context.Context) []func() function.Function {
	return []func() function.Function{
		functions.NewNormalizeIP,
		functions.NewParseIndicators,
		functions.NewSTIXBundle,
		functions.NewCredentialAttributes,
		functions.NewMappedIdentity,
	}
}
