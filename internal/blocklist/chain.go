package blocklist

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
)

const (
	// maxDeltas is the most that one run follows: three weeks' worth, at one every 15 minutes.
	maxDeltas = 2000

	// maxBases allows for the daily base being replaced while its chain is read.
	maxBases = 2

	// maxEmptyDeltas in a row end a chain. An empty delta under a new id may be a quiet quarter of an hour with more to come,
	// or the way that the service says "nothing newer", for ever. A base lasts a day, which has 96 deltas.
	maxEmptyDeltas = 100
)

// errRefused marks the service's refusal of the pull id that a cache held.
var errRefused = errors.New("the service refused the cached pull id")

// chain is a category's scores after a base and its deltas up to pullID. The zero value has no base yet.
type chain struct {
	scores table
	pullID wire.Optional[int64]
}

// follower brings one category up to date. After a failure its chain is as far as it got.
type follower struct {
	chain
	client   *client.Client
	category client.Category

	bases     int  // pulled so far
	changed   bool // since the cache was read
	emptyBase bool // the chain started with no rows
	warnings  []string
}

// chainToCache is the zero chain if the base was empty. That is more likely a fault than a fact, and no delta would repair it.
func (f *follower) chainToCache() chain {
	if f.emptyBase {
		return chain{}
	}
	return f.chain
}

func (f *follower) catchUp(ctx context.Context) error {
	if f.pullID.Valid {
		err := f.followDeltas(ctx)
		switch {
		case expired(err):
			f.discard(ctx)
		case !f.changed && refusesPullID(err):
			// The chain is kept until a base replaces it, in case every request is being refused.
			f.warnings = append(f.warnings,
				fmt.Sprintf("The service refused the cached pull id of %s (%s), so its base was pulled again.", f.category, err))
		case !f.changed && client.IsNotFound(err):
			return fmt.Errorf("%w: %w", errRefused, err)
		default:
			return err
		}
	}
	for {
		err := f.pullBase(ctx)
		if err == nil {
			err = f.followDeltas(ctx)
		}
		if !expired(err) {
			return err
		}
		f.discard(ctx)
		if f.bases == maxBases {
			return fmt.Errorf("the service expired %d new chains in a row (410 Gone); run again later", maxBases)
		}
	}
}

func expired(err error) bool { return client.HasStatus(err, http.StatusGone) }

// refusesPullID reports a status that blames an argument. Sending the same id would fail in every later run.
func refusesPullID(err error) bool {
	return slices.ContainsFunc([]int{http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity},
		func(status int) bool { return client.HasStatus(err, status) })
}

func (f *follower) discard(ctx context.Context) {
	tflog.Info(ctx, "Discarding an expired chain")
	f.chain, f.changed = chain{}, true
}

func (f *follower) pullBase(ctx context.Context) error {
	tflog.Info(ctx, "Pulling the base")
	f.bases++
	base, err := f.pull(ctx, wire.Optional[int64]{})
	if base.pullID.Valid {
		f.chain, f.changed, f.emptyBase = base, true, base.scores.len() == 0
	}
	return err
}

// followDeltas ends at an unchanged pull id, or after maxEmptyDeltas empty deltas.
func (f *follower) followDeltas(ctx context.Context) error {
	// Deltas are gathered apart, so that the large table is copied once.
	var changes table
	defer func() { f.scores = f.scores.with(changes) }()

	sent, emptyInARow := map[int64]bool{}, 0
	for len(sent) < maxDeltas {
		sent[f.pullID.Value] = true
		delta, err := f.pull(ctx, f.pullID)
		if !delta.pullID.Valid {
			return err
		}
		empty, repeated := delta.scores.len() == 0, sent[delta.pullID.Value]
		if repeated && !empty && delta.pullID != f.pullID {
			return fmt.Errorf("the service's deltas go round in a circle, back to pull id %d; run again later", delta.pullID.Value)
		}
		f.changed = f.changed || !empty || delta.pullID != f.pullID
		changes, f.pullID = changes.with(delta.scores), delta.pullID
		if emptyInARow++; !empty {
			emptyInARow = 0
		}
		if repeated || emptyInARow == maxEmptyDeltas || err != nil {
			return err
		}
	}
	return fmt.Errorf("the chain was still not current after %d deltas; the next run goes on from there", maxDeltas)
}

// pull gives the zero chain on a failure. A pull that passed max_records is paid for, so it comes beside the error.
func (f *follower) pull(ctx context.Context, after wire.Optional[int64]) (chain, error) {
	pull, err := f.client.Pull(ctx, client.PullQuery{Category: f.category, After: after, Restarts: max(f.bases-1, 0)})
	if !pull.ID.Valid {
		return chain{}, err
	}
	tflog.Info(ctx, "Pulled scores", map[string]any{"base": !after.Valid, "rows": len(pull.Rows), "pull_id": pull.ID.Value})
	scores, unreadable := tableOf(pull.Rows)
	if unreadable != nil {
		return chain{}, unreadable
	}
	return chain{scores: scores, pullID: pull.ID.Optional}, err
}
