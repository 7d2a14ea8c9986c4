package holdback

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

var (
	// A key is canonical, so its password is in the authority, before the first slash.
	passwordInKey = regexp.MustCompile(`^((?:[a-z][a-z0-9+.-]*://)?[^/?#:]*:)[^/?#]+@`)
	// Text that is no key may be a broken or defanged URL, so all that could be a password is masked.
	passwordInText = regexp.MustCompile(`(?i)((?:^|//|\s)[^\s/:@]*:)[^\s/]\S*(?:@|\[at\])`)
)

// HasPassword reports whether key is a URL with a password.
func HasPassword(key indicator.Key) bool {
	return key.Type == indicator.URL && strings.Contains(key.Value, "@") && passwordInKey.MatchString(key.Value)
}

// Masked returns a key's value, or text that is no key, with any password hidden.
func Masked(key indicator.Key) string {
	switch {
	case HasPassword(key):
		return passwordInKey.ReplaceAllString(key.Value, "${1}***@")
	case key.Type == "" && strings.ContainsAny(key.Value, "@["):
		return passwordInText.ReplaceAllString(key.Value, "${1}***@")
	}
	return key.Value
}
