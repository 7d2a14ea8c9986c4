package stix

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// jsonWalker visits JSON values in order. After its first error every method does nothing.
type jsonWalker struct {
	text    []byte
	decoder *json.Decoder
	depth   int
	err     error
	// lines is the number of line ends before the offset counted.
	lines, counted int
}

func newJSONWalker(text []byte) (*jsonWalker, error) {
	// Checked beforehand, since the offsets in a Decoder's errors are not reliable once Token is used.
	if !json.Valid(text) {
		return nil, describeJSONError(text)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return &jsonWalker{text: text, decoder: decoder}, nil
}

// describeJSONError words the cause anew, since encoding/json's messages quote the document.
func describeJSONError(text []byte) error {
	err := json.Unmarshal(text, new(struct{}))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return errors.New("malformed JSON")
	}
	line := 1 + bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n"))
	cause := "a missing or stray comma, quote or bracket"
	switch message := syntax.Error(); {
	case strings.Contains(message, "max depth"):
		return tooDeep(line)
	case strings.Contains(message, "unexpected end"):
		cause = "the document ends too early"
	case strings.Contains(message, "after top-level value"):
		cause = "more follows the document's end; give each bundle a file of its own"
	case strings.Contains(message, "in string"):
		cause = "a line break or a bad escape in a string"
	}
	return fmt.Errorf("line %d: malformed JSON: %s", line, cause)
}

// line is where the last token ended.
func (w *jsonWalker) line() int {
	offset := int(w.decoder.InputOffset())
	w.lines += bytes.Count(w.text[w.counted:offset], []byte("\n"))
	w.counted = offset
	return w.lines + 1
}

func (w *jsonWalker) next() json.Token {
	if w.err != nil {
		return nil
	}
	token, err := w.decoder.Token()
	if err != nil {
		w.err = fmt.Errorf("line %d: malformed JSON", w.line())
	}
	return token
}

// each calls visit for every member of the object or array that first opens, with the member's name (none in an array)
// and first token. visit must consume the rest of the member. For any other value it does nothing.
func (w *jsonWalker) each(first json.Token, visit func(name string, first json.Token)) {
	opening, nests := first.(json.Delim)
	if !nests {
		return
	}
	if w.depth++; w.depth > MaxDepth {
		w.err = tooDeep(w.line())
	}
	for w.err == nil && w.decoder.More() {
		var name string
		if opening == '{' {
			name, _ = w.next().(string)
		}
		visit(name, w.next())
	}
	w.next()
	w.depth--
}
