package indicator

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	defangedMark   = regexp.MustCompile(`(?i) ?[\[({] ?(\.|dot|://|:/|:|//|/|@) ?[\])}] ?|\[at\]`)
	defangedScheme = regexp.MustCompile(`(?i)^(?:(h[tx*_]{2,3}p|h[tx]{2}x)|f[x*]p)(s?)://`)
)

// Trim removes the spaces around text, and the invisible characters (zero-width spaces, soft hyphens,
// direction marks) that copying from a web page or a PDF leaves anywhere in it.
func Trim(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text))
}

// restore trims text and undoes defanging.
func restore(text string) string {
	text = Trim(text)
	if strings.ContainsAny(text, "[({") {
		text = defangedMark.ReplaceAllStringFunc(text, restoreMark)
	}
	if !strings.Contains(text, "://") || strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") {
		return text
	}
	match := defangedScheme.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	scheme := "ftp"
	if match[1] != "" {
		scheme = "http"
	}
	return scheme + match[2] + "://" + text[len(match[0]):]
}

func restoreMark(defanged string) string {
	switch mark := strings.ToLower(strings.Trim(defanged, " [](){}")); mark {
	case "dot":
		return "."
	case "at":
		return "@"
	default:
		return mark
	}
}

const (
	decimalDigits = "0123456789"
	hexDigits     = decimalDigits + "abcdefABCDEF"
)

func consistsOf(text, alphabet string) bool {
	return text != "" && strings.TrimLeft(text, alphabet) == ""
}

func isDigits(text string) bool { return consistsOf(text, decimalDigits) }

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return text, false
}
