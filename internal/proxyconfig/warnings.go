package proxyconfig

import (
	"fmt"
	"slices"
)

// WarningID names a kind of warning, so that accept can silence it. The guide to the proxy's warnings explains each.
type WarningID string

var warningIDs []string

func newWarning(id string) WarningID {
	warningIDs = append(warningIDs, id)
	return WarningID(id)
}

// Who gains access.
var (
	openGateway       = newWarning("open_gateway")
	noFinalDeny       = newWarning("no_final_deny")
	widerPermit       = newWarning("wider_permit")
	queryBypass       = newWarning("query_bypass")
	hiddenPolicy      = newWarning("hidden_policy")
	constantRule      = newWarning("constant_rule")
	filteredClaim     = newWarning("filtered_claim")
	noResourceServer  = newWarning("no_resource_server")
	regexPath         = newWarning("regex_path")
	signInDenied      = newWarning("sign_in_denied")
	searchIncomplete  = newWarning("search_incomplete")
	endlessObligation = newWarning("endless_obligation")
)

// Identity, transport and secrets.
var (
	changeableIdentity = newWarning("changeable_identity")
	sharedIdentity     = newWarning("shared_identity")
	implicitFlow       = newWarning("implicit_flow")
	noDefaultProvider  = newWarning("no_default_provider")
	unfilteredClaims   = newWarning("unfiltered_attributes")
	wrongEndpoint      = newWarning("wrong_endpoint")
	droppedIdentity    = newWarning("dropped_identity")
	corsCredentials    = newWarning("cors_credentials")
	oldTLS             = newWarning("old_tls")
	plainHTTP          = newWarning("plain_http")
	expiredCertificate = newWarning("expired_certificate")
	snoopTracing       = newWarning("snoop_tracing")
	literalSecret      = newWarning("literal_secret")
	unclearReference   = newWarning("unclear_reference")
	awaitedSecret      = newWarning("awaited_secret")
)

// Likely slips.
var (
	noVersion         = newWarning("no_version")
	oddVersion        = newWarning("odd_version")
	missingKey        = newWarning("missing_key")
	emptyValue        = newWarning("empty_value")
	oddValue          = newWarning("odd_value")
	undocumentedValue = newWarning("undocumented_value")
	noEffect          = newWarning("no_effect")
)

func (c *checker) warningID(path Path, text string) {
	if slices.Contains(warningIDs, text) {
		return
	}
	advice := "Each warning shows its id in brackets. An error has none, and cannot be accepted."
	if similar := nearest(text, warningIDs); similar != "" {
		advice = fmt.Sprintf("Did you mean %q? %s", similar, advice)
	}
	c.refuse(path, "is not the id of a warning", advice)
}
