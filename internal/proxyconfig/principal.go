package proxyconfig

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var claimInBraces = regexp.MustCompile(`\{[^{}]*\}`)

// PrincipalFormat is a mapped_identity: text with claims in braces.
type PrincipalFormat struct {
	text string
	// Claims are the names in braces, each once, in order.
	Claims []string
}

// ParsePrincipalFormat reads a format such as {iss}/{sub}.
func ParsePrincipalFormat(text string) (PrincipalFormat, error) {
	if text == "" {
		return PrincipalFormat{}, errors.New("it is empty")
	}
	if strings.ContainsAny(claimInBraces.ReplaceAllString(text, ""), "{}") {
		return PrincipalFormat{}, errors.New("its braces are nested or do not pair up")
	}
	format := PrincipalFormat{text: text}
	for _, braced := range claimInBraces.FindAllString(text, -1) {
		claim := strings.Trim(braced, "{}")
		if claim == "" || claim != strings.TrimSpace(claim) {
			return PrincipalFormat{}, errors.New("a claim's name is empty or has a space at one end")
		}
		if !slices.Contains(format.Claims, claim) {
			format.Claims = append(format.Claims, claim)
		}
	}
	return format, nil
}

// IsReference reports whether the text only says where the proxy finds the format.
func (f PrincipalFormat) IsReference() bool { return len(f.Claims) == 0 && isReference(f.text) }

// profileClaims are neither unique nor stable (OpenID Connect Core, section 5.7), and users can often edit them.
var profileClaims = []string{
	"name", "given_name", "family_name", "middle_name", "nickname", "preferred_username", "displayName", "email", "phone_number",
}

// isChangeable reports whether such a claim stands in the name without sub, as in {realm}/{preferred_username}.
func (f PrincipalFormat) isChangeable() bool {
	return !slices.Contains(f.Claims, "sub") &&
		slices.ContainsFunc(f.Claims, func(claim string) bool { return slices.Contains(profileClaims, claim) })
}

// Principal fills in the format, given a value for each of its Claims. Braces within a value stay text.
func (f PrincipalFormat) Principal(claims map[string]string) string {
	return claimInBraces.ReplaceAllStringFunc(f.text, func(braced string) string {
		return claims[strings.Trim(braced, "{}")]
	})
}
