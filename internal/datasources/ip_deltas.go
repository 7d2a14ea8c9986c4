package datasources

import (
	"context"
	"errors"
	"math/big"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
)

func ipDeltas() datasource.DataSource {
	type result struct {
		Pull client.Pull `tfsdk:",inline"`

		Restarted bool `tfsdk:"restarted" doc:"Whether pull_id had expired. The rows are then a new base: discard all earlier scores."`
	}
	category := text("category", "Category to pull, in any letter case: one of "+client.CategoryChoices+".",
		client.ParseCategory).required()
	pullID := number("pull_id", "The `next_pull_id` of an earlier read. Without it the whole base is read, which costs a record a row.",
		parsePullID)

	return declare(source[result]{
		name: "ip_deltas",
		description: "Makes one pull of a category's scores: its base, or the changes that follow an earlier pull. " +
			"It needs a paid account. `threatintel_ip_blocklist` follows the whole chain and keeps it between runs.",
		arguments: []declared{category, pullID},
		fetch: func(ctx context.Context, r *read) (result, error) {
			pull, err := r.client.Pull(ctx, client.PullQuery{Category: category.of(r), After: pullID.of(r)})
			restarted := pullID.given(r) && client.HasStatus(err, http.StatusGone)
			if restarted {
				pull, err = r.client.Pull(ctx, client.PullQuery{Category: category.of(r)})
			}
			return result{Pull: pull, Restarted: restarted}, err
		},
	})
}

func parsePullID(value big.Float) (wire.Optional[int64], error) {
	id, accuracy := value.Int64()
	if accuracy != big.Exact || id < 0 {
		return wire.Optional[int64]{}, errors.New("give the next_pull_id of an earlier read, which is a whole number, or leave pull_id out")
	}
	return wire.Optional[int64]{Value: id, Valid: true}, nil
}
