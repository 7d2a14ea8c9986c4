package client

import (
	"context"
	"errors"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
)

// TAXII2Root is the path of an API root under the server's address. It is empty where that address is the root itself.
type TAXII2Root []string

// ParseTAXII2Root reads a path such as /taxii2.
func ParseTAXII2Root(text string) (TAXII2Root, error) {
	root := strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == '/' })
	climbs := slices.ContainsFunc(root, func(segment string) bool { return strings.Trim(segment, ". ") == "" })
	if climbs || strings.TrimSpace(text) == "" || strings.ContainsAny(text, "?#") || strings.Contains(text, "://") {
		return nil, errors.New("give only a path, such as /taxii2, or / for none. The host goes in the provider's taxii2_url")
	}
	return root, nil
}

// request is a GET under the root. Its 404 proves nothing: TAXII says "none" with an empty list.
func (root TAXII2Root) request(path ...string) request {
	r := request{service: TAXII2, path: slices.Concat(root, path)}
	r.Tiered, r.NoAbsence = true, true
	return r
}

// TAXII2Collection describes a collection of a TAXII 2 server.
type TAXII2Collection struct {
	ID          wire.Text  `json:"id" tfsdk:"id" doc:"Id to give threatintel_taxii2_objects."`
	Title       wire.Text  `json:"title" tfsdk:"title" doc:"Name of the collection."`
	Description wire.Text  `json:"description" tfsdk:"description" doc:"What the collection holds."`
	CanRead     wire.Flag  `json:"can_read" tfsdk:"can_read" doc:"Whether this account may read its objects."`
	CanWrite    wire.Flag  `json:"can_write" tfsdk:"can_write" doc:"Whether this account may add objects."`
	MediaTypes  wire.Names `json:"media_types" tfsdk:"media_types" doc:"Formats that its objects come in."`
}

// TAXII2Collections lists the collections of an API root.
func (c *Client) TAXII2Collections(ctx context.Context, root TAXII2Root) ([]TAXII2Collection, error) {
	r := root.request("collections")
	return once(ctx, c, "taxii2 "+r.key(), unscoped, func() ([]TAXII2Collection, error) {
		var collections []TAXII2Collection
		for list := newTAXII2List(c, r, false); list.more; {
			page, err := list.nextPage(ctx, taxii2PageSize)
			if err != nil {
				return nil, err
			}
			for _, item := range page.items {
				collection, err := parse[TAXII2Collection](c, r, item)
				if err != nil {
					return nil, err
				}
				collections = append(collections, collection)
			}
		}
		return collections, nil
	})
}
