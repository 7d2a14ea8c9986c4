package proxyconfig

import (
	"encoding/base64"
	"regexp"
	"strings"
)

const (
	masked         = "(sensitive)"
	referenceForms = "$NAME, @file or secret:name/key"
)

var (
	// An external reference names where the proxy finds a value, so it is safe to show.
	externalReference = regexp.MustCompile(`^(?:\$([A-Za-z_]\w*)|@([^\s\pC](?:\PC*[^\s\pC])?)|secret:([\w.-]+/[\w.-]+))$`)
	// An encoded reference holds the value itself.
	encodedReference = regexp.MustCompile(`^(?:B64|OBF|ENC):\s*\S`)
	referencePrefix  = regexp.MustCompile(`^(?:\$|@|secret:|B64:|OBF:|ENC:)`)
	// Sensitive text is shown only in these usual spellings, which a password such as $ecret9 or @dmin lacks.
	unmistakableReference = regexp.MustCompile(`^(?:\$[A-Z_][A-Z0-9_]*|@[\w./-]*[./][\w.-]+|secret:[\w.-]+/[\w.-]+)$`)

	urlUserinfo    = regexp.MustCompile(`^([^/?#]*//)?[^/?#]*@`)
	urlQuerySecret = regexp.MustCompile(`(?i)([?&][\w.-]*(?:secret|password|token|key)=)[^&#]+`)
)

func isReference(text string) bool {
	return externalReference.MatchString(text) || encodedReference.MatchString(text)
}

// decoded returns what a B64: reference holds, and any other text as it is.
func decoded(text string) string {
	if encoded, ok := strings.CutPrefix(text, "B64:"); ok {
		if raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded)); err == nil {
			return string(raw)
		}
	}
	return text
}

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
