package datasources

import "github.com/hashicorp/terraform-plugin-framework/datasource"

// All lists the data sources.
func All() []func() datasource.DataSource {
	return []func() datasource.DataSource{
		collection,

		ipReport,
		ipReports,
		asnNetworks,
		ipDeltas,
		ipBlocklist,

		malware,
		appProfile,

		adaptiveRiskEvents,
		oidcDiscovery,
	}
}
