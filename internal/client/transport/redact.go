package transport

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const maxMessageLength = 300

// Secrets are the credentials of a run, which a server may echo. The zero value is ready to use.
type Secrets struct {
	mu      sync.Mutex
	values  []string
	pattern *regexp.Regexp // made when it is first needed
}

// Add keeps these values out of every later message.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = slices.DeleteFunc(append(s.values, values...), func(value string) bool { return value == "" })
	s.pattern = nil
}

// Redact makes text from a server fit to show: one short line, with no credential.
func (s *Secrets) Redact(text string) string {
	words := strings.FieldsFunc(s.hide(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxMessageLength {
		return string(line[:maxMessageLength]) + "..."
	}
	return string(line)
}

func (s *Secrets) hide(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text == "" || len(s.values) == 0 {
		return text
	}
	if s.pattern == nil {
		patterns := make([]string, len(s.values))
		for i, secret := range s.values {
			for _, char := range secret {
				patterns[i] += spellings(char)
			}
		}
		s.pattern = regexp.MustCompile(strings.Join(patterns, "|"))
		s.pattern.Longest() // One secret may hold another.
	}
	return s.pattern.ReplaceAllLiteralString(text, "(hidden)")
}

// spellings matches a character as it is, or as JSON, a URL or HTML escapes it, also more than once.
func spellings(char rune) string {
	text := string(char)
	if char < utf8.RuneSelf && (unicode.IsLetter(char) || unicode.IsDigit(char)) {
		return text
	}
	var inJSON, inURL string
	for _, unit := range utf16.AppendRune(nil, char) {
		inJSON += fmt.Sprintf(`\\+u%04x`, unit)
	}
	for _, b := range []byte(text) {
		inURL += fmt.Sprintf(`(?:%%(?:25)*|\\+x)%02x`, b)
	}
	quoted := strconv.Quote(text)
	forms := []string{
		`\\*` + regexp.QuoteMeta(text), `\\*` + regexp.QuoteMeta(quoted[1:len(quoted)-1]), regexp.QuoteMeta(url.QueryEscape(text)),
		inJSON, inURL, fmt.Sprintf(`&(?:#0*%d|#x0*%[1]x|[a-z]+);`, char),
	}
	return "(?i:" + strings.Join(forms, "|") + ")"
}
