package datasources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

func collectionSTIX() datasource.DataSource {
	type result struct {
		Content string    `tfsdk:"content" doc:"The exported document, as text."`
		Found   extracted `tfsdk:",inline"`
		Version string    `tfsdk:"stix_version" doc:"Version that the document declares, such as 1.2."`
	}
	return declare(source[result]{
		name: "collection_stix",
		description: fmt.Sprintf("Exports a collection as STIX 1, of up to %d MiB, and reads its indicators. "+
			"The collection's own TLP covers all of the export.", record.MaxSize>>20) + markingsNote,
		arguments: withPolicy(collectionIDArgument),
		fetch: func(ctx context.Context, r *read) (result, error) {
			policy, err := r.feedPolicy()
			if err != nil {
				return result{}, err
			}
			export := intake.Source{Name: "the export of collection " + collectionIDArgument.of(r)}
			if export.Marking, err = r.markingOfCollection(ctx); err != nil {
				return result{}, err
			}
			if export.Data, err = r.client.ExportSTIX(ctx, collectionIDArgument.of(r)); err != nil {
				return result{}, err
			}
			found, file, err := r.readExport(policy, export)
			if err != nil {
				return result{}, err
			}
			return result{textcode.Text(export.Data), found, file.Version}, nil
		},
	})
}
