package record

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

const mask = "***"

var (
	// A key is canonical, so its user and password are before the first slash.
	userInKey = regexp.MustCompile(`^((?:[a-z][a-z0-9+.-]*://)?)([^/?#:]*)(:[^/?#]+|:?)@`)
	// A long name with a digit is a token. One with a dot is rather a lure, as in https://bank.example@c2.example.
	token = regexp.MustCompile(`^(eyJ.{16,}|[\w%+=~-]{20,}|[\w%+=~-]{6,}\d[\w%+=~-]{5,})$`)
	// Text that is no key may be a broken or defanged URL, so all that could be a password or a token is masked.
	userInText = regexp.MustCompile(`(?i)((?:^|//|\s)[^\s/:@]*:|//)[^\s/]\S*(?:@|\[at\])`)

	// cutPassword matches a password whose host was cut off at a separator. A port has only digits.
	cutPassword = regexp.MustCompile(`(//[\w-]+:)\d*\pL[^\s/@]*$`)

	secretArgument = regexp.MustCompile(`(?i)([?&#;](?:[\w.-]*[_.[-])?` +
		`(?:(?:access|auth|id|refresh|session|security|private|api|bearer)[_-]?token|` +
		`api[_-]?key|(?:access|secret|private)[_-]?key|(?:client)?secret|pass(?:word|wd)?|pwd|authorization|jwt|` +
		`jsessionid|phpsessid|amz-signature|amz-credential)\]?=)[^&#\s]+|([?&#](?:token|sig|auth)=)[^&#\s]{16,}`)
	secretSigns = strings.Fields("token key secret pass pwd auth jwt sess sig credential %")
	mailAddress = regexp.MustCompile(`(?i)[\w.+-]+(?:@|%(?:25)*40|\[at\])((?:[a-z\d-]+(?:\.|%2e))+[a-z]{2,})\b`)
	base64Word  = regexp.MustCompile(`[A-Za-z\d]{12,}`)
)

// HasCredentials reports whether key is a URL with a password, a token as its user, or an argument that is plainly a secret.
func HasCredentials(key indicator.Key) bool {
	return key.Type == indicator.URL && maskCredentials(key.Value) != key.Value
}

// HasMailAddress reports whether key is a URL that holds an e-mail address, which is mostly a victim's.
func HasMailAddress(key indicator.Key) bool {
	return key.Type == indicator.URL && maskMailAddresses(key.Value) != key.Value
}

// Masked returns a key's value, or text that is no key, without the secrets and the personal data that it may hold.
func Masked(key indicator.Key) string {
	switch key.Type {
	case indicator.URL:
		return maskMailAddresses(maskCredentials(key.Value))
	case "":
		return MaskText(key.Value)
	}
	return key.Value
}

// MaskText masks the URLs in any text, be they broken or defanged.
func MaskText(text string) string {
	if strings.ContainsAny(text, "@[") {
		text = userInText.ReplaceAllString(text, "${1}"+mask+"@")
	}
	if strings.Contains(text, "//") {
		text = cutPassword.ReplaceAllString(text, "${1}"+mask)
	}
	words := strings.SplitAfter(maskArguments(text), " ")
	for i, word := range words {
		words[i] = maskMailAddresses(word)
	}
	return strings.Join(words, "")
}

func maskCredentials(link string) string {
	if strings.Contains(link, "@") {
		switch user := userInKey.FindStringSubmatch(link); {
		case user == nil:
		case token.MatchString(user[2]):
			link = user[1] + mask + "@" + link[len(user[0]):]
		case len(user[3]) > 1:
			link = user[1] + user[2] + ":" + mask + "@" + link[len(user[0]):]
		}
	}
	return maskArguments(link)
}

func maskArguments(text string) string {
	// A file in Firebase's storage is named by its token, and is public.
	if !strings.Contains(text, "=") || !vocabulary.ContainsAny(text, secretSigns) || strings.Contains(text, "?alt=media&token=") {
		return text
	}
	text = secretArgument.ReplaceAllString(text, "${1}${2}"+mask)
	// A secret under an escaped name, or in a URL inside the query, takes the rest of the query with it.
	if start := strings.IndexByte(text, '?') + 1; start > 0 && strings.Contains(text[start:], "%") {
		if plain, _ := url.PathUnescape(text[start-1:]); secretArgument.ReplaceAllString(plain, "${1}${2}"+mask) != plain {
			return text[:start] + mask
		}
	}
	return text
}

// maskMailAddresses also finds an address in base64, as phishing kits write it. The user before a host is no address.
func maskMailAddresses(link string) string {
	_, afterScheme, hasScheme := strings.Cut(link, "://")
	if !hasScheme {
		afterScheme = link
	}
	end := strings.IndexAny(afterScheme, "/?#")
	if end < 0 {
		end = len(afterScheme)
	}
	if user := afterScheme[:max(strings.LastIndexByte(afterScheme[:end], '@'), 0)]; mailAddress.MatchString(user) {
		end = 0
	}
	start, rest := link[:len(link)-len(afterScheme)+end], afterScheme[end:]
	if strings.ContainsAny(rest, "@%[") {
		rest = mailAddress.ReplaceAllStringFunc(rest, maskIfAddress)
	}
	if strings.ToLower(rest) != rest { // Base64 is hardly ever all in lower case.
		rest = base64Word.ReplaceAllStringFunc(rest, func(word string) string {
			if plain, _ := base64.RawStdEncoding.DecodeString(word); maskIfAddress(mailAddress.FindString(string(plain))) == mask {
				return mask
			}
			return word
		})
	}
	return start + rest
}

// maskIfAddress leaves logo@2x.png alone.
func maskIfAddress(text string) string {
	if match := mailAddress.FindStringSubmatch(text); match != nil &&
		indicator.HasKnownRoot(strings.ReplaceAll(strings.ToLower(match[1]), "%2e", ".")) {
		return mask
	}
	return text
}
