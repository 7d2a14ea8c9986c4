package proxyconfig

import (
	"regexp"
	"slices"
	"strings"
)

var (
	urlUserinfo    = regexp.MustCompile(`^([^/?#]*//)?[^/?#]*@`)
	urlQuerySecret = regexp.MustCompile(`(?i)([?&][^=&]*(?:secret|password|token|key|hmac|sig|signature)\]?=)[^&#]+`)
)

// withoutCredentials drops what is plainly a secret from a URL. That decides a warning and what import takes, and never what is masked.
func withoutCredentials(text string) string {
	plain := decoded(text)
	stripped := urlQuerySecret.ReplaceAllString(urlUserinfo.ReplaceAllString(plain, "$1"), "$1")
	if stripped == plain || externalReference.MatchString(text) {
		return text
	}
	return stripped
}

func hasCredentials(url string) bool { return withoutCredentials(url) != url }

// copiesByName reports whether the value of a header or a form field only names something to copy.
func copiesByName(object Value) bool {
	source := strings.ToLower(object.Get("source").Text)
	return slices.Contains([]string{"header", "credential", "attribute", "service"}, source)
}

// isLiteralText reports whether a header's value is text to send, which may be a secret.
func isLiteralText(header Value) bool {
	return !copiesByName(header) && !unmistakableReference.MatchString(header.Get("value").Text)
}

// secretAt reports whether the HCL that Terraform would print for path may spell out a secret.
// It prints the value or, for a nested key that is unset, the whole object around it.
func secretAt(config Value, path Path) bool {
	f, value, object := arguments, config, Value{}
	for depth, step := range path {
		switch {
		case step.IsIndex:
			value = value.Items[step.Index]
		case value.Get(step.Name).Kind == Null:
			return depth > 0 && mayHoldSecret(f, value, object)
		default:
			f, _ = f.child(step.Name)
			object, value = value, value.Get(step.Name)
		}
	}
	return mayHoldSecret(f, value, object)
}

func mayHoldSecret(f Field, value, object Value) bool {
	switch text := value.Text; {
	case value.Kind == List:
		return slices.ContainsFunc(value.Items, func(item Value) bool { return mayHoldSecret(f, item, object) })
	case value.Kind == Object:
		return slices.ContainsFunc(f.Fields, func(f Field) bool { return mayHoldSecret(f, value.Get(f.Name), value) })
	case text == "" || copiesByName(object):
		return false
	case externalReference.MatchString(text):
		return f.Sensitive && !namesOutsideValue(f.secrecy, text)
	default:
		return f.Sensitive || f.insteadOf != "" || holdsPrivateKey(text) || f.secrecy != signer && redact(f.secrecy, text) != text
	}
}
