package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
)

func appProfile() datasource.DataSource {
	name := text("name", "Canonical name of the application, as `threatintel_apps` lists it.", client.ParseSegment).required()

	return declare(source[lookup[client.AppProfile]]{
		name:        "app_profile",
		description: "Reads the risk profile of an internet application.",
		arguments:   []declared{name},
		fetch: func(ctx context.Context, r *read) (lookup[client.AppProfile], error) {
			return found(r.client.AppProfile(ctx, name.of(r)))
		},
	})
}

func apps() datasource.DataSource {
	type result struct {
		Names []wire.Text `tfsdk:"names" doc:"Canonical names of all the applications, or of those that query found."`

		Apps []client.AppHit `tfsdk:"apps" doc:"What query found, in the order of names. Empty without a query."`
	}
	query := text("query", "Text to search for. Without it every name is listed, and each costs a record.", nonBlank)

	return declare(source[result]{
		name:        "apps",
		description: "Lists or searches the internet applications that have a risk profile.",
		arguments:   []declared{query},
		fetch: func(ctx context.Context, r *read) (listed result, err error) {
			if !query.given(r) {
				listed.Names, err = r.client.AppNames(ctx)
				return listed, err
			}
			listed.Apps, err = orEmpty(r.client.SearchApps(ctx, query.of(r)))
			for _, app := range listed.Apps {
				listed.Names = append(listed.Names, app.CanonicalName)
			}
			return listed, err
		},
	})
}
