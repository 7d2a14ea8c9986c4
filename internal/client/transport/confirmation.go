package transport

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"terraform-provider-threatintel/internal/client/wire"
)

// maxConfirmation is far more than a plain success takes, even one that repeats each key.
const maxConfirmation = 1 << 20

var (
	emptyAnswers = []string{"", "{}", "[]", "null", `""`}

	// references are the fields that name what was written, or when, and say nothing of the outcome.
	references = regexp.MustCompile(`(?i)^(.* )?(id|rev|name|filename|value|collection|links|timestamp|at|took|size)$`)
	wordBreak  = regexp.MustCompile(`([a-z])([A-Z])|_`)
)

// confirms reports whether the body of a 2xx answer proves a write: it is empty, or all of it is plainly a success.
func confirms(r Request, body []byte) bool {
	c := confirmation{vocabulary: written, items: r.Items, plain: true}
	if r.Method == http.MethodDelete {
		c.vocabulary = removed
	}
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	switch text := string(body); {
	case len(body) > maxConfirmation:
		return false
	case slices.Contains(emptyAnswers, strings.Join(strings.Fields(text), "")):
		return true
	case jsontext.Value(body).IsValid(jsontext.AllowDuplicateNames(true)):
		return c.walk(wire.NewDecoder(bytes.NewReader(body)), "") == nil && c.plain && c.proved
	case isJSONContainer(text): // It was cut short.
		return false
	default:
		c.read(text)
		return c.plain && c.proved
	}
}

// confirmation reads an answer field by field, each as the phrase "name value".
type confirmation struct {
	vocabulary    vocabulary
	items         int
	plain, proved bool
}

func (c *confirmation) read(phrase string) {
	known, proves := c.vocabulary.read(strings.TrimSpace(phrase), c.items)
	c.plain, c.proved = c.plain && known, c.proved || proves
}

func (c *confirmation) walk(decoder *jsontext.Decoder, name string) error {
	if references.MatchString(name) {
		return decoder.SkipValue()
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	kind := token.Kind()
	if kind != '{' && kind != '[' {
		if text := token.String(); kind != 'n' && text != "" {
			c.read(name + " " + text)
		}
		return nil
	}
	if isEnd(decoder.PeekKind()) {
		name += " 0"
	}
	known, _ := c.vocabulary.read(name, 0)
	for c.plain = c.plain && known; err == nil && !isEnd(decoder.PeekKind()); {
		if kind == '{' {
			if token, err = decoder.ReadToken(); err != nil {
				return err
			}
			name = strings.ToLower(wordBreak.ReplaceAllString(token.String(), "$1 $2"))
		}
		err = c.walk(decoder, name)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func isEnd(kind jsontext.Kind) bool { return kind == '}' || kind == ']' }
