package client

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// Subscription is one of the account's subscriptions.
type Subscription struct {
	Type  wire.Text `json:"subscriptionType" tfsdk:"subscription_type" doc:"What the subscription is for, such as api."`
	Usage struct {
		Type        wire.Text    `json:"type" tfsdk:"type" doc:"How use is metered. Null for a subscription that is not."`
		Entitlement wire.Integer `json:"entitlement" tfsdk:"entitlement" doc:"Amount that may be used in a month."`
		Cycles      []struct {
			Cycle wire.Text    `json:"cycle" tfsdk:"cycle" doc:"The month, as YYYY-MM."`
			Usage wire.Integer `json:"usage" tfsdk:"usage" doc:"Amount that was used in that month."`
		} `json:"usage" tfsdk:"usage" doc:"Use by month."`
	} `json:"usageData" tfsdk:",inline"`
}

// Usage lists the subscriptions. They hold no intelligence, so max_records does not count them.
func (c *Client) Usage(ctx context.Context) ([]Subscription, error) {
	r := threatAPI("all-subscriptions", "usage").free()
	return once(ctx, c, r.key(), unscoped, func() ([]Subscription, error) {
		return decodeList[Subscription](ctx, c, r, "subscriptions")
	})
}

// Version names the release that the service runs.
type Version struct {
	Build   wire.Text `json:"build" tfsdk:"build" doc:"Label of the release that the service runs."`
	Created wire.Time `json:"created" tfsdk:"created" doc:"When that release was built."`
}

func (v Version) wellFormed() bool { return v.Build.Valid }

// Version reads the service's release. Like Usage, it is not counted.
func (c *Client) Version(ctx context.Context) (Version, error) {
	r := threatAPI("version").free().limitedTo(maxRecordSize)
	return once(ctx, c, r.key(), unscoped, func() (Version, error) { return decode[Version](ctx, c, r) })
}

// RequestTimeout is the time allowed for one attempt.
func (c *Client) RequestTimeout() time.Duration { return c.config.RequestTimeout }

// Account is a digest of the service's address and the API key. It tells accounts apart and reveals neither.
func (c *Client) Account() ([sha256.Size]byte, error) {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q", c.config.BaseURL.Value, c.config.APIKey.Value)), c.Ready(ThreatAPI)
}
