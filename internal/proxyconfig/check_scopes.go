package proxyconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A scope-token of RFC 6749, less the comma with which people join scopes.
var scopePattern = regexp.MustCompile(`^[!#-+\--\[\]-~]+$`)

func (c *checker) scope(path Path, text string) {
	switch {
	case path.inDocument() && isReference(text):
	case hasSpace(text) || strings.Contains(text, ","):
		c.refuse(path, "joins several scopes in one string",
			`Give each its own element, with no space or comma, as in ["profile", "email"].`)
	case !scopePattern.MatchString(text):
		c.refuse(path, "is not a scope", "A scope is printable ASCII with no quote or backslash.")
	}
}

// standardScopes refuses the scopes that the schema does not list. A document has no allow_custom_scopes,
// so there only a misspelt one is refused, and the first of the others draws a warning.
func (c *checker) standardScopes(list setting) {
	const (
		fault        = "is not a standard scope"
		openIDAdvice = "The proxy adds the openid scope itself, and its schema does not allow it here. Remove it."
	)
	listed := "The proxy's schema lists " + strings.Join(standardScopes, ", ") + ". "
	allow := "list " + strings.Join(list.path.keyNames(), ".") + " in allow_unknown_keys."
	inDocument, warned := list.path.inDocument(), false
	for _, scope := range list.items() {
		text := scope.Text
		if !inDocument {
			text = canonical(standardScopes, text)
		}
		switch similar := nearest(text, standardScopes); {
		case !scopePattern.MatchString(text) || slices.Contains(standardScopes, text) || inDocument && isReference(text):
		case strings.EqualFold(text, "openid") && inDocument:
			c.warn(noEffect, scope.path, "is always sent", openIDAdvice)
		case strings.EqualFold(text, "openid"):
			c.refuse(scope.path, "is always sent", openIDAdvice)
		case !inDocument:
			c.refuse(scope.path, fault, listed+"If your proxy takes others, set allow_custom_scopes = true.")
		case similar != "":
			c.refuse(scope.path, fault, listed+fmt.Sprintf("Did you mean %q? If not, %s", similar, allow))
		case !warned:
			warned = true
			c.warn(undocumentedValue, scope.path, fault, listed+"If your proxy takes others, "+allow)
		}
	}
}
