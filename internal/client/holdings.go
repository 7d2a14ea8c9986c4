package client

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"terraform-provider-threatintel/internal/client/wire"
)

// Holding is the little of an attachment that tells whether a key or a file is already there.
// Reading no more keeps a large collection small in memory, and an odd field from blocking a plan.
type Holding struct {
	ID     wire.Text
	MD5    wire.Digest
	SHA256 wire.Digest
	Report Report
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (h *Holding) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return errors.New("an attachment is not an object")
	}
	return wire.EachField(decoder, func(name []byte) error {
		switch {
		case wire.IsNamed(name, "id"):
			return wire.ReadValue(decoder, &h.ID)
		case wire.IsNamed(name, "md5checksum"):
			return wire.ReadValue(decoder, &h.MD5)
		case wire.IsNamed(name, "sha256"):
			return wire.ReadValue(decoder, &h.SHA256)
		case wire.IsNamed(name, "report"):
			return h.Report.UnmarshalJSONFrom(decoder)
		}
		return wire.ReadValue(decoder, nil)
	})
}

// Blank implements wire.Row.
func (h *Holding) Blank() bool { return *h == Holding{} }

func (h Holding) wellFormed() bool { return !h.Blank() }

const holdingsPerPage = 10_000

// holdingsListing has caps that fit a service which ignores limit, and sends a large collection whole.
func holdingsListing(id string) listing {
	l := attachmentListing(casefile(id, "attachments"))
	l.pageSize, l.request.variant, l.request.maxSize, l.request.maxRows = holdingsPerPage, "holdings", 1<<30, 2_000_000
	return l
}

// Holdings lists all of a small collection's attachments.
func (c *Client) Holdings(ctx context.Context, id string) ([]Holding, error) {
	rows, err := getRows[Holding](ctx, c, holdingsListing(id), NoLimit)
	return rows.Items, err
}

// EachHolding hands over all of a collection's attachments, a page at a time, and remembers none.
// A list that is null may be empty or may have failed, which only the caller can know.
func (c *Client) EachHolding(ctx context.Context, id string, visit func([]Holding)) (null bool, err error) {
	var last Holding
	count, l := 0, holdingsListing(id)
	_, err = eachPage(ctx, c, l, NoLimit, func(page []Holding) {
		if null = page == nil; len(page) > 0 {
			count, last = count+len(page), page[len(page)-1]
			visit(page)
		}
	})
	if err != nil || !null {
		return false, err
	}
	// Null is the end only if it is so again: the last row, if there is one, must come alone when two are asked for.
	end, _, err := readPage[Holding](WithoutRecordLimit(ctx), c, l, max(count-1, 0), 2, false)
	if err == nil && (len(end) != min(count, 1) || count > 0 && end[0] != last) {
		err = l.request.unusable("the page after %d rows is null, and the list does not end there", count)
	}
	return count == 0, err
}

// HoldingsAt reads one page of up to size attachments. It proves nothing about the rest.
func (c *Client) HoldingsAt(ctx context.Context, id string, skip, size int) ([]Holding, error) {
	page, _, err := readPage[Holding](ctx, c, holdingsListing(id), skip, min(size, holdingsPerPage), false)
	return page, err
}

// CheckAttachment fails with the API's 404 if the collection has no such attachment.
func (c *Client) CheckAttachment(ctx context.Context, id, attachmentID string) error {
	r := casefile(id, "attachments", attachmentID)
	r.variant = "holding"
	_, err := get[Holding](ctx, c, r)
	return err
}
