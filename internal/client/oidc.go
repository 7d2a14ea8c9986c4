package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"terraform-provider-threatintel/internal/client/wire"
)

const (
	wellKnownPath    = "/.well-known/openid-configuration"
	maxDiscoverySize = 1 << 20
)

// OpenIDProvider is what an OpenID provider says of itself in its discovery document.
type OpenIDProvider struct {
	DiscoveryEndpoint string `json:"-" tfsdk:"discovery_endpoint" doc:"URL of the document, as the proxy's discovery_endpoint takes it."`

	Issuer wire.Text `json:"issuer" tfsdk:"issuer" doc:"The provider's identifier, as in the iss claim of its tokens."`

	IntrospectionEndpoint wire.Text `json:"introspection_endpoint" tfsdk:"introspection_endpoint" doc:"URL for introspection, or null."`

	AuthorizationEndpoint wire.Text `json:"authorization_endpoint" tfsdk:"authorization_endpoint" doc:"URL at which users sign in."`

	TokenEndpoint wire.Text `json:"token_endpoint" tfsdk:"token_endpoint" doc:"URL at which a code is exchanged for tokens."`

	UserinfoEndpoint wire.Text `json:"userinfo_endpoint" tfsdk:"userinfo_endpoint" doc:"URL that gives a user's claims."`

	RevocationEndpoint wire.Text `json:"revocation_endpoint" tfsdk:"revocation_endpoint" doc:"URL at which a token is withdrawn."`
	EndSessionEndpoint wire.Text `json:"end_session_endpoint" tfsdk:"end_session_endpoint" doc:"URL to which users are sent to sign out."`
	JWKSURI            wire.Text `json:"jwks_uri" tfsdk:"jwks_uri" doc:"URL of the keys that verify the provider's tokens."`

	Scopes wire.Names `json:"scopes_supported" tfsdk:"scopes_supported" doc:"Scopes that the provider advertises; it may accept others."`

	Claims wire.Names `json:"claims_supported" tfsdk:"claims_supported" doc:"Claims that it may supply, as for mapped_identity."`

	ResponseTypes wire.Names `json:"response_types_supported" tfsdk:"response_types_supported" doc:"Values for response_type."`

	ResponseModes wire.Names `json:"response_modes_supported" tfsdk:"response_modes_supported" doc:"If empty, query and fragment."`

	GrantTypes wire.Names `json:"grant_types_supported" tfsdk:"grant_types_supported" doc:"Grants, such as authorization_code."`

	SubjectTypes wire.Names `json:"subject_types_supported" tfsdk:"subject_types_supported" doc:"Kinds of sub: public or pairwise."`

	Algorithms wire.Names `json:"id_token_signing_alg_values_supported" tfsdk:"id_token_signing_alg_values_supported" doc:"Such as RS256."`

	PKCE wire.Names `json:"code_challenge_methods_supported" tfsdk:"code_challenge_methods_supported" doc:"PKCE methods, such as S256."`

	TokenAuth wire.Names `json:"token_endpoint_auth_methods_supported" tfsdk:"token_endpoint_auth_methods_supported" doc:"Ways in which a client can authenticate at the token endpoint."`

	IntrospectionAuthMethods wire.Names `json:"introspection_endpoint_auth_methods_supported" tfsdk:"introspection_endpoint_auth_methods_supported" doc:"Ways in which a client can authenticate at the introspection endpoint, for auth_method."`
}

func (p OpenIDProvider) wellFormed() bool { return p.Issuer.Value != "" }

// IssuerMatches reports whether a document found at the well-known path belongs to the issuer that the path implies.
// Letter case counts. Only a final slash does not, since the standard drops it before it appends the path.
func (p OpenIDProvider) IssuerMatches() bool {
	implied, _, isWellKnown := strings.Cut(p.DiscoveryEndpoint, wellKnownPath)
	return !isWellKnown || implied == strings.TrimSuffix(p.Issuer.Value, "/")
}

// DiscoverOpenIDProvider reads the discovery document at address or, failing that, takes address for an issuer.
// It sends no credentials, and does not count towards max_records, which guards the threat API's quota.
func (c *Client) DiscoverOpenIDProvider(ctx context.Context, address *url.URL) (OpenIDProvider, error) {
	wellKnown := address.JoinPath("/", wellKnownPath)
	if strings.Trim(address.Path, "/") == "" {
		return c.discoveryDocument(ctx, wellKnown)
	}
	provider, err := c.discoveryDocument(ctx, address)
	_, unusable := errors.AsType[*AnswerError](err)
	answer, refused := errors.AsType[*StatusError](err)
	if (unusable || refused && answer.Status < http.StatusInternalServerError) && !strings.Contains(address.Path, "/.well-known/") {
		if underIssuer, err := c.discoveryDocument(ctx, wellKnown); err == nil {
			return underIssuer, nil
		}
	}
	return provider, err
}

func (c *Client) discoveryDocument(ctx context.Context, address *url.URL) (OpenIDProvider, error) {
	r := request{service: Public, address: address, maxSize: maxDiscoverySize}
	return once(ctx, c, r.key(), r.scope(), func() (OpenIDProvider, error) {
		provider, err := decode[OpenIDProvider](ctx, c, r)
		provider.DiscoveryEndpoint = address.String()
		return provider, err
	})
}
