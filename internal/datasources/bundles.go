package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/intake"
)

func report() datasource.DataSource {
	type record struct {
		Details client.ReportDetails `tfsdk:",inline"`
		Values  extracted            `tfsdk:",inline"`
	}
	id := text("id", "Id of the report, as `threatintel_reports` lists it under `report_id`.", client.ParseSegment).required()
	reportType := text("type", "Type of the report: "+codeList(client.ReportTypes)+". With it, a threat group, an industry or "+
		"a malware analysis is also looked for at the path that the service had for it in 2020.", oneOf(client.ReportTypes...))

	return declare(source[lookup[record]]{
		name: "report",
		description: "Reads one premium report, such as a threat group's profile or a malware analysis, and the indicators in it." +
			outsideSpecification + markingsNote,
		arguments: withPolicy(id, reportType),
		fetch: func(ctx context.Context, r *read) (lookup[record], error) {
			policy, err := r.feedPolicy()
			if err != nil {
				return lookup[record]{}, err
			}
			details, bundle, err := r.client.ReportByID(ctx, id.of(r), reportType.of(r))
			if err != nil {
				return found(record{}, err)
			}
			values, _, err := r.readExport(policy, intake.Source{Name: "report " + id.of(r), Data: bundle})
			return found(record{details, values}, err)
		},
	})
}

func stixExport() datasource.DataSource {
	type record struct {
		Content wire.Optional[string] `tfsdk:"content" doc:"The exported document, as text."`
		Values  extracted             `tfsdk:",inline"`
	}
	object := text("object", "What to export, such as an address, a URL or a hash. It is sent as written.", client.ParseSegment).required()
	kind := text("type", "The service's name for the kind of object. The names are not documented, so it is sent as written, "+
		"and a wrong one may give `found = false`.", client.ParseSegment).required()
	full := flag("full_report", "Whether to ask for the full report. Default false.")
	version := text("stix_version", "`\"2.0\"` or `\"2.1\"`. Leave it out for a service whose path takes no version.", oneOf("2.0", "2.1"))

	return declare(source[lookup[record]]{
		name: "stix_export",
		description: "Exports what the service knows about one object as STIX 2, and reads its indicators." +
			outsideSpecification + markingsNote,
		arguments: withPolicy(object, kind, full, version),
		fetch: func(ctx context.Context, r *read) (lookup[record], error) {
			policy, err := r.feedPolicy()
			if err != nil {
				return lookup[record]{}, err
			}
			bundle, err := r.client.ExportObject(ctx, client.ExportQuery{
				Object: object.of(r), Type: kind.of(r), FullReport: full.of(r), Version: version.of(r),
			})
			if err != nil {
				return found(record{}, err)
			}
			values, _, err := r.readExport(policy, intake.Source{Name: "the export", Data: bundle})
			return found(record{wire.Some(textcode.Text(bundle)), values}, err)
		},
	})
}
