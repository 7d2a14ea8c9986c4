package client

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"terraform-provider-threatintel/internal/client/wire"
)

// URLMalware is the malware that was seen at a URL.
type URLMalware struct {
	Count     wire.Integer `json:"count" tfsdk:"sighting_count" doc:"Number that the service counts, which may be more than it lists."`
	Sightings []Sighting   `json:"malware" tfsdk:"malware" doc:"The sightings, in the service's order."`
	Truncated bool         `json:"-" tfsdk:"truncated" doc:"Whether the service counts more than it lists. It offers no further page."`
}

func (m URLMalware) wellFormed() bool { return m.Sightings != nil || m.Count.Valid }

// URLMalware lists the malware that was seen at a URL or a domain.
func (c *Client) URLMalware(ctx context.Context, url string) (URLMalware, error) {
	malware, err := getCounted(ctx, c, threatAPI("url", "malware", url), func(m URLMalware) int { return len(m.Sightings) })
	malware.Truncated = malware.Count.Value > int64(len(malware.Sightings))
	return malware, err
}

// URLAssessment is a verdict on a URL at one time.
type URLAssessment struct {
	URL        wire.Text     `json:"url" tfsdk:"url" doc:"URL that the verdict is for."`
	Categories urlCategories `json:"cats" tfsdk:"categories" doc:"Categories that the URL was in, sorted."`
	Score      wire.Number   `json:"score" tfsdk:"score" doc:"Risk from 1 (lowest) to 10."`
	Created    wire.Time     `json:"created" tfsdk:"created" doc:"When the verdict was given."`
}

// urlCategories is the sorted keys of an object whose values are flags or details. False and null mean "not in it".
type urlCategories []string

// UnmarshalJSON implements json.Unmarshaler.
func (n *urlCategories) UnmarshalJSON(data []byte) error {
	var categories map[string]wire.Text
	if err := json.Unmarshal(data, &categories); err != nil || categories == nil {
		return err
	}
	maps.DeleteFunc(categories, func(_ string, value wire.Text) bool { return !value.Valid || value.Value == "false" })
	*n = slices.AppendSeq(urlCategories{}, maps.Keys(categories))
	slices.Sort(*n)
	return nil
}

// urlHistory has both forms that clients know: a list under "history", or one assessment at the top.
type urlHistory struct {
	URLAssessment
	History []URLAssessment `json:"history"`
}

func (h urlHistory) wellFormed() bool { return h.History != nil || h.Categories != nil || h.URL.Valid }

func (h urlHistory) assessments() []URLAssessment {
	if len(h.History) == 0 && (len(h.Categories) > 0 || h.Score.Valid) {
		return []URLAssessment{h.URLAssessment}
	}
	return h.History
}

// URLHistory lists the assessments of a URL or a domain.
func (c *Client) URLHistory(ctx context.Context, url string) ([]URLAssessment, error) {
	history, err := getCounted(ctx, c, threatAPI("url", "history", url), func(h urlHistory) int { return len(h.assessments()) })
	return history.assessments(), err
}

// URLCategories are the categories of the URL feed that are known. The service has more.
var URLCategories = []string{"Malware", "Phishing URLs", "Spam URLs", "Botnet Command and Control Server"}

// urlRowsPerPage is the smallest page that any feed of the service allows. This feed's own limit is not known.
const urlRowsPerPage = 200

// URLFeedRow is a URL in a category's feed.
type URLFeedRow struct {
	URL     wire.Text `json:"url" tfsdk:"url" doc:"URL or domain that was listed, as the service spells it."`
	Created wire.Time `json:"created" tfsdk:"created" doc:"When it was listed."`
}

// URLFeed reads up to limit rows of a category's feed.
func (c *Client) URLFeed(ctx context.Context, category string, window Window, descending bool, limit int) (Rows[URLFeedRow], error) {
	query := window.query("startDate", "endDate")
	query.Set("category", category)
	query.Set("descending", strconv.FormatBool(descending))
	return getRows[URLFeedRow](ctx, c, listing{request: threatAPI("url").with(query), field: "rows", pageSize: urlRowsPerPage}, limit)
}
