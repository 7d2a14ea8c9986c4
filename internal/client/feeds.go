package client

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// The largest pages that the service gives.
const (
	feedRowsPerPage      = 10000
	earlyWarningsPerPage = 200
	reportsPerPage       = 200
)

// Window is the part of a feed to read. A zero time leaves that side open. To must not lie in the future,
// or rows that arrive during the read would move the others from page to page.
type Window struct{ From, To time.Time }

func (w Window) query(from, to string) url.Values {
	format := func(instant time.Time) string {
		return instant.UTC().Truncate(time.Millisecond).Format(time.RFC3339Nano)
	}
	query := url.Values{}
	if !w.To.IsZero() {
		query.Set(to, format(w.To))
	}
	if !w.From.IsZero() {
		query.Set(from, format(w.From))
	}
	return query
}

// CategoryInfo describes an IP category.
type CategoryInfo struct {
	Name        wire.Text `json:"name" tfsdk:"name" doc:"Name of the category, as the service spells it."`
	Description wire.Text `json:"description" tfsdk:"description" doc:"What puts an address in the category."`
}

// IPCategories lists the IP categories.
func (c *Client) IPCategories(ctx context.Context) ([]CategoryInfo, error) {
	return getList[CategoryInfo](ctx, c, threatAPI("ipr", "categories"), "categories")
}

// FeedRow is an address in a category's feed.
type FeedRow struct {
	IP      wire.Address `json:"ip" tfsdk:"ip" doc:"Address or CIDR block that was listed."`
	Score   wire.Number  `json:"score" tfsdk:"score" doc:"Risk from 1 (lowest) to 10, which may be fractional."`
	Created wire.Time    `json:"created" tfsdk:"created" doc:"When the address was listed."`
}

// IPFeed reads up to limit rows of a category's feed.
func (c *Client) IPFeed(ctx context.Context, category Category, window Window, descending bool, limit int) (Rows[FeedRow], error) {
	query := window.query("startDate", "endDate")
	query.Set("category", string(category))
	query.Set("descending", strconv.FormatBool(descending))
	return getRows[FeedRow](ctx, c, listing{request: threatAPI("ipr").with(query), field: "rows", pageSize: feedRowsPerPage}, limit)
}

// EarlyWarning is a host that the service expects to turn malicious.
type EarlyWarning struct {
	Host   wire.Text `json:"host" tfsdk:"host" doc:"Name of the host that is warned about."`
	Type   wire.Text `json:"type" tfsdk:"type" doc:"Kind of warning, such as SUSPICIOUS."`
	Update wire.Time `json:"update" tfsdk:"update" doc:"When the warning last changed."`
}

// EarlyWarnings reads up to limit rows of the early warning feed.
func (c *Client) EarlyWarnings(ctx context.Context, window Window, limit int) (Rows[EarlyWarning], error) {
	r := threatAPI("url", "host", "early_warning").with(window.query("startDate", "endDate"))
	return getRows[EarlyWarning](ctx, c, listing{request: r, field: "rows", pageSize: earlyWarningsPerPage}, limit)
}

// ReportTypes are the types of premium report that are known. The service may have more.
var ReportTypes = []string{"threatanalysis", "osintadvisory", "malware", "industry", "threatgroup"}

// PremiumReport is the listing of a published report.
type PremiumReport struct {
	ID               wire.Text `json:"id" tfsdk:"id" doc:"The service's identifier for the listing."`
	ReportID         wire.Text `json:"reportId" tfsdk:"report_id" doc:"The service's identifier for the report itself."`
	Name             wire.Text `json:"name" tfsdk:"name" doc:"Title of the report."`
	Type             wire.Text `json:"type" tfsdk:"type" doc:"Type that the service files the report under."`
	ObjectType       wire.Text `json:"o_type" tfsdk:"o_type" doc:"Kind of object that the report is stored as."`
	ShortDescription wire.Text `json:"shortDescription" tfsdk:"short_description" doc:"Summary of the report."`
	Created          wire.Time `json:"created" tfsdk:"created" doc:"When the report was made."`
	Modified         wire.Time `json:"modified" tfsdk:"modified" doc:"When the report last changed."`
	Published        wire.Time `json:"published" tfsdk:"published" doc:"When the report was made available."`
}

// PremiumReports reads up to limit reports of a type.
func (c *Client) PremiumReports(ctx context.Context, reportType string, window Window, limit int) (Rows[PremiumReport], error) {
	r := threatAPI("reports", reportType).with(window.query("added_after", "added_before"))
	return getRows[PremiumReport](ctx, c, listing{request: r, field: "rows", pageSize: reportsPerPage, mayNotPage: true}, limit)
}
