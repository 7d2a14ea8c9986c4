package client

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"terraform-provider-threatintel/internal/client/wire"
)

// assumedTokenLife serves when the answer gives none. A 401 renews the token sooner.
const assumedTokenLife = time.Hour

type tokenGrant struct {
	AccessToken string       `json:"access_token"`
	ExpiresIn   wire.Integer `json:"expires_in"`
}

func (g tokenGrant) wellFormed() bool { return g.AccessToken != "" }

func (c *Client) requestToken(ctx context.Context) (token string, life time.Duration, err error) {
	form := url.Values{
		"grant_type":    {"client_credentials"},
		"client_id":     {c.config.IDPClientID.Value},
		"client_secret": {c.config.IDPClientSecret.Value},
	}
	r := request{service: TokenEndpoint, path: []string{"v1.0", "endpoint", "default", "token"}, maxSize: maxRecordSize}
	grant, err := decode[tokenGrant](ctx, c, r.sending(http.MethodPost, "application/x-www-form-urlencoded", []byte(form.Encode())))
	if !grant.ExpiresIn.Valid {
		return grant.AccessToken, assumedTokenLife, err
	}
	return grant.AccessToken, time.Duration(grant.ExpiresIn.Value) * time.Second, err
}
