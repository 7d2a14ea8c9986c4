package proxyconfig

import (
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"
)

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
		c.warn(oddValue, path, "holds a control character", controlCure)
	}
}

func (c *checker) clientID(path Path, text string) {
	switch {
	case hasControl(text):
		c.refuse(path, "holds a control character", controlCure)
	case referencePrefix.MatchString(text) && !isReference(text):
		c.malformedReference(path)
	case text != strings.TrimSpace(text):
		c.warn(oddValue, path, "starts or ends with a space",
			"The provider would not know this client. Remove the space, for example with trimspace().")
	}
}

func (c *checker) clientSecret(path Path, text string) {
	if hasControl(text) {
		c.refuse(path, "holds a control character", controlCure)
	}
	if !path.inDocument() {
		c.literalSecret(path, text)
	}
}

func (c *checker) literalSecret(path Path, text string) {
	const fault = "looks like a reference"
	alternative := path[len(path)-1].Name + "_ref"
	if encodedReference.MatchString(text) {
		c.warn(unclearReference, path, fault,
			"The proxy will decode it and use the result. If that is not meant, or to keep the encoded secret "+
				"out of the document, store the secret elsewhere and name that place in "+alternative+".")
	} else if referencePrefix.MatchString(text) {
		c.warn(unclearReference, path, fault,
			"The proxy will look it up instead of using it, and no escape is known. If it is a reference, move it to "+
				alternative+". If it is the secret, store it elsewhere and name that place in "+alternative+".")
	}
}

func (c *checker) secretReference(path Path, text string) {
	if !externalReference.MatchString(text) {
		c.refuse(path, "is not a reference", "Write "+referenceForms+". This argument shows in plans, "+
			"so the value itself, even encoded, belongs in "+strings.TrimSuffix(path[len(path)-1].Name, "_ref")+".")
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
		c.warn(oddValue, path, "does not look like one query argument", `Give each its own element, as "name" or "name=value".`)
	}
}

func (c *checker) mappedIdentity(path Path, text string) {
	format, err := ParsePrincipalFormat(text)
	switch {
	case err != nil:
		c.refuse(path, "is malformed: "+err.Error(), `Put each claim's name in one pair of braces, as in "{iss}/{sub}".`)
	case strings.Contains(text, "${"):
		c.warn(unclearReference, path, "has a $ before a claim",
			`Claims stand in plain braces, as in "{sub}". The proxy takes a leading $ for an environment variable, and any other as text.`)
	case len(format.Claims) == 0 && !format.IsReference():
		c.warn(sharedIdentity, path, "names no claim, so every user is the same person",
			`Put a claim that tells users apart in braces, such as "{sub}".`)
	case format.isChangeable():
		c.warn(changeableIdentity, path, "rests on a claim that users can change",
			`Whoever takes another's name at the provider becomes that user here. Only "{sub}" is sure to be unique and to stay the same.`)
	}
	c.label(path, text)
}
