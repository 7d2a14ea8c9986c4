package client

import (
	"context"
	"net/url"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
)

// App names an internet application.
type App struct {
	ID            wire.Integer `json:"id" tfsdk:"id" doc:"The service's number for the application."`
	CanonicalName wire.Text    `json:"canonicalName" tfsdk:"canonical_name" doc:"Name by which the application is looked up."`
	Description   wire.Text    `json:"description" tfsdk:"description" doc:"What the application is for."`
	Score         wire.Number  `json:"score" tfsdk:"score" doc:"Risk of using the application; higher is riskier."`
}

// AppProfile is the risk profile of an internet application.
type AppProfile struct {
	App        `tfsdk:",inline"`
	Name       wire.Text     `json:"name" tfsdk:"display_name" doc:"Name as the application's makers write it."`
	BaseURL    wire.Text     `json:"baseurl" tfsdk:"base_url" doc:"Main address of the application."`
	URLs       wire.Names    `json:"urls" tfsdk:"urls" doc:"Hosts that the application uses."`
	Categories wire.TrueKeys `json:"categories" tfsdk:"categories" doc:"Categories that the application is in, sorted."`

	CategoryDescriptions map[string]wire.Text `json:"categoryDescriptions" tfsdk:"category_descriptions" doc:"What each category means."`

	Actions map[string]wire.Flag `json:"actions" tfsdk:"actions" doc:"Whether users can take an action, such as Share, by its name."`

	ActionDescriptions map[string]wire.Text `json:"actionDescriptions" tfsdk:"action_descriptions" doc:"What each action covers."`

	RiskFactors map[string]struct {
		Value       wire.Number `json:"value" tfsdk:"value" doc:"How strongly the factor applies."`
		Description wire.Text   `json:"description" tfsdk:"description" doc:"Why the factor is a risk."`
	} `json:"rlfs" tfsdk:"risk_factors" doc:"What makes up the score, by factor name."`
	Tags wire.Names `json:"-" tfsdk:"tags" doc:"Labels that users of the service attached."`
}

type appAnswer struct {
	Application *AppProfile `json:"application"`
	Tags        wire.Names  `json:"tags"`
}

func (a appAnswer) wellFormed() bool { return a.Application != nil }

func appProfileRequest(name string) request { return threatAPI("app", name) }

// AppProfile looks an application up by its canonical name.
func (c *Client) AppProfile(ctx context.Context, name string) (AppProfile, error) {
	answer, err := get[appAnswer](ctx, c, appProfileRequest(name))
	// The canonical names seen are lower case, and a capital must not read as "no data".
	if lower := strings.ToLower(name); IsNotFound(err) && lower != name {
		return c.AppProfile(ctx, lower)
	}
	if err != nil {
		return AppProfile{}, err
	}
	profile := *answer.Application
	profile.Tags = answer.Tags
	return profile, nil
}

// AppHit is an application that a search found.
type AppHit struct {
	App  `tfsdk:",inline"`
	Name wire.Text `json:"name" tfsdk:"name" doc:"Name as the application's makers write it."`
}

// AppNames lists the canonical name of every application.
func (c *Client) AppNames(ctx context.Context) ([]wire.Text, error) {
	r := threatAPI("app")
	r.endsInSlash = true
	return getList[wire.Text](ctx, c, r, "canonicalNames")
}

// SearchApps searches the applications' names and descriptions.
func (c *Client) SearchApps(ctx context.Context, query string) ([]AppHit, error) {
	return getList[AppHit](ctx, c, threatAPI("apps", "fulltext").with(url.Values{"q": {query}}), "applications")
}
