package datasources

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/holdback"
)

func collectionSTIX() datasource.DataSource {
	type result struct {
		Content string    `tfsdk:"content" doc:"The exported document, as text."`
		Found   extracted `tfsdk:",inline"`
		Version string    `tfsdk:"stix_version" doc:"Version that the document declares, such as 1.2."`
	}
	return declare(source[result]{
		name: "collection_stix",
		description: fmt.Sprintf("Exports a collection as STIX 1, of up to %d MiB, and reads its indicators.", finding.MaxSize>>20) +
			markingsNote,
		arguments: []declared{collectionIDArgument},
		fetch: func(ctx context.Context, r *read) (result, error) {
			content, document, err := r.client.ExportSTIX(ctx, collectionIDArgument.of(r))
			if err != nil {
				return result{}, explainNotFound(ctx, r, err, err)
			}
			found, err := extract(r, "collection "+collectionIDArgument.of(r), holdback.Policy{}, document)
			return result{content, found, document.Version}, err
		},
	})
}
