package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/client/wire"
)

// ExportQuery names what to export. Version may be empty, which takes the older path that has none.
type ExportQuery struct {
	Object, Type, Version string
	FullReport            bool
}

// ExportObject returns what the service knows about an object, as STIX 2. The caller checks that it is.
func (c *Client) ExportObject(ctx context.Context, q ExportQuery) ([]byte, error) {
	path := []string{"stix", "v2", "export"}
	if q.Version != "" {
		path = append(path, q.Version)
	}
	return getBytes(ctx, c, threatAPI(append(path, q.Object, q.Type, strconv.FormatBool(q.FullReport))...))
}

// ReportDetails is the "report" object in a report's bundle. Its x_com_ibm_tags name users, so they are not read.
type ReportDetails struct {
	ID               wire.Text  `json:"id" tfsdk:"stix_id" doc:"STIX identifier of the report."`
	Name             wire.Text  `json:"name" tfsdk:"name" doc:"Title of the report."`
	Description      wire.Text  `json:"description" tfsdk:"description" doc:"Text of the report."`
	ShortDescription wire.Text  `json:"x_com_ibm_short_description" tfsdk:"short_description" doc:"Summary of the report."`
	HTMLContent      wire.Text  `json:"x_com_ibm_html_content" tfsdk:"html_content" doc:"The report as HTML, unchecked."`
	Labels           wire.Names `json:"labels" tfsdk:"labels" doc:"Terms that describe the report."`
	Created          wire.Time  `json:"created" tfsdk:"created" doc:"When the report was made."`
	Modified         wire.Time  `json:"modified" tfsdk:"modified" doc:"When the report last changed."`
	Published        wire.Time  `json:"published" tfsdk:"published" doc:"When the report was made available."`
}

// olderReportPaths are where the API of 2020 served each type of report.
var olderReportPaths = map[string]string{"threatgroup": "threat_groups", "industry": "industries", "malware": "malware_analysis"}

// ReportByID reads a premium report and its bundle. With its type, the older path is tried where the newer one gives 404.
func (c *Client) ReportByID(ctx context.Context, id, reportType string) (ReportDetails, []byte, error) {
	r := threatAPI("report", "details", id)
	bundle, err := getBytes(ctx, c, r)
	if older, has := olderReportPaths[reportType]; has && statusOf(err) == http.StatusNotFound {
		newerErr := err
		r = threatAPI(older, id)
		r.Tiered = true
		if bundle, err = getBytes(ctx, c, r); statusOf(err) == http.StatusNotFound && IsNotFound(newerErr) {
			err = newerErr // The API has answered, and the older path may be gone.
		}
	}
	if err != nil {
		return ReportDetails{}, nil, err
	}
	details, err := c.reportIn(r, textcode.Decode(bundle), id)
	return details, bundle, err
}

// reportIn reads the report with this id, or else the first: a bundle may also hold the reports that one refers to.
// Objects of other types are passed over, since they may use the same property names for other things.
func (c *Client) reportIn(r request, bundle []byte, id string) (ReportDetails, error) {
	content, err := parse[struct{ Objects []json.RawMessage }](c, r, bundle)
	reports := slices.DeleteFunc(content.Objects, func(object json.RawMessage) bool { return headOf(object).Type != "report" })
	if err != nil || len(reports) == 0 {
		return ReportDetails{}, err
	}
	asked := slices.IndexFunc(reports, func(report json.RawMessage) bool { return strings.HasSuffix(headOf(report).ID, id) })
	return parse[ReportDetails](c, r, reports[max(asked, 0)])
}

// statusOf is the status of a refusal, whoever sent it, and 0 for any other error.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Status
	}
	return 0
}
