package client

import (
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // The service's own checksum.
	"crypto/sha256"
	"errors"
	"fmt"
)

// MaxDownloadSize bounds an attachment's file, which the plan and the state each hold in full.
const MaxDownloadSize = 32 << 20

// Why an attachment's file is not handed over.
var (
	ErrNoFile       = errors.New("the attachment has no file")
	ErrFileTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxDownloadSize>>20)
	ErrFileDiffers  = errors.New("the file that came is not the one that its record describes")
)

// Download fetches an attachment's file and checks it against the record.
func (c *Client) Download(ctx context.Context, id string, attachment Attachment) ([]byte, error) {
	name := cmp.Or(attachment.File.Filename.Value, attachment.AliasFileName.Value)
	switch {
	case name == "":
		return nil, ErrNoFile
	case attachment.File.Length.Value > MaxDownloadSize:
		return nil, fmt.Errorf("%w: it has %d bytes", ErrFileTooLarge, attachment.File.Length.Value)
	}
	r := casefile(id, "attachments", attachment.ID.Value, name).accepting("*/*")
	r.MayLeaveHost, r.Verbatim, r.maxSize = true, true, MaxDownloadSize
	content, err := getBytes(ctx, c, r)
	if err == nil {
		err = attachment.verify(content)
	}
	if err != nil {
		return nil, err
	}
	return content, nil
}

// HasChecksum reports whether a download can be checked by more than its length.
func (a Attachment) HasChecksum() bool { return a.SHA256.Valid || a.MD5.Valid }

func (a Attachment) verify(content []byte) error {
	differs := func(checksum, got, want string) error {
		return fmt.Errorf("%w: its %s checksum is %s, and the record has %.64s", ErrFileDiffers, checksum, got, want)
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(content)); a.SHA256.Valid && got != a.SHA256.Value {
		return differs("SHA-256", got, a.SHA256.Value)
	}
	if got := fmt.Sprintf("%x", md5.Sum(content)); a.MD5.Valid && got != a.MD5.Value { //nolint:gosec // The service's own checksum.
		return differs("MD5", got, a.MD5.Value)
	}
	if length := a.File.Length; !a.HasChecksum() && length.Valid && length.Value != int64(len(content)) {
		return fmt.Errorf("%w: it has %d bytes, and the record has %d", ErrFileDiffers, len(content), length.Value)
	}
	return nil
}

// ExportSTIX returns a collection as STIX. The caller checks that it is.
func (c *Client) ExportSTIX(ctx context.Context, id string) ([]byte, error) {
	return getBytes(ctx, c, casefile(id, "stix").accepting("application/stix, application/xml;q=0.9, */*;q=0.1"))
}
