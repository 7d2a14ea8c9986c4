package proxyconfig

import (
	"encoding/base64"
	"regexp"
	"strings"
)

const referenceForms = "$NAME, @file or secret:name/key"

var (
	// An external reference names where the proxy finds a value, so it is safe to show.
	externalReference = regexp.MustCompile(`^(?:\$([A-Za-z_]\w*)|@([^\s\pC](?:\PC*[^\s\pC])?)|secret:([\w.-]+/[\w.-]+))$`)
	// An encoded reference holds the value itself.
	encodedReference = regexp.MustCompile(`^(?:B64|OBF|ENC):\s*\S`)
	referencePrefix  = regexp.MustCompile(`^(?:\$|@|secret:|B64:|OBF:|ENC:)`)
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
