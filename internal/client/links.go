package client

import (
	"context"
	"net/http"

	"terraform-provider-threatintel/internal/client/wire"
)

// LinkedCollection is a collection at the far end of a link.
type LinkedCollection struct {
	Collection Collection `tfsdk:",inline"`
	Link       struct {
		CreatedAt     wire.Time `json:"linkCreatedAt" tfsdk:"link_created_at" doc:"When the link was made."`
		CreatedBy     wire.Text `json:"linkCreatedBy" tfsdk:"link_created_by" doc:"Name of the user who made the link."`
		CreatedByUUID wire.Text `json:"linkCreatedByUUID" tfsdk:"link_created_by_uuid" doc:"The service's identifier for that user."`
	} `tfsdk:",inline"`
}

// UnmarshalJSON reads both parts from the one object.
func (l *LinkedCollection) UnmarshalJSON(data []byte) error {
	if err := wire.Unmarshal(data, &l.Collection); err != nil {
		return err
	}
	return wire.Unmarshal(data, &l.Link)
}

// Links lists the linked collections that this account may see.
func (c *Client) Links(ctx context.Context, id string) ([]LinkedCollection, error) {
	return getList[LinkedCollection](ctx, c, casefile(id, "linkedcasefiles"), "linkedcasefiles")
}

// Link links one collection to another.
func (c *Client) Link(ctx context.Context, id, linkedID string) error {
	body := struct {
		LinkTo string `json:"linkTo"`
	}{linkedID}
	_, err := writeJSON(ctx, c, http.MethodPut, casefile(id, "linkedcasefiles"), body, collectionScope(linkedID))
	return err
}

// Unlink removes a link.
func (c *Client) Unlink(ctx context.Context, id, linkedID string) error {
	r := casefile(id, "linkedcasefiles", linkedID)
	r.method = http.MethodDelete
	_, err := c.write(ctx, r, collectionScope(linkedID))
	return err
}
