package datasources

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
)

var emptyJSON = regexp.MustCompile(`^\s*(\[\s*\]|\{\s*\}|null)\s*$`)

func tags() datasource.DataSource {
	type record struct {
		JSON wire.Optional[string] `tfsdk:"json" doc:"The answer as it came, since its form is not known. Read it with jsondecode."`
	}
	query := text("query", "Text to search the tags for.", nonBlank).required()

	return declare(source[lookup[record]]{
		name: "tags",
		description: "Searches the tags that users have attached. The answer is stored whole, and may name those users." +
			outsideSpecification,
		arguments: []declared{query},
		fetch: func(ctx context.Context, r *read) (lookup[record], error) {
			answer, err := r.client.SearchTags(ctx, query.of(r))
			result, err := found(record{wire.Some(string(answer))}, err)
			result.Found = result.Found && !emptyJSON.Match(answer)
			return result, err
		},
	})
}

func extensions() datasource.DataSource {
	id := text("id", "Id of one extension.", client.ParseSegment)
	brand := text("brand", "Product family whose extensions to list, in place of `id`.", client.ParseSegment)

	return declare(source[lookup[client.Extensions]]{
		name:        "extensions",
		description: "Reads the app exchange: one extension, those of a brand, or all. Each costs a record." + outsideSpecification,
		arguments:   []declared{id, brand},
		check:       atMostOneOf(id, brand),
		fetch: func(ctx context.Context, r *read) (lookup[client.Extensions], error) {
			answer, err := r.client.Extensions(ctx, id.of(r), brand.of(r))
			if id.given(r) || brand.given(r) { // A 404 for the whole list means that the endpoint is gone.
				answer, err = orEmpty(answer, err)
			}
			return lookup[client.Extensions]{Found: len(answer.Items) > 0, Record: answer}, err
		},
	})
}
