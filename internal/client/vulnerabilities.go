package client

import (
	"context"
	"slices"
	"strconv"

	"terraform-provider-threatintel/internal/client/wire"
)

const vulnerabilitiesPerPage = 200

// VulnerabilityEntry is a Vulnerability with what the service links it to.
type VulnerabilityEntry struct {
	Vulnerability      `tfsdk:",inline"`
	Bulletin           wire.Text  `json:"reference" tfsdk:"reference" doc:"The bulletin, which only a search by bulletin gives."`
	TagName            wire.Text  `json:"tagname" tfsdk:"tagname" doc:"The service's short name for the flaw."`
	ReportConfidence   wire.Text  `json:"report_confidence" tfsdk:"report_confidence" doc:"How sure the report is, such as Confirmed."`
	PlatformsDependent wire.Names `json:"platforms_dependent" tfsdk:"platforms_dependent" doc:"Products that the affected ones run on."`
	References         []struct {
		Name        wire.Text `json:"link_name" tfsdk:"link_name" doc:"Name of the source."`
		Target      wire.Text `json:"link_target" tfsdk:"link_target" doc:"Address of the source."`
		Description wire.Text `json:"description" tfsdk:"description" doc:"What the source says."`
	} `json:"references" tfsdk:"references" doc:"Advisories and other sources."`
	Signatures []struct {
		Coverage wire.Text `json:"coverage" tfsdk:"coverage" doc:"Name of the signature."`
		Date     wire.Time `json:"coverage_date" tfsdk:"coverage_date" doc:"Since when it covers the flaw."`
	} `json:"signatures" tfsdk:"signatures" doc:"Intrusion signatures that cover the flaw."`
}

func (v VulnerabilityEntry) wellFormed() bool { return v.ID.Valid || v.Title.Valid }

// VulnerabilityQuery selects entries by at most one of its first four fields. With none it selects the newest.
type VulnerabilityQuery struct {
	Text, Code, Bulletin string
	ID                   int
	Window               Window // a zero end is open
	Limit                int
}

// FindVulnerabilities reads up to q.Limit entries.
func (c *Client) FindVulnerabilities(ctx context.Context, q VulnerabilityQuery) (Rows[VulnerabilityEntry], error) {
	var (
		entries []VulnerabilityEntry
		err     error
	)
	switch {
	case q.Text != "":
		query := q.Window.query("startDate", "endDate")
		query.Set("q", q.Text)
		if q.Window.To.IsZero() {
			query.Del("endDate")
		}
		return search[VulnerabilityEntry](ctx, c, threatAPI("vulnerabilities", "fulltext").with(query), q.Limit)
	case q.Code != "":
		r := threatAPI("vulnerabilities", "search", q.Code)
		r.variant = "entries" // Vulnerabilities reads the same address.
		entries, err = getList[VulnerabilityEntry](ctx, c, r, "rows")
	case q.Bulletin != "":
		entries, err = getList[VulnerabilityEntry](ctx, c, threatAPI("vulnerabilities", "msid", q.Bulletin), "rows")
	case q.ID != 0:
		entries = make([]VulnerabilityEntry, 1)
		entries[0], err = get[VulnerabilityEntry](ctx, c, threatAPI("vulnerabilities", strconv.Itoa(q.ID)))
	default:
		return c.newestVulnerabilities(ctx, q)
	}
	if err != nil {
		return Rows[VulnerabilityEntry]{}, err
	}
	// These three endpoints take no dates.
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry VulnerabilityEntry) bool {
		reported, dated := entry.Reported.Get()
		return dated && (reported.Before(q.Window.From) || !q.Window.To.IsZero() && reported.After(q.Window.To))
	})
	return firstRows(entries, q.Limit), nil
}

func (c *Client) newestVulnerabilities(ctx context.Context, q VulnerabilityQuery) (Rows[VulnerabilityEntry], error) {
	if q.Window.To.IsZero() || q.Window.To.After(c.Now()) {
		q.Window.To = c.Now()
	}
	query := q.Window.query("startDate", "endDate")
	query.Set("descending", "true")
	newest := listing{request: threatAPI("vulnerabilities").with(query), field: "rows", pageSize: vulnerabilitiesPerPage}
	return getRows[VulnerabilityEntry](ctx, c, newest, q.Limit)
}
