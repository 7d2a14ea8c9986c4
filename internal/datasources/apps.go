package datasources

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
)

func appProfile() datasource.DataSource {
	name := text("name", "Canonical name of the application, as `threatintel_apps` lists it.", client.ParseSegment).required()

	return declare(source[lookup[client.AppProfile]]{
		name:        "app_profile",
		description: "Reads the risk profile of an internet application.",
		arguments:   []declared{name},
		fetch: func(ctx context.Context, r *read) (lookup[client.AppProfile], error) {
			profile, err := r.client.AppProfile(ctx, name.of(r))
			// The canonical names seen are lower case, and a capital must not read as "no data".
			if lower := strings.ToLower(name.of(r)); client.IsNotFound(err) && lower != name.of(r) {
				profile, err = r.client.AppProfile(ctx, lower)
			}
			return found(profile, err)
		},
	})
}
