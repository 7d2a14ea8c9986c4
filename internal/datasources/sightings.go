package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
)

func ipHistory() datasource.DataSource {
	type result struct {
		Found       bool             `tfsdk:"found" doc:"Whether the service has any history for the address."`
		CanonicalIP string           `tfsdk:"canonical_ip" doc:"The address in its standard form, also when nothing was found."`
		History     []client.IPEntry `tfsdk:"history" doc:"Assessments of the address and its blocks, in the service's order."`
	}
	return declare(source[result]{
		name:        "ip_history",
		description: "Reads how the reputation of an IP address has changed.",
		arguments:   []declared{ipArgument},
		fetch: func(ctx context.Context, r *read) (result, error) {
			history, err := orEmpty(r.client.IPHistory(ctx, ipArgument.of(r)))
			return result{len(history) > 0, ipArgument.of(r).String(), history}, err
		},
	})
}

func ipMalware() datasource.DataSource {
	type result struct {
		Found       bool              `tfsdk:"found" doc:"Whether the service has seen any malware at the address."`
		CanonicalIP string            `tfsdk:"canonical_ip" doc:"The address in its standard form, also when nothing was found."`
		Malware     []client.Sighting `tfsdk:"malware" doc:"The sightings, in the service's order."`
	}
	return declare(source[result]{
		name:        "ip_malware",
		description: "Lists the malware that was seen at an IP address.",
		arguments:   []declared{ipArgument},
		fetch: func(ctx context.Context, r *read) (result, error) {
			sightings, err := orEmpty(r.client.IPMalware(ctx, ipArgument.of(r)))
			return result{len(sightings) > 0, ipArgument.of(r).String(), sightings}, err
		},
	})
}

func malwareFamily() datasource.DataSource {
	family := text("family", "Name of the family. A `*` stands for any text, as in `example*`.", client.ParseSegment).required()

	return declare(source[lookup[client.Family]]{
		name:        "malware_family",
		description: "Lists the known samples of a malware family. Each sample costs a record.",
		arguments:   []declared{family},
		fetch: func(ctx context.Context, r *read) (lookup[client.Family], error) {
			record, err := orEmpty(r.client.MalwareFamily(ctx, family.of(r)))
			return foundIf(len(record.Samples) > 0 || record.Count.Value > 0, record), err
		},
	})
}
