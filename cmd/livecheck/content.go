package main

import (
	"context"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/intake"
)

var contentChecks = []check{
	{"report-details", "/report/details serves a report as STIX, under its reportId", (*account).reportDetails},
	{"stix-export", "/stix/v2/export serves STIX, with no version in its path", (*account).stixExport},
	{"taxii2", "the API root lists its collections in TAXII 2.1 or 2.0", (*account).taxii2},
	{"taxii2-paging", "a TAXII 2 collection can be read a part at a time, and gives a cursor", (*account).taxii2Paging},
}

func (a *account) reportDetails(ctx context.Context) finding {
	reports, err := a.PremiumReports(ctx, "threatgroup", client.Window{To: a.Now()}, 1)
	if client.IsNotFound(err) || err == nil && len(reports.Items) == 0 {
		return skip("the account sees no report on a threat group")
	}
	if err != nil {
		return failure(err)
	}
	details, bundle, err := a.ReportByID(ctx, reports.Items[0].ReportID.Value, "")
	file, err := readSTIX(bundle, err)
	return answered(err, "the report has a name: %t; values in it: %d", details.Name.Valid, len(file.Keys)+len(file.Held))
}

func (a *account) stixExport(ctx context.Context) finding {
	file, err := readSTIX(a.ExportObject(ctx, client.ExportQuery{Object: a.ip, Type: a.exportType}))
	return lookedUp(err, "-ip or -export-type", "STIX %s; values in it: %d", file.Version, len(file.Keys)+len(file.Held))
}

// readSTIX reads an answer, unless the request failed.
func readSTIX(answer []byte, err error) (intake.File, error) {
	if err != nil {
		return intake.File{}, err
	}
	file, err := intake.Policy{HoldBadValues: true}.Read(intake.Source{Data: answer, STIXOnly: true})
	if err != nil {
		return intake.File{}, &client.AnswerError{Request: "STIX", Problem: "the answer cannot be read: " + err.Error()}
	}
	return *file, nil
}

func (a *account) taxii2(ctx context.Context) finding {
	root, _ := client.ParseTAXII2Root(a.taxii2Root) // validate has seen it
	collections, err := a.TAXII2Collections(ctx, root)
	return answered(err, "collections listed: %d", len(collections))
}

func (a *account) taxii2Paging(ctx context.Context) finding {
	if a.taxii2Feed == "" {
		return skip("a collection may come only whole, so it needs -taxii2-collection")
	}
	root, _ := client.ParseTAXII2Root(a.taxii2Root)
	objects, err := a.TAXII2Objects(ctx, client.TAXII2Query{Root: root, Collection: a.taxii2Feed, Limit: 2})
	switch {
	case err != nil:
		return failure(err)
	case !objects.Truncated:
		return skip("the collection has too few objects")
	}
	return judge(objects.Cursor.Valid, "after two objects the cursor is %q", objects.Cursor.Value)
}
