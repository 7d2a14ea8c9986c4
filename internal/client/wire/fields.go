package wire

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// EachField walks an object without reflection, for rows that come by the million. It hands over
// each name, which is valid only until that field's value is read. The call must read it.
func EachField(decoder *jsontext.Decoder, read func(name []byte) error) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' {
		var name []byte
		if name, err = decoder.ReadValue(); err != nil {
			break
		}
		if bytes.IndexByte(name, '\\') < 0 {
			name = Unquoted(name)
		} else {
			name, _ = jsontext.AppendUnquote(nil, name) // The decoder has checked it.
		}
		err = read(name)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// IsNamed matches a field's name in any letter case, as Unmarshal does.
func IsNamed(name []byte, want string) bool {
	return len(name) == len(want) && (string(name) == want || bytes.EqualFold(name, []byte(want)))
}

// ReadValue reads the next value into a field, or passes over it if that is nil.
func ReadValue(decoder *jsontext.Decoder, field json.Unmarshaler) error {
	value, err := decoder.ReadValue()
	if err != nil || field == nil {
		return err
	}
	return field.UnmarshalJSON(value)
}

// Unquoted is a JSON value without the quotes that a string has. Escapes stay as they are.
func Unquoted(value []byte) []byte {
	if value[0] == '"' {
		return value[1 : len(value)-1]
	}
	return value
}
