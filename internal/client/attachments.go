package client

import (
	"context"

	"terraform-provider-threatintel/internal/client/wire"
)

const attachmentsPerPage = 1000

// Attachment is a file in a collection, or a report that the service lists among them.
type Attachment struct {
	ID         wire.Text `json:"id" tfsdk:"id" doc:"The service's identifier for the attachment."`
	Type       wire.Text `json:"type" tfsdk:"type" doc:"Kind of item, such as attachment."`
	AttachedTo wire.Text `json:"attachedTo" tfsdk:"attached_to" doc:"Id of the collection that holds it."`
	AttachedAt wire.Time `json:"attachedAt" tfsdk:"attached_at" doc:"When it was added."`
	AttachedBy struct {
		Name         wire.Text `json:"name" tfsdk:"name" doc:"Name that the user goes by."`
		UserID       wire.Text `json:"userid" tfsdk:"user_id" doc:"The service's identifier for the user."`
		UserUniqueID wire.Text `json:"userUniqueID" tfsdk:"user_unique_id" doc:"A second identifier that the service keeps for the user."`
	} `json:"attachedBy" tfsdk:"attached_by" doc:"The user who added it."`
	Imported      wire.Flag   `json:"imported" tfsdk:"imported" doc:"Whether it came through an import."`
	SafeFile      wire.Flag   `json:"safeFile" tfsdk:"safe_file" doc:"Whether the service judges the file safe."`
	MD5           wire.Digest `json:"md5checksum" tfsdk:"md5_checksum" doc:"MD5 hash of the file's bytes."`
	SHA256        wire.Digest `json:"sha256" tfsdk:"sha256" doc:"SHA-256 hash of the file's bytes."`
	AliasFileName wire.Text   `json:"aliasFileName" tfsdk:"alias_file_name" doc:"Name that the file had when it was uploaded."`
	File          struct {
		Filename    wire.Text    `json:"filename" tfsdk:"filename" doc:"Name under which the service stores the file."`
		Length      wire.Integer `json:"length" tfsdk:"length" doc:"Size of the file in bytes."`
		ContentType wire.Text    `json:"content_type" tfsdk:"content_type" doc:"Media type of the file."`
	} `json:"file" tfsdk:"file" doc:"The stored file. Its fields are null for an item that has none."`
	Report Report `json:"report" tfsdk:"report" doc:"The report key that the item stands for. Its fields are null for a plain file."`
}

func (a Attachment) wellFormed() bool { return a.ID.Valid }

// Attachments lists up to limit of a collection's attachments, in pages.
func (c *Client) Attachments(ctx context.Context, id string, limit int) (Rows[Attachment], error) {
	return getRows[Attachment](ctx, c, attachmentListing(casefile(id, "attachments")), limit)
}

func attachmentListing(r request) listing {
	return listing{request: r, field: "attachments", pageSize: attachmentsPerPage, mayNotPage: true}
}

// Attachment reads one attachment's record.
func (c *Client) Attachment(ctx context.Context, id, attachmentID string) (Attachment, error) {
	return get[Attachment](ctx, c, casefile(id, "attachments", attachmentID))
}
