package proxyconfig

import (
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	hostPattern = regexp.MustCompile(`^(?:[\pL\pN_](?:[\pL\pM\pN_-]*[\pL\pM\pN_])?(?:\.|$))+$`)
	// The paths of common issuers. A discovery URL need not hold .well-known, so its absence proves nothing.
	issuerPath    = regexp.MustCompile(`(?i)(?:^|/realms/[^/]+|/oauth2?(?:/[^/]+)?|/oidc(?:/endpoint/[^/]+)?|/v\d\.0|/adfs)/?$`)
	discoveryPath = regexp.MustCompile(`(?i)well-known|metadata|discovery|config|\.json$`)
	// The other endpoints that providers list beside the one for introspection.
	otherEndpointPath = regexp.MustCompile(`(?i)/(?:token|authorize|userinfo|revoke|openid-configuration)/?$`)
)

func (c *checker) redirectHost(path Path, text string) {
	if parsed := parseHTTPURL("https://" + text); !isReference(text) && (parsed == nil || parsed.Host != text) {
		c.refuse(path, "is not host[:port]", `Leave out the scheme and the path, as in "app.example.com" or "app.example.com:8443".`)
	}
}

func (c *checker) proxyURL(path Path, text string) {
	c.url(path, text, "is not an http or https URL", "http://proxy.example.com:3128")
}

func (c *checker) endpointURL(path Path, text string) {
	parsed := c.url(path, text, "is not a fully qualified URL", "https://id.example.com/path")
	if parsed != nil && parsed.Scheme == "http" {
		c.warn(plainHTTP, path, "uses plain http", "Anyone on the way could read tokens and secrets, or forge the answer. Use https.")
	}
}

func (c *checker) introspectionURL(path Path, text string) {
	c.endpointURL(path, text)
	if parsed := parseHTTPURL(text); parsed != nil && otherEndpointPath.MatchString(parsed.Path) &&
		!strings.Contains(parsed.Path, "introspect") {
		c.warn(wrongEndpoint, path, "looks like another endpoint of the provider, such as /token",
			"Tokens are checked at the introspection_endpoint of the provider's discovery document, which usually ends in /introspect.")
	}
}

func (c *checker) discoveryURL(path Path, text string) {
	c.endpointURL(path, text)
	if strings.Contains(text, "/openid_configuration") {
		c.warn(wrongEndpoint, path, "spells openid_configuration with an underscore",
			"The standard path is /.well-known/openid-configuration.")
	}
	if parsed := parseHTTPURL(text); parsed != nil && issuerPath.MatchString(parsed.Path) && !discoveryPath.MatchString(parsed.Path) {
		c.warn(wrongEndpoint, path, "looks like a bare issuer",
			"The proxy fetches this URL as it is and expects the discovery document. "+
				"For most providers, append /.well-known/openid-configuration.")
	}
}

// url returns nil for a reference and for text that it refuses.
func (c *checker) url(path Path, text, fault, example string) *url.URL {
	if isReference(text) {
		return nil
	}
	parsed := parseHTTPURL(text)
	if parsed == nil {
		c.refuse(path, fault, "Give a scheme and a host, with no spaces, as in "+example+", or a reference: "+referenceForms+".")
	} else if hasCredentials(text) {
		c.warn(literalSecret, path, "holds credentials", "They are masked in redacted_yaml, but the state holds them, "+
			"and a plan shows any argument that is not sensitive. "+
			"Put the whole URL behind a reference: "+referenceForms+".")
	}
	return parsed
}

// parseHTTPURL returns nil unless text is an absolute http or https URL with a sound host and port.
func parseHTTPURL(text string) *url.URL {
	parsed, err := url.Parse(text)
	if err != nil || hasSpace(text) || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil
	}
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); strings.HasSuffix(parsed.Host, ":"+parsed.Port()) &&
		(err != nil || port == 0) {
		return nil
	}
	if address, err := netip.ParseAddr(parsed.Hostname()); err == nil && address.Is6() && parsed.Host[0] == '[' {
		return parsed
	}
	if !hostPattern.MatchString(parsed.Hostname()) {
		return nil
	}
	return parsed
}
