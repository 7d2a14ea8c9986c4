package indicator

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	defangedMark = regexp.MustCompile(`(?i) ?[\[({] ?(\.|dot|://|:/|:|//|/|@) ?[\])}] ?|\[at\]`)
	// A URL whose scheme and host are intact was hardly defanged, and real paths hold things like "(.)".
	intactURL        = regexp.MustCompile(`(?i)^(https?://|ftps?://)?[^\[({/]+[/?#]([^/]|$)`)
	defangedPathMark = regexp.MustCompile(`\[(\.|:|://)\]`)
	defangedScheme   = regexp.MustCompile(`(?i)^(?:(h[tx*_]{2,3}p|h[tx]{2}x)|f[x*]p)(s?)://`)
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
	if marks := defangingOf(text); marks != nil {
		text = marks.ReplaceAllStringFunc(text, restoreMark)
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

// defangingOf returns the marks that count as defanging in text, or nil if it has none.
func defangingOf(text string) *regexp.Regexp {
	if !strings.ContainsAny(text, "[({") {
		return nil
	}
	marks := defangedMark
	if intactURL.MatchString(text) {
		marks = defangedPathMark
	}
	if !marks.MatchString(text) {
		return nil
	}
	return marks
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
