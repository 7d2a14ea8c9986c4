package client

import (
	"context"
	"path"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/client/transport"
)

func (c *Client) target(r request) (string, error) {
	if err := c.Ready(r.service); err != nil {
		return "", err
	}
	if r.address != nil {
		return r.address.String(), nil
	}
	for _, segment := range r.path {
		if _, err := ParseSegment(segment); err != nil {
			return "", err
		}
	}
	target := c.settings(r.service)[0].Value + r.escapedPath()
	if len(r.query) > 0 {
		// Not every server reads "+" as a space.
		target += "?" + strings.ReplaceAll(r.query.Encode(), "+", "%20")
	}
	return target, nil
}

// exchange returns an answer that proves the request done, with its status and header. It neither remembers nor counts it: see get.
func (c *Client) exchange(ctx context.Context, r request) (transport.Answer, error) {
	r.service = c.serving(r.service)
	target, err := c.target(r)
	if err != nil {
		return transport.Answer{}, err
	}
	endpoint, tiered := r.endpoint()
	r.Tiered = tiered
	return c.transportFor(r)(ctx, transport.Request{
		Service: r.service, Method: r.verb(), URL: target, Path: r.escapedPath(), Header: r.header, Body: r.body,
		MaxSize: r.sizeLimit(), MaxItems: r.itemLimit(), Stream: r.stream, Endpoint: endpoint, Traits: r.Traits,
	})
}

// send is exchange for a caller that needs only the body.
func (c *Client) send(ctx context.Context, r request) ([]byte, error) {
	answer, err := c.exchange(ctx, r)
	return answer.Body, err
}

// tieredAreas are the paths that only some subscriptions have.
var tieredAreas = []string{"/ipr/deltas", "/url/host/early_warning", "/xfti", "/taxii2", "/reports", "/report"}

// endpoint leaves out the value that a request looks up, so that one refusal covers all the lookups of a kind.
func (r request) endpoint() (name string, tiered bool) {
	whole := r.escapedPath()
	if r.Tiered || slices.ContainsFunc(tieredAreas, func(area string) bool { return strings.HasPrefix(whole+"/", area+"/") }) {
		return whole, true
	}
	if len(r.path) > 1 {
		return path.Dir(whole) + "/*", false
	}
	return whole, false
}
