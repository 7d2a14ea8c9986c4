// Package finding is what every reader of indicator files returns: each value, with its line and what the file says about it.
// Readers only report. Package holdback decides which values become keys.
package finding

import (
	"fmt"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// MaxSize is the largest document, in bytes.
const MaxSize = 64 << 20

// ErrTooLarge refuses input past MaxSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it into several files", MaxSize>>20)

// Document is what a file says.
type Document struct {
	// Format is the name that users see, such as "stix2" or "csv".
	Format string
	// Version is the version that the file declares, such as "1.2", if its format has one.
	Version string
	// TLP is the highest marking anywhere in the file.
	TLP tlp.Level
	// Values may repeat, and are in any order.
	Values []Value
	// UsesDetectionFlag says that to_ids is true for some value. Otherwise NotForDetection means nothing.
	UsesDetectionFlag bool
	// Strict says that a Bad value is an error unless the user asks to hold it back, as in a list or table that people edit.
	Strict bool
	// Advice ends the error about Bad values.
	Advice string
	// Notes are whole sentences that warn about the file. They quote no value, since it may be marked.
	Notes []string
}

// Context is a set of things that a file says about a value.
type Context uint8

// What a file can say. A value that is Unsupported or Bad has no key.
const (
	NotForDetection Context = 1 << iota // to_ids is false
	Benign                              // marked legitimate, allowed or a false positive
	Reference                           // a link to a report about the threat
	Withdrawn                           // revoked, deleted or superseded
	Doubtful                            // likely something else, such as a file name
	Unsupported                         // of a kind that the service has no key for
	Bad                                 // a near miss, such as 192.0.2.300
)

// Value is one occurrence of a value. It is small, since a file can hold millions.
type Value struct {
	// Key has no Type if the text cannot be a key. Its Value is then the text as written.
	Key     indicator.Key
	Line    int32
	Context Context
	// Detail is nil for most values. Several may share one.
	Detail *Detail
}

// Detail is what few values have.
type Detail struct {
	// ValidUntil is the first instant at which the value is no longer valid, or zero.
	ValidUntil time.Time
	// Place stands for the line in messages, as in `sheet "IOCs", cell B7`.
	Place string
	// Refusal says why the text is no key.
	Refusal *indicator.Error
}

// Of returns a key about which the file says nothing more.
func Of(key indicator.Key, line int) Value {
	return Value{Key: key, Line: int32(line)} //nolint:gosec // MaxSize keeps a line number small.
}

// Refused returns text that cannot be a key. Its context is Unsupported, Bad or Doubtful.
func Refused(refusal *indicator.Error, line int, context Context) Value {
	value := Of(indicator.Key{Value: refusal.Text}, line)
	value.Context, value.Detail = context, &Detail{Refusal: refusal}
	return value
}

// IsKey reports whether the service could take the value.
func (v Value) IsKey() bool { return v.Key.Type != "" }

// ValidUntil is zero for a value that never expires.
func (v Value) ValidUntil() time.Time {
	if v.Detail == nil {
		return time.Time{}
	}
	return v.Detail.ValidUntil
}

// Place says where the value stands, for a message.
func (v Value) Place() string {
	if v.Detail != nil && v.Detail.Place != "" {
		return v.Detail.Place
	}
	return fmt.Sprintf("line %d", v.Line)
}
