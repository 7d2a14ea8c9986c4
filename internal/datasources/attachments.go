package datasources

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-threatintel/internal/client"
	"terraform-provider-threatintel/internal/client/wire"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/tfutil/diagnose"
)

func collectionAttachments() datasource.DataSource {
	type result struct {
		Attachments []client.Attachment `tfsdk:"attachments" doc:"The attachments, in the service's order."`
		Truncated   bool                `tfsdk:"truncated" doc:"Whether more attachments exist beyond limit."`
	}
	limit := whole("limit", "Most attachments to return, across pages. Default all.", 1).or(client.NoLimit)

	return declare(source[result]{
		name: "collection_attachments",
		description: "Lists a collection's attachments. The service may list report keys among them, " +
			"which the collection's TLP covers." + markingsNote,
		arguments: []declared{collectionIDArgument, limit, showTLPArgument},
		fetch: func(ctx context.Context, r *read) (result, error) {
			rows, err := r.client.Attachments(ctx, collectionIDArgument.of(r), limit.of(r))
			if err == nil && slices.ContainsFunc(rows.Items, holdsKey) {
				return result{rows.Items, rows.Truncated}, r.refuseMarkedContents(ctx, "the keys of")
			}
			return result{rows.Items, rows.Truncated}, explainNotFound(ctx, r, err, nil)
		},
	})
}

func holdsKey(attachment client.Attachment) bool { return attachment.Report.Title.Valid }

var downloadArgument = flag("download", fmt.Sprintf("Whether to fetch the file too, which may have up to %d MiB. "+
	"It is then stored in the plan and the state. Default false.", client.MaxDownloadSize>>20))

func collectionAttachment() datasource.DataSource {
	type result struct {
		Record client.Attachment `tfsdk:",inline"`

		Content wire.Optional[string] `tfsdk:"content_base64" doc:"The file in Base64, verified by its checksums. Null without download."`
	}
	id := text("attachment_id", "Id of the attachment, as `threatintel_collection_attachments` lists it.", client.ParseSegment).required()

	return declare(source[result]{
		name: "collection_attachment",
		description: "Reads one attachment's record and, if asked, its file. One that does not exist is an error. " +
			"The collection's TLP covers the file. So does a marking in its name, or in its content if that is text or an indicator file." +
			markingsNote,
		arguments: []declared{collectionIDArgument, id, downloadArgument, showTLPArgument},
		fetch: func(ctx context.Context, r *read) (result, error) {
			record, err := r.client.Attachment(ctx, collectionIDArgument.of(r), id.of(r))
			if err == nil && (holdsKey(record) || downloadArgument.of(r)) {
				if err := r.refuseMarkedContents(ctx, "the attachments of"); err != nil {
					return result{}, err
				}
			}
			if err != nil || !downloadArgument.of(r) {
				missing := id.refuse("Attachment not found", "The collection has no attachment with the id %q.", id.of(r))
				return result{Record: record}, explainNotFound(ctx, r, err, missing)
			}
			content, err := download(ctx, r, record)
			if err == nil {
				level := markingOf(record.AliasFileName.Value+" "+record.File.Filename.Value, content, tlp.Unmarked)
				err = r.refuseMarked("the file of attachment "+id.of(r), level)
			}
			return result{record, wire.Optional[string]{Value: base64.StdEncoding.EncodeToString(content), Valid: true}}, err
		},
	})
}

func download(ctx context.Context, r *read, record client.Attachment) ([]byte, error) {
	content, err := r.client.Download(ctx, collectionIDArgument.of(r), record)
	switch {
	case errors.Is(err, client.ErrNoFile), errors.Is(err, client.ErrFileTooLarge):
		return nil, downloadArgument.refuse("Attachment cannot be downloaded", "%s Set download = false to read its record alone.",
			diagnose.Sentence(err.Error()))
	case errors.Is(err, client.ErrFileDiffers):
		return nil, downloadArgument.refuse("Download failed its check",
			"%s Nothing was kept. Run again, and if it persists do not trust the file.", diagnose.Sentence(err.Error()))
	case err == nil && !record.HasChecksum():
		r.warn("Download not verified",
			fmt.Sprintf("The record of attachment %q has no checksum to check the file against.", record.ID.Value))
	}
	return content, err
}
