package resources

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/resources/reading"
	"terraform-provider-threatintel/internal/stixexport/publish"
)

// successor is the plan of a new resource. In a replacement, Terraform gives it to Delete as private state.
// Delete then hands the ledger to Create, in place of revoking everything.
type successor struct {
	Owner  string          `json:"owner"`
	Review reading.History `json:"review"`
	Digest string          `json:"digest"`
	// The counts are nil if they were planned as unknown.
	KeyCounts  map[string]int `json:"key_counts,omitzero"`
	HeldCounts map[string]int `json:"held_counts,omitzero"`
}

const successorEntry privateEntry[successor] = "successor"

func successorOf(ctx context.Context, plan *publicationModel, diags *diag.Diagnostics) successor {
	next := successor{Owner: plan.owner(), Review: reading.HistoryOf(plan.Review), Digest: plan.ChangeSHA256.ValueString()}
	if !plan.KeyCounts.IsUnknown() {
		diags.Append(plan.KeyCounts.ElementsAs(ctx, &next.KeyCounts, false)...)
		diags.Append(plan.HeldBackCounts.ElementsAs(ctx, &next.HeldCounts, false)...)
	}
	return next
}

// restore gives the plan that Terraform makes between Delete and Create the results of the approved one.
func (s *successor) restore(plan *publicationModel) {
	plan.Review, plan.ChangeSHA256 = s.Review.Value(), types.StringValue(s.Digest)
	if s.KeyCounts != nil {
		plan.KeyCounts, plan.HeldBackCounts = countsValue(s.KeyCounts), countsValue(s.HeldCounts)
	}
}

// checkFiles ties the files to the approved plan, which restore keeps Terraform from doing.
func (s *successor) checkFiles(read *reading.Result, diags *diag.Diagnostics) {
	if publish.NewLedger().Compare(publish.Want(read.Batch), read.ValidAt()).Digest() != s.Digest {
		diags.AddError("The values differ from the plan",
			"A file has changed, or a value has expired, since the plan was made. Nothing was sent. Plan again.")
	}
}

// publications is what a run knows of each owner.
type publications struct{ byOwner sync.Map }

type publication struct {
	sync.Mutex
	planned   *reading.Arguments
	refreshed *publish.Ledger // Read's, for the plan of a replacement, which Terraform gives no prior state
	ledger    *publish.Ledger // the one that Delete handed over, and then Create's
	successor *successor      // set when Delete does so
	created   bool
}

func (p *publications) lock(owner string) *publication {
	stored, _ := p.byOwner.LoadOrStore(owner, &publication{})
	shared, _ := stored.(*publication)
	shared.Lock()
	return shared
}

// inherited returns the ledger that a refresh found, and the plan to which Delete has handed one over. Either may be nil.
func (p *publications) inherited(owner string) (refreshed *publish.Ledger, handedOver *successor) {
	shared := p.lock(owner)
	defer shared.Unlock()
	return shared.refreshed, shared.successor
}

// claim reports whether no other resource was planned for the owner. One resource may be planned twice, with the same arguments.
func (p *publications) claim(owner string, arguments reading.Arguments) bool {
	shared := p.lock(owner)
	defer shared.Unlock()
	if shared.planned == nil {
		shared.planned = &arguments
	}
	return owner == "" || shared.planned.Equal(arguments)
}
