package datasources

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
)

func signatures() datasource.DataSource {
	type result struct {
		Found      bool               `tfsdk:"found" doc:"Whether any signature matches."`
		Signatures []client.Signature `tfsdk:"signatures" doc:"The signatures, in the service's order."`
		Truncated  bool               `tfsdk:"truncated" doc:"Whether more signatures exist beyond limit."`
	}
	id := text("id", "Number or name of one signature.", client.ParseSegment)
	query := text("query", "Text to search the signatures for.", nonBlank)
	update := text("xpu", "A content update whose signatures to list, such as `XPU 12.345`. The number alone will do.", parseUpdate)
	limit := limitOf("signatures", 10000)

	return declare(source[result]{
		name:        "signatures",
		description: "Reads intrusion signatures by one of `id`, `query` and `xpu`. Each costs a record." + outsideSpecification,
		arguments:   []declared{id, query, update, limit},
		check:       exactlyOneOf(id, query, update),
		fetch: func(ctx context.Context, r *read) (result, error) {
			hits, err := orEmpty(r.client.FindSignatures(ctx, client.SignatureQuery{
				ID: id.of(r), Text: query.of(r), Update: update.of(r), Limit: limit.of(r),
			}))
			limit.warnIfCut(r, "signatures", hits.Truncated)
			return result{len(hits.Items) > 0, hits.Items, hits.Truncated}, err
		},
	})
}

var updateNumber = regexp.MustCompile(`(?i)^\s*(?:XPU)?\s*(\d+\.\d+)\s*$`)

func parseUpdate(text string) (string, error) {
	return client.ParseSegment(updateNumber.ReplaceAllString(text, "XPU $1"))
}
