package client

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
)

// ProtectionFeeds gives the types that each curated feed comes in.
var ProtectionFeeds = map[string][]string{
	"anonsvcs":     {"ipv4", "ipv6", "url"},
	"benign":       {"ipv4", "ipv6", "url"},
	"bots":         {"ipv4", "ipv6"},
	"c2server":     {"ipv4", "ipv6", "url"},
	"cryptomining": {"ipv4", "ipv6", "url"},
	"ew":           {"url"},
	"mw":           {"ipv4", "ipv6", "url"},
	"phishing":     {"url"},
	"scanning":     {"ipv4", "ipv6"},
	"topact":       {"url"},
}

// feedName gives the parts of a feed's name, in its path and in TAXII alike.
func feedName(feed, valueType string) []string {
	if feed == "topact" {
		return []string{feed, valueType, "10k"}
	}
	return []string{feed, valueType}
}

// isFeedCollection reports whether name is that of a curated feed in TAXII.
func isFeedCollection(name string) bool {
	parts := strings.Split(name, ".")
	return len(parts) > 2 && (parts[0] == "ti" || parts[0] == "xfti") &&
		slices.Contains(ProtectionFeeds[parts[1]], parts[2]) && slices.Equal(parts[1:], feedName(parts[1], parts[2]))
}

// ProtectionFeed is one edition of a curated feed.
type ProtectionFeed struct {
	Category       wire.Text    `json:"FeedCategory" tfsdk:"feed_category" doc:"The service's name for what the feed lists."`
	Type           wire.Text    `json:"FeedType" tfsdk:"feed_type" doc:"The service's name for the kind of value."`
	Version        wire.Text    `json:"Version" tfsdk:"version" doc:"Label of this edition of the feed."`
	CreationDate   wire.Time    `json:"CreationDate" tfsdk:"creation_date" doc:"When this edition was made."`
	IndicatorCount wire.Integer `json:"IndicatorCount" tfsdk:"indicator_count" doc:"Number of values that the service says the feed has."`
	Values         []string     `json:"-" tfsdk:"values" doc:"The addresses, in canonical form, or the URLs, in the service's order."`
}

// ProtectionFeed reads a whole curated feed.
func (c *Client) ProtectionFeed(ctx context.Context, name, valueType string) (ProtectionFeed, error) {
	r := threatAPI(append([]string{"xfti"}, feedName(name, valueType)...)...)
	r.maxItems = maxSmallItems
	answer, err := getCounted(ctx, c, r, func(a protectionAnswer) int { return len(a.Data) })
	if err == nil {
		err = c.checkLength(ctx, r, answer.IndicatorCount.Value, len(answer.Data))
	}
	if err != nil {
		return ProtectionFeed{}, err
	}
	feed := answer.ProtectionFeed
	for _, value := range answer.Data {
		if valueType != "url" {
			value = wire.CanonicalAddress(value)
		}
		feed.Values = append(feed.Values, value)
	}
	return feed, nil
}

type protectionAnswer struct {
	ProtectionFeed
	Data []string `json:"data"`
}

func (a protectionAnswer) wellFormed() bool {
	return a.Data != nil || a.IndicatorCount.Valid && a.IndicatorCount.Value == 0
}
