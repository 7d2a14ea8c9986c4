package client

import (
	"context"
	"encoding/json"
	"net/url"

	"terraform-provider-threatintel/internal/client/wire"
)

// SearchTags returns the answer as it came, since its form is not known. An array costs a record for each item.
func (c *Client) SearchTags(ctx context.Context, query string) (json.RawMessage, error) {
	r := threatAPI("tags", "search").with(url.Values{"q": {query}})
	return getCounted(ctx, c, r, func(answer json.RawMessage) int {
		var items []json.RawMessage
		if json.Unmarshal(answer, &items) != nil {
			return 1
		}
		return len(items)
	})
}

// Extension is an app in the app exchange.
type Extension struct {
	Downloads wire.Integer `json:"downloads" tfsdk:"downloads" doc:"Number of times that it was downloaded."`
	Value     struct {
		Details struct {
			Locale struct {
				English struct {
					Name wire.Text `json:"extension_name" tfsdk:"name" doc:"Name of the extension, in English."`
				} `json:"en" tfsdk:",inline"`
			} `json:"locale" tfsdk:",inline"`
		} `json:"app_details" tfsdk:",inline"`
		Versions map[string]struct {
			Status wire.Text `json:"status" tfsdk:"status" doc:"Where the version stands, in the service's words."`
			Date   wire.Time `json:"status_date" tfsdk:"status_date" doc:"When it got that status."`
		} `json:"app_versions" tfsdk:"versions" doc:"Its versions, by their numbers."`
	} `json:"value" tfsdk:",inline"`
}

// Extensions is an answer of the app exchange.
type Extensions struct {
	Items []Extension `json:"extensions" tfsdk:"extensions" doc:"The extensions, in the service's order."`
	JSON  wire.Text   `json:"-" tfsdk:"json" doc:"The answer as it came, for the fields that have no result. Read it with jsondecode."`
}

func (e Extensions) wellFormed() bool { return e.Items != nil }

// Extensions reads the extension with an id, or else those of a brand, or else all.
func (c *Client) Extensions(ctx context.Context, id, brand string) (Extensions, error) {
	r := threatAPI("hub", "extensions")
	switch {
	case id != "":
		r = threatAPI("hub", "extensions", id)
	case brand != "":
		r = threatAPI("hub", "extensions", "brand", brand)
	}
	return readOnce(ctx, c, r, func() (Extensions, int, error) {
		body, err := c.send(ctx, r)
		if err != nil {
			return Extensions{}, 0, err
		}
		extensions, err := parse[Extensions](c, r, body)
		extensions.JSON.Optional = wire.Some(string(body))
		return extensions, len(extensions.Items), err
	})
}

// UserStatistics is the part of the user's profile that holds no personal detail.
type UserStatistics struct {
	MemberSince wire.Time    `json:"memberSince" tfsdk:"member_since" doc:"When the account was made."`
	Collections wire.Integer `json:"numberOfCollections" tfsdk:"number_of_collections" doc:"Number of the user's collections."`
	Comments    wire.Integer `json:"numberOfComments" tfsdk:"number_of_comments" doc:"Number of comments that the user has written."`
	Groups      wire.Integer `json:"numberOfGroups" tfsdk:"number_of_groups" doc:"Number of groups that the user is in."`
}

type userProfile struct {
	Statistics *UserStatistics `json:"statistics"`
	Personal   *struct{}       `json:"connectionsProfile"` // only shows that this is a profile
}

func (p userProfile) wellFormed() bool { return p.Statistics != nil || p.Personal != nil }

// User reads the statistics of the account's user.
func (c *Client) User(ctx context.Context) (UserStatistics, error) {
	profile, err := get[userProfile](ctx, c, threatAPI("user", "profile"))
	if profile.Statistics == nil {
		return UserStatistics{}, err
	}
	return *profile.Statistics, err
}
