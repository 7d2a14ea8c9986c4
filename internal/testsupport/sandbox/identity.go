package sandbox

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// The identity service's clients.
//
//nolint:gosec // These open nothing but the sandbox.
const (
	// ClientID and ClientSecret are the client that Env names. It may read events.
	ClientID     = "sandbox-client-5c8e02f7"
	ClientSecret = "sandbox-client-secret-b41a96d3"
	// UnentitledClientID and UnentitledClientSecret get a token that lacks the readReports entitlement.
	UnentitledClientID     = "sandbox-unentitled-client-0d7b"
	UnentitledClientSecret = "sandbox-unentitled-secret-92ce48a1"
	// TokenPrefix starts every access token, so that a test can look for a leaked one.
	TokenPrefix = "sandbox-token-"
)

var clientSecrets = map[string]string{ClientID: ClientSecret, UnentitledClientID: UnentitledClientSecret}

const endpointPath = "/v1.0/endpoint/default"

type token struct {
	expires     time.Time
	readReports bool
}

// ExpireTokens ends every access token given out so far.
func (s *Server) ExpireTokens() {
	defer s.lock()()
	clear(s.tokens)
}

func (s *Server) identityRoutes() []route {
	return []route{
		{"POST", endpointPath + "/token", s.issueToken},
		{"GET", "/v1.0/events", s.withToken(s.listEvents)},
		{"GET", "/.well-known/openid-configuration", s.describeIssuer},
	}
}

func oauthFailure(status int, code, description string) response {
	return jsonResponse(status, map[string]string{"error": code, "error_description": description})
}

func platformFailure(status int, id, description string) response {
	return jsonResponse(status, map[string]string{"messageId": id, "messageDescription": description})
}

func (s *Server) issueToken(c call) response {
	form, err := url.ParseQuery(string(c.Body))
	id, secret := form.Get("client_id"), form.Get("client_secret")
	switch {
	case err != nil || c.mediaType() != "application/x-www-form-urlencoded":
		return oauthFailure(http.StatusBadRequest, "invalid_request", "The body must be a form.")
	case form.Get("grant_type") != "client_credentials":
		return oauthFailure(http.StatusBadRequest, "unsupported_grant_type", "Only client_credentials is supported.")
	case secret == "" || clientSecrets[id] != secret:
		return oauthFailure(http.StatusUnauthorized, "invalid_client", "The client could not be authenticated.")
	}
	lifetime, value := cmp.Or(s.options.TokenLifetime, 2*time.Hour), TokenPrefix+rand.Text()
	s.tokens[value] = token{time.Now().Add(lifetime), id == ClientID}
	return ok(struct {
		AccessToken string `json:"access_token"`
		GrantID     string `json:"grant_id"`
		TokenType   string `json:"token_type"`
		ExpiresIn   int    `json:"expires_in"`
	}{value, madeUUID(value), "Bearer", max(1, int(lifetime.Seconds()))})
}

func (s *Server) withToken(next handler) handler {
	return func(c call) response {
		value, isBearer := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer ")
		switch held := s.tokens[value]; {
		case !isBearer || time.Now().After(held.expires):
			return platformFailure(http.StatusUnauthorized, "SBX0401E", "The access token is missing, unknown or expired.")
		case !held.readReports:
			return platformFailure(http.StatusForbidden, "SBX0403E", "The client may not use this resource.")
		default:
			return next(c)
		}
	}
}

func (s *Server) describeIssuer(call) response {
	base := s.IDPURL + endpointPath
	return ok(struct {
		Issuer           string   `json:"issuer"`
		Authorization    string   `json:"authorization_endpoint"`
		Token            string   `json:"token_endpoint"`
		Introspection    string   `json:"introspection_endpoint"`
		UserInfo         string   `json:"userinfo_endpoint"`
		JWKS             string   `json:"jwks_uri"`
		Scopes           []string `json:"scopes_supported"`
		ResponseTypes    []string `json:"response_types_supported"`
		ResponseModes    []string `json:"response_modes_supported"`
		GrantTypes       []string `json:"grant_types_supported"`
		SubjectTypes     []string `json:"subject_types_supported"`
		Algorithms       []string `json:"id_token_signing_alg_values_supported"`
		AuthMethods      []string `json:"token_endpoint_auth_methods_supported"`
		ChallengeMethods []string `json:"code_challenge_methods_supported"`
		Claims           []string `json:"claims_supported"`
	}{
		Issuer: s.IDPURL, Authorization: base + "/authorize", Token: base + "/token",
		Introspection: base + "/introspect", UserInfo: base + "/userinfo", JWKS: base + "/jwks",
		Scopes:        []string{"openid", "profile", "email", "address", "phone"},
		ResponseTypes: []string{"code", "id_token", "id_token token"}, ResponseModes: []string{"query", "fragment", "form_post"},
		GrantTypes: []string{"authorization_code", "implicit", "client_credentials"}, SubjectTypes: []string{"public"},
		Algorithms: []string{"RS256"}, AuthMethods: []string{"client_secret_post"}, ChallengeMethods: []string{"S256"},
		Claims: []string{"iss", "sub", "email", "groups"},
	})
}
