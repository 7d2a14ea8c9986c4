package proxyconfig

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"
)

var (
	versionPattern = regexp.MustCompile(`^\d\d\.(?:0[1-9]|1[0-2])$`)
	hostPattern    = regexp.MustCompile(`^(?:[\pL\pN_](?:[\pL\pM\pN_-]*[\pL\pM\pN_])?(?:\.|$))+$`)
	// A scope-token of RFC 6749, less the comma with which people join scopes.
	scopePattern = regexp.MustCompile(`^[!#-+\--\[\]-~]+$`)
	// The paths of common issuers. A discovery URL need not hold .well-known, so its absence proves nothing.
	issuerPath    = regexp.MustCompile(`(?i)(?:^|/realms/[^/]+|/oauth2?(?:/[^/]+)?|/oidc(?:/endpoint/[^/]+)?|/v\d\.0|/adfs)/?$`)
	discoveryPath = regexp.MustCompile(`(?i)well-known|metadata|discovery|config|\.json$`)
)

func (c *checker) configVersion(path Path, text string) {
	if !versionPattern.MatchString(text) {
		c.refuse(path, "is not of the form YY.MM",
			`Write it in quotes with a two-digit month, such as "23.10". Without quotes it is a number, and 23.10 becomes 23.1.`)
	}
}

func (c *checker) redirectPath(path Path, text string) {
	if _, err := url.PathUnescape(text); err != nil || text[0] != '/' || strings.ContainsAny(text, "?#") || hasSpace(text) {
		c.refuse(path, "is not a URL path", `Start it with a slash and leave out spaces, the query and the fragment, as in "/pkmsoidc".`)
	}
}

func hasControl(text string) bool { return strings.ContainsFunc(text, unicode.IsControl) }

func hasSpace(text string) bool {
	return hasControl(text) || strings.ContainsFunc(text, unicode.IsSpace)
}

const controlCure = "This is often the line end of a file that the value was read from. Remove it, for example with trimspace()."

// label checks free text, in which the proxy takes anything.
func (c *checker) label(path Path, text string) {
	if hasControl(text) {
		c.warn(path, "holds a control character", controlCure)
	}
}

func (c *checker) clientID(path Path, text string) {
	if hasControl(text) {
		c.refuse(path, "holds a control character", controlCure)
	} else if referencePrefix.MatchString(text) && !isReference(text) {
		c.warn(path, "starts like a reference but is not one",
			"The proxy will try to resolve it. Write "+referenceForms+"; an id that really starts this way can be put behind one of those.")
	}
}

func (c *checker) clientSecret(path Path, text string) {
	if hasControl(text) {
		c.refuse(path, "holds a control character", controlCure)
	}
	c.literalSecret(path, text)
}

func (c *checker) literalSecret(path Path, text string) {
	const fault = "looks like a reference"
	alternative := path[len(path)-1].Name + "_ref"
	if encodedReference.MatchString(text) {
		c.warn(path, fault, "The proxy will decode it and use the result. If that is not meant, or to keep the encoded secret "+
			"out of the document, store the secret elsewhere and name that place in "+alternative+".")
	} else if referencePrefix.MatchString(text) {
		c.warn(path, fault, "The proxy will look it up instead of using it, and no escape is known. If it is a reference, move it to "+
			alternative+". If it is the secret, store it elsewhere and name that place in "+alternative+".")
	}
}

func (c *checker) secretReference(path Path, text string) {
	if !externalReference.MatchString(text) {
		c.refuse(path, "is not a reference", "Write "+referenceForms+". This argument shows in plans, so the value itself, even encoded, belongs in "+
			strings.TrimSuffix(path[len(path)-1].Name, "_ref")+".")
	}
}

func (c *checker) headerName(path Path, text string) {
	if !isReference(text) && !httpguts.ValidHeaderFieldName(text) {
		c.refuse(path, "is not an HTTP header name", `Give the name alone, with no space or colon, such as "X-Client-Id".`)
	}
}

func (c *checker) headerValue(path Path, text string) {
	if !httpguts.ValidHeaderFieldValue(text) {
		c.refuse(path, "holds a control character", controlCure)
	}
}

func (c *checker) queryArgument(path Path, text string) {
	if name, _, _ := strings.Cut(text, "="); !isReference(text) && (name == "" || hasSpace(name) || strings.ContainsAny(name, "?&,")) {
		c.warn(path, "does not look like one query argument", `Give each its own element, as "name" or "name=value".`)
	}
}

func (c *checker) scope(path Path, text string, allowCustom Value) {
	switch {
	case hasSpace(text) || strings.Contains(text, ","):
		c.refuse(path, "joins several scopes in one string", `Give each its own element, with no space or comma, as in ["profile", "email"].`)
	case !scopePattern.MatchString(text):
		c.refuse(path, "is not a scope", "A scope is printable ASCII with no quote or backslash.")
	case allowCustom.Bool || allowCustom.Kind == Unknown:
	case strings.EqualFold(text, "openid"):
		c.refuse(path, "is always sent", "The proxy adds the openid scope itself, and its schema does not allow it here. Remove it.")
	case !slices.Contains(standardScopes, canonical(standardScopes, text)):
		c.refuse(path, "is not a standard scope",
			"The proxy's schema lists "+strings.Join(standardScopes, ", ")+". If your proxy takes others, set allow_custom_scopes = true.")
	}
}

func (c *checker) mappedIdentity(path Path, text string) {
	format, err := ParsePrincipalFormat(text)
	switch {
	case err != nil:
		c.refuse(path, "is malformed: "+err.Error(), `Put each claim's name in one pair of braces, as in "{iss}/{sub}".`)
	case len(format.Claims) == 0 && !format.IsReference():
		c.warn(path, "names no claim, so every user is the same person", `Put a claim that tells users apart in braces, such as "{sub}".`)
	}
	c.label(path, text)
}

func (c *checker) redirectHost(path Path, text string) {
	if parsed := parseHTTPURL("https://" + text); !isReference(text) && (parsed == nil || parsed.Host != text) {
		c.refuse(path, "is not host[:port]", `Leave out the scheme and the path, as in "app.example.com" or "app.example.com:8443".`)
	}
}

func (c *checker) proxyURL(path Path, text string) {
	c.url(path, text, "is not an http or https URL", "http://proxy.example.com:3128")
}

func (c *checker) endpointURL(path Path, text string) {
	if parsed := c.url(path, text, "is not a fully qualified URL", "https://id.example.com/path"); parsed != nil && parsed.Scheme == "http" {
		c.warn(path, "uses plain http", "Anyone on the way could read tokens and secrets, or forge the answer. Use https.")
	}
}

func (c *checker) discoveryURL(path Path, text string) {
	c.endpointURL(path, text)
	if parsed := parseHTTPURL(text); parsed != nil && issuerPath.MatchString(parsed.Path) && !discoveryPath.MatchString(parsed.Path) {
		c.warn(path, "looks like a bare issuer",
			"The proxy fetches this URL as it is and expects the discovery document. For most providers, append /.well-known/openid-configuration.")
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
		c.warn(path, "holds credentials", "They are masked in redacted_yaml, but this argument shows in plans unless its value is sensitive. "+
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
	if port, err := strconv.ParseUint(parsed.Port(), 10, 16); strings.HasSuffix(parsed.Host, ":"+parsed.Port()) && (err != nil || port == 0) {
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
