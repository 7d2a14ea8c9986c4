// Package wire holds the JSON values that records are made of. Each reads every spelling that the services use.
package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/indicator"
)

// Optional is a value that the service may leave out. The types below embed it, and each reads
// every spelling that the service uses for its kind of value.
type Optional[T any] struct {
	Value T
	Valid bool
}

// Get returns the value and whether the service gave one.
func (o Optional[T]) Get() (T, bool) { return o.Value, o.Valid }

// Some is a value that is present.
func Some[T any](value T) Optional[T] { return Optional[T]{Value: value, Valid: true} }

// parse fills o from a JSON scalar's text. Null and blank text leave it unset.
func (o *Optional[T]) parse(data []byte, kind string, parse func(string) (T, bool)) error {
	var scalar Text
	if err := scalar.UnmarshalJSON(data); err != nil {
		return err
	}
	text := strings.TrimSpace(scalar.Value)
	if text == "" {
		return nil
	}
	if o.Value, o.Valid = parse(text); !o.Valid {
		return fmt.Errorf("%q is not %s", text, kind)
	}
	return nil
}

// Text is a string, or any other JSON value as it was written.
type Text struct{ Optional[string] }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case 'n':
		return nil
	case '"':
		t.Valid = true
		if bytes.IndexByte(data, '\\') >= 0 || !utf8.Valid(data) {
			var text string // Decoding into t would put every Text on the heap.
			err := json.Unmarshal(data, &text)
			t.Value = text
			return err
		}
		data = data[1 : len(data)-1] // A second decoder for each value would cost a quarter of a large read.
	}
	t.Optional = Some(string(data))
	return nil
}

// Number is a number, quoted or not.
type Number struct{ Optional[float64] }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	// The usual spellings are read with no allocation.
	if number, ok := parseNumber(string(Unquoted(data))); ok {
		n.Optional = Some(number)
		return nil
	}
	return n.parse(data, "a number", parseNumber)
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// Integer is a whole number, quoted or not.
type Integer struct{ Optional[int64] }

// UnmarshalJSON implements json.Unmarshaler.
func (i *Integer) UnmarshalJSON(data []byte) error {
	return i.parse(data, "a whole number", func(text string) (int64, bool) {
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole, true
		}
		number, ok := parseNumber(text)
		return int64(number), ok && number == float64(int64(number))
	})
}

// Flag is true or false, quoted or not.
type Flag struct{ Optional[bool] }

// UnmarshalJSON implements json.Unmarshaler.
func (f *Flag) UnmarshalJSON(data []byte) error {
	return f.parse(data, "true or false", func(text string) (bool, bool) {
		flag, err := strconv.ParseBool(text)
		return flag, err == nil
	})
}

// Time is an instant: ISO 8601, taken as UTC where it has no zone, or epoch milliseconds.
type Time struct{ Optional[time.Time] }

var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateTime, time.DateOnly}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(data []byte) error { return t.parse(data, "a time", ParseTime) }

// ParseTime reads the spellings that Time does.
func ParseTime(text string) (time.Time, bool) {
	if milliseconds, err := strconv.ParseInt(text, 10, 64); err == nil {
		return time.UnixMilli(milliseconds).UTC(), true
	}
	for _, layout := range timeLayouts {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant.UTC(), true
		}
	}
	return time.Time{}, false
}

// Digest is a hash, in lower case and without "0x".
type Digest struct{ Optional[string] }

// UnmarshalJSON implements json.Unmarshaler.
func (d *Digest) UnmarshalJSON(data []byte) error {
	return d.parse(data, "a hash", func(text string) (string, bool) {
		return strings.TrimPrefix(strings.ToLower(text), "0x"), true
	})
}

// Address is an IP address, with or without a prefix length, in canonical form.
// Text that is no address is kept as it came.
type Address struct{ Optional[string] }

// UnmarshalJSON implements json.Unmarshaler.
func (a *Address) UnmarshalJSON(data []byte) error {
	return a.parse(data, "an address", func(text string) (string, bool) { return CanonicalAddress(text), true })
}

// CanonicalAddress is the form that Address keeps.
func CanonicalAddress(text string) string {
	host, length, isBlock := strings.Cut(text, "/")
	addr, err := indicator.ParseIP(host)
	if err != nil {
		return text
	}
	if !isBlock {
		return addr.String()
	}
	bits, err := strconv.Atoi(length)
	if err != nil {
		return text
	}
	if block, err := indicator.ParseBlock(text); err == nil {
		bits = block.Bits() // An IPv4-mapped block's length counts from the start of IPv6.
	}
	return fmt.Sprintf("%s/%d", addr, bits)
}

// Names is a list of tags, families or ids. The service may send one bare, or each as an object.
type Names []string

// UnmarshalJSON implements json.Unmarshaler.
func (n *Names) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if data[0] == '[' {
		items = nil
		if err := json.Unmarshal(data, &items); err != nil {
			return err
		}
	}
	for _, item := range items {
		var named struct{ CaseFileID, Tag, Name, ID Text }
		target := any(&named.Name)
		if item[0] == '{' {
			target = &named
		}
		if err := json.Unmarshal(item, target); err != nil {
			return err
		}
		if name := cmp.Or(named.CaseFileID.Value, named.Tag.Value, named.Name.Value, named.ID.Value); name != "" {
			*n = append(*n, name)
		}
	}
	return nil
}

// TrueKeys is the sorted names that an object of name to boolean marks true.
type TrueKeys []string

// UnmarshalJSON implements json.Unmarshaler.
func (k *TrueKeys) UnmarshalJSON(data []byte) error {
	var flags map[string]Flag
	if err := json.Unmarshal(data, &flags); err != nil {
		return err
	}
	maps.DeleteFunc(flags, func(_ string, flag Flag) bool { return !flag.Value })
	*k = slices.Sorted(maps.Keys(flags))
	return nil
}
