package resources

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-threatintel/internal/client"
)

// outlineEntry is the list in which the file was last looked for. While it has no attachment id, a refresh reads only newer rows.
const outlineEntry privateEntry[outline] = "outline"

// refreshAttachment finds an attachment that shows late, and removes the resource if one that was shown is gone.
func (r *collectionSTIX) refreshAttachment(
	ctx context.Context, state *stixModel, sums checksums, searched outline, resp *resource.ReadResponse,
) {
	id, attachmentID := state.CollectionID.ValueString(), state.AttachmentID.ValueString()
	action := "read the attachments of collection " + id
	if attachmentID != "" {
		// One record, where the list may hold every key of the collection.
		if err := r.client.CheckAttachment(ctx, id, attachmentID); !client.IsNotFound(err) {
			failed(&resp.Diagnostics, action, err)
			return
		}
		searched = nil
	}
	held, unlock, err := r.run.openCollection(ctx, id)
	if failed(&resp.Diagnostics, action, err) {
		return
	}
	defer unlock()
	files, now, err := held.filesSince(ctx, searched)
	if err == nil && held.null && (len(searched) > 0 || attachmentID != "") {
		err = errNullList
	}
	if failed(&resp.Diagnostics, action, err) {
		return
	}

	i := slices.IndexFunc(files, func(file client.Holding) bool {
		return sums.match(file) || attachmentID != "" && file.ID.Value == attachmentID
	})
	if i >= 0 {
		state.AttachmentID = optionalString(files[i].ID)
		resp.Diagnostics.Append(resp.State.Set(ctx, state)...)
	} else if held.listed && attachmentID != "" {
		resp.State.RemoveResource(ctx)
	}
	if held.wasCostly() {
		outlineEntry.save(ctx, resp.Private, now, &resp.Diagnostics)
	}
}

// filesSince returns at least the files that have come since the outline was taken, and the outline of the list as it is now.
func (v *inventory) filesSince(ctx context.Context, earlier outline) (files []client.Holding, now outline, err error) {
	if !v.listed {
		read := v.probe.newRows(ctx, earlier)
		if err = v.probe.takeError(); !errors.Is(err, errMustList) {
			v.rowsRead += max(read.landmarks.size()-earlier.size(), 0)
			return read.files, read.landmarks.thinned(), err
		}
	}
	if err = v.listOnce(ctx); err != nil || !v.listed {
		return nil, earlier, err
	}
	return v.files, v.known.outline, nil
}
