package proxyconfig

import (
	"regexp"
	"slices"
	"strings"
)

const masked = "(sensitive)"

var (
	// Sensitive text is shown only in these usual spellings, which a password such as $ecret9 or @dmin lacks.
	unmistakableReference = regexp.MustCompile(`^(?:\$[A-Z_][A-Z0-9_]*|@[\w./-]*[./][\w.-]+|secret:[\w.-]+/[\w.-]+)$`)

	urlUserinfo    = regexp.MustCompile(`^([^/?#]*//)?[^/?#]*@`)
	urlQuerySecret = regexp.MustCompile(`(?i)([?&][\w.-]*(?:secret|password|token|key)=)[^&#]+`)
)

// maskURL hides a URL's user and password, and query arguments named like secrets.
func maskURL(text string) string {
	if externalReference.MatchString(text) {
		return text
	}
	plain := decoded(text)
	hidden := urlUserinfo.ReplaceAllString(plain, "${1}"+masked+"@")
	hidden = urlQuerySecret.ReplaceAllString(hidden, "${1}"+masked)
	if hidden == plain {
		return text
	}
	return hidden
}

func hasCredentials(url string) bool { return maskURL(url) != url }

// isLiteralText reports whether a header's value is text to send, which may be a secret.
func isLiteralText(header Value) bool {
	return strings.EqualFold(header.Get("source").Text, "text") && !unmistakableReference.MatchString(header.Get("value").Text)
}

// secretAt reports whether the value at path, or the object around it if it is unset, may hold a secret.
func secretAt(f Field, value Value, path Path) bool {
	for depth, step := range path {
		if step.Name == "" {
			value = value.Items[step.Index]
			continue
		}
		if value.Get(step.Name).Kind == Null {
			return depth > 0 && mayHoldSecret(f, value)
		}
		f, value = f.Fields[slices.IndexFunc(f.Fields, func(f Field) bool { return f.Name == step.Name })], value.Get(step.Name)
	}
	return mayHoldSecret(f, value)
}

func mayHoldSecret(f Field, value Value) bool {
	switch text := value.Text; {
	case value.Kind == List:
		return slices.ContainsFunc(value.Items, func(item Value) bool { return mayHoldSecret(f, item) })
	case value.Kind == Object:
		return slices.ContainsFunc(f.Fields, func(f Field) bool { return mayHoldSecret(f, value.Get(f.Name)) })
	case text == "":
		return false
	case externalReference.MatchString(text):
		return f.Sensitive
	default:
		return f.Sensitive || f.insteadOf != "" || holdsPrivateKey(text) || f.isURL && (hasCredentials(text) || strings.Contains(text, "@"))
	}
}
