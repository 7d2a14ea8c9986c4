package resources

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-threatintel/internal/client"
)

// checkRecordLimit fails a plan whose apply could not learn, within max_records, what the collection already holds.
func (s *service) checkRecordLimit(ctx context.Context, collectionID types.String, remembered storedListing, diags *diag.Diagnostics) {
	id, limit := collectionID.ValueString(), s.client.MaxRecords()
	if limit == 0 || collectionID.IsUnknown() || !s.reachable() || diags.HasError() {
		return
	}
	action := "count the attachments of collection " + id
	held, unlock, err := s.run.openCollection(ctx, id)
	if failed(diags, action, err) {
		return
	}
	defer unlock()
	if s.run.hasWritten(id) { // Apply plans again, and must not stop at the rows that it has added itself.
		return
	}
	rows, err := held.rowsToRead(client.WithoutRecordLimit(ctx), remembered)
	if failed(diags, action, err) {
		return
	}
	if total := s.run.planToRead(id, rows); rows > 0 && total > limit {
		diags.AddAttributeError(collectionIDPath, "Stopped by max_records", fmt.Sprintf(
			"The apply must read %d rows of collection %s, so that it sends nothing twice. That brings it to %d records, "+
				"and max_records is %d. Nothing was sent. Raise max_records in the provider block for this one change.",
			rows, id, total, limit))
	}
}

// rememberedIn is the listing that the apply of a collection_reports will start from. A create or a replacement has none.
func rememberedIn(ctx context.Context, req resource.ModifyPlanRequest, collectionID types.String, diags *diag.Diagnostics) storedListing {
	var priorID types.String
	if diags.Append(req.State.GetAttribute(ctx, collectionIDPath, &priorID)...); !priorID.Equal(collectionID) {
		return storedListing{}
	}
	return listingEntry.load(ctx, req.Private, diags)
}

// rowsToRead is the number of rows that a write must read first.
func (v *inventory) rowsToRead(ctx context.Context, remembered storedListing) (int, error) {
	known := remembered.Outline.size()
	v.probe.locate(ctx, remembered.Outline, true)
	if err := v.probe.takeError(); errors.Is(err, errMustList) || remembered.Partial {
		known = 0
	} else if err != nil {
		return 0, err
	}
	if v.listed {
		return v.known.outline.size() - known, nil
	}
	size := v.probe.size(ctx, remembered.Outline.size())
	err := v.probe.takeError()
	if !errors.Is(err, errMustList) {
		return size - known, err
	}
	if err = v.list(ctx); err != nil {
		return 0, err
	}
	return v.known.outline.size(), nil
}
