package datasources

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
)

func protectionFeed() datasource.DataSource {
	names := slices.Sorted(maps.Keys(client.ProtectionFeeds))
	feed := text("feed", "Feed to read: one of "+codeList(names)+". `ew` is early warnings, `mw` malware, and `topact` the "+
		"10,000 most active URLs.",
		oneOf(names...)).required()
	valueType := text("type", "Kind of value: `ipv4`, `ipv6` or `url`. `bots` and `scanning` have only addresses; `ew`, "+
		"`phishing` and `topact` only URLs.",
		oneOf("ipv4", "ipv6", "url")).required()

	return declare(source[client.ProtectionFeed]{
		name: "protection_feed",
		description: "Reads a whole curated feed of addresses or URLs. It needs the Standard tier, and each value costs a record. " +
			"A feed that the service does not have is an error, never an empty list." + outsideSpecification,
		arguments: []declared{feed, valueType},
		check: func(r *read) error {
			if types := client.ProtectionFeeds[feed.of(r)]; !slices.Contains(types, valueType.of(r)) {
				return valueType.refuse("No such feed", "The feed %s has no type %s. Give %s.", feed.of(r), valueType.of(r),
					strings.Join(types, " or "))
			}
			return nil
		},
		fetch: func(ctx context.Context, r *read) (client.ProtectionFeed, error) {
			return r.client.ProtectionFeed(ctx, feed.of(r), valueType.of(r))
		},
	})
}
