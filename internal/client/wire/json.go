package wire

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// lenient reads what encoding/json does. That package cannot stream a list, and takes three times as long.
var lenient = json.JoinOptions(
	json.MatchCaseInsensitiveNames(true), jsonv1.MatchCaseSensitiveDelimiter(true),
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
)

// Unmarshal reads a whole JSON value.
func Unmarshal[T any](data []byte, value *T) error { return json.Unmarshal(data, value, lenient) }

// NewDecoder reads a stream as Unmarshal would.
func NewDecoder(r io.Reader) *jsontext.Decoder { return jsontext.NewDecoder(r, lenient) }
