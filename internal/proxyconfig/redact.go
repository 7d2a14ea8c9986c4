package proxyconfig

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// This file is the one rule for what a plan may show of a value, in redacted_yaml and in access.

const masked = "(sensitive)"

var (
	// A password may hold any character, so all up to the last @ is taken for credentials.
	credentialsInText    = regexp.MustCompile(`(://)\S*@\S*`)
	credentialsInAddress = regexp.MustCompile(`(?s)^([a-zA-Z][\w+.-]*://)?.*@.*`)
	// Within other text, such as a rule, a URL ends at a quote. An address is all URL, and an argument with no name is a value too.
	argumentInText    = regexp.MustCompile(`([?&;#][^=&"\s]+=)([^&"]+)`)
	argumentInAddress = regexp.MustCompile(`([?&;#][^=&]*=|[?&])([^&]*)`)
	// A wildcard or one of the proxy's macros only stands for a value.
	placeholder = regexp.MustCompile(`^(?:\*?|%(?:USERNAME|METHOD|URL|HOSTNAME|PROTOCOL|(?:CREDATTR|HTTPHDR)\{[\w-]+\})%)$`)

	shortNumber = regexp.MustCompile(`^-?\d{1,10}(?:\.\d{1,3})?$`)
	secretEntry = regexp.MustCompile(`(?i)secret|pwd|passw|passc|passph|(?:pass|pw|pin|key|token)$`)

	rateLimitSetting = regexp.MustCompile(`^(?:(?:capacity|interval): *\d+|ip: *(?i:true|false)|reaction: *(?:CLOSE|TEMPLATE|IGNORE))?\s*$`)
)

// secrecyIn returns the secrecy of the field's text in the object that holds it.
func (f Field) secrecyIn(parent Value, text string) secrecy {
	switch _, isBoolean := yamlBooleans[strings.ToLower(text)]; {
	// Text with a space, such as "Bearer abc", is no name, whatever its source says.
	case f.secrecy == literalText && copiesByName(parent) && !hasSpace(text):
		return public
	case f.secrecy != tuning:
		return f.secrecy
	case isBoolean || shortNumber.MatchString(text) && !secretEntry.MatchString(parent.Get("entry").Text+parent.Get("name").Text):
		return public
	default:
		return freeForm
	}
}

// namesOutsideValue reports whether text is a reference that can be shown and listed. The more likely a key is to hold
// a password, which may itself start with $ or @, the more the reference must look like one.
func namesOutsideValue(kind secrecy, text string) bool {
	switch kind {
	case public, address, queryPart, signer:
		return externalReference.MatchString(text) && maskCredentials(public, text) == text
	case keyMaterial, script, rateLimit:
		return unmistakableReference.MatchString(text) || fileReference.MatchString(text)
	case literalPassword:
		return false
	default:
		return unmistakableReference.MatchString(text)
	}
}

// redact returns what a plan may show of a value.
func redact(kind secrecy, text string) string {
	switch {
	case text == "" || namesOutsideValue(kind, text):
		return text
	case kind == password || kind == literalPassword || kind == literalText || kind == keyMaterial || holdsPrivateKey(text):
		return masked
	case kind == signer || kind == script || kind == freeForm || encodedReference.MatchString(strings.TrimSpace(text)):
		return digestOf(text)
	case kind == rateLimit:
		return redactRateLimit(text)
	default:
		return maskCredentials(kind, text)
	}
}

// digestOf stands for text in a way that changes when the text does.
func digestOf(text string) string {
	digest := sha256.Sum256([]byte("redacted_yaml\x00" + text))
	return fmt.Sprintf("(sensitive, digest %x)", digest[:4])
}

// redactRateLimit hides the lines that may match on a header, a cookie or a query argument.
func redactRateLimit(rule string) string {
	lines := strings.Split(rule, "\n")
	for i, line := range lines {
		if !rateLimitSetting.MatchString(line) {
			lines[i] = digestOf(line)
		}
	}
	return strings.Join(lines, "\n")
}

// maskCredentials hides the user, the password and every query value of any URL in text.
func maskCredentials(kind secrecy, text string) string {
	credentials, argument, start := credentialsInText, argumentInText, " "
	switch {
	case kind == address:
		credentials, argument = credentialsInAddress, argumentInAddress // It may lack its scheme.
	case kind == queryPart && strings.Contains(text, "="):
		argument, start = argumentInAddress, "?"
	case !strings.ContainsAny(text, "/?"):
		return text
	}
	if !strings.ContainsAny(text, "@=?") {
		return text
	}
	text = credentials.ReplaceAllStringFunc(text, func(url string) string {
		scheme, at := credentials.FindStringSubmatch(url)[1], strings.LastIndex(url, "@")
		// After a question mark, the @ may as well be in a query value.
		if strings.Contains(url[:at], "?") {
			return scheme + masked
		}
		return scheme + masked + url[at:]
	})
	return argument.ReplaceAllStringFunc(start+text, func(whole string) string {
		parts := argument.FindStringSubmatch(whole)
		if placeholder.MatchString(parts[2]) {
			return whole
		}
		return parts[1] + masked
	})[1:]
}
