package record

import (
	"fmt"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
)

// MaxSize is the largest file, in bytes.
const MaxSize = 64 << 20

// ErrTooLarge refuses input past MaxSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it into several files", MaxSize>>20)

// MaxWeight is the most values in a source. One that is no key counts as refusalWeight, since it is kept with its reason.
const MaxWeight, refusalWeight = 5_000_000, 10

// ErrTooMany refuses a source past MaxWeight.
var ErrTooMany = fmt.Errorf("it has more than the limit of %d million values, where one that is no key counts as %d; "+
	"split it into several files", MaxWeight/1_000_000, refusalWeight)

// Document is what one file says.
type Document struct {
	// Format is the name that users see, such as "stix2" or "csv". Version is the one that the file declares, if any.
	Format, Version string
	// Records may repeat, and are in any order.
	Records []Record
	// Weight counts the values towards MaxWeight. Past that, Records takes no more and the document must be refused.
	Weight int

	// TLP is the highest marking that covers the whole file, or whose reach is not known.
	// PartTLP is the highest on a single row or object. It also covers the values that have none of their own.
	TLP, PartTLP tlp.Level
	// Unresolved says that some marking's definition is missing.
	Unresolved bool

	// HasFlag says that some value has to_ids or a like flag, and FlagSet that it is true for some value.
	HasFlag, FlagSet bool
	// Strict says that people edit the file, so that a near miss is an error.
	Strict bool
	// Columns are the names in the headers of its tables.
	Columns []string
	// Notes are whole sentences that warn about the file. They quote no value, since it may be marked.
	Notes []string

	last *Context
}

// Value is a key, or text that is none, with what its spelling shows.
type Value struct {
	Key     indicator.Key
	Facts   Facts
	Refusal *indicator.Error
}

// Refused returns text that cannot be a key. The reason completes a sentence about it.
func Refused(text, reason string, facts Facts) Value {
	return Value{Key: indicator.Key{Value: text}, Facts: facts, Refusal: &indicator.Error{Text: text, Reason: reason}}
}

// IsKey reports whether the service could take the value.
func (v Value) IsKey() bool { return v.Key.Type != "" }

// With returns the value with more facts.
func (v Value) With(facts Facts) Value {
	v.Facts |= facts
	return v
}

// Add records a value. Neighbours with equal contexts share one, so that a plain list pays for none.
func (d *Document) Add(line int, value Value, context Context) {
	if context.Refusal = value.Refusal; d.last == nil || *d.last != context {
		d.last = new(context)
	}
	d.AddLikeLast(line, value)
}

// AddLikeLast records a key under the context that the last Add gave.
func (d *Document) AddLikeLast(line int, value Value) {
	if d.Weight++; value.Refusal != nil {
		d.Weight += refusalWeight - 1
	}
	if d.IsOverweight() {
		return
	}
	d.Records = append(d.Records, Record{value.Key, int32(line), value.Facts, d.last}) //nolint:gosec // MaxSize keeps a line number small.
}

// IsOverweight reports whether the document is past MaxWeight, so that reading on is of no use.
func (d *Document) IsOverweight() bool { return d.Weight > MaxWeight }

// Flag notes a value's to_ids or like flag, and returns the value's fact.
func (d *Document) Flag(set bool) Facts {
	d.HasFlag, d.FlagSet = true, d.FlagSet || set
	return FlagOff.If(!set)
}

// Part is a file inside an archive or an e-mail, or an e-mail's own text.
type Part struct {
	// Name is empty for an e-mail's text, and for the content of a gzip file.
	Name string
	Data []byte
	// Prose says that it is running text. It is a web page if it looks like one, or if HTML is set.
	Prose, HTML bool
	// Line is the line of the outer file on which an e-mail's text starts.
	Line int
}
