// Package intake turns files, listed values and feeds into keys and held-back values. One Policy decides for all of them.
package intake

import (
	"cmp"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/record"
)

// Policy is the user's reading arguments. The zero Policy is the default, but for its empty KnownGood.
type Policy struct {
	Columns       []string
	Release       Release
	HoldBadValues bool
	// ValidAt is when values must be valid. Zero means now.
	ValidAt time.Time
	// AssumedTLP is the marking of a file that carries none, and of a marking that cannot be resolved.
	AssumedTLP    tlp.Level
	MinConfidence int
	// ShowTLP is the highest marking whose values may be shown or handed out. Unmarked means CLEAR.
	ShowTLP   tlp.Level
	KnownGood *knowngood.Set
}

// Source is a file, a document, an upload or a feed's answer.
type Source struct {
	// Name is as the configuration gives it. A marking in it counts, and so does a name like "false-positives".
	Name string
	Data []byte
	// Prose says that it is running text, such as an advisory or an e-mail.
	Prose bool
	// IsText says that Data is UTF-8 already, whatever an XML declaration in it says.
	IsText bool
	// STIXOnly refuses every other format.
	STIXOnly bool
	// Marking covers all of it from outside, as a collection's does its export.
	Marking tlp.Level
}

// File is what one source gives. It may be shared, so it is never changed.
type File struct {
	Name, Format, Version string
	// TLP is the highest marking anywhere in it. Each record has its own, which may be lower.
	TLP tlp.Level
	// Keys are sorted and distinct.
	Keys []indicator.Key
	// Records are the occurrences that give Keys, in the order of the file.
	Records []record.Record
	// Held is in the order of the file. It has each value once, and none that is among Keys.
	Held []Held
	// Notes are whole sentences that warn about the file. They quote no value.
	Notes []string
	// NextExpiry is when the first of Records expires, or zero.
	NextExpiry time.Time

	columns []string
	memoKey memoKey
}

// FormatListed is the Format of a File that Listed returns.
const FormatListed = "listed"

// Held is a value that is held back, with the rule that decided.
type Held struct {
	record.Record
	Rule *Rule
}

// Why completes a sentence about the value, and gives away nothing of it.
func (h Held) Why() string {
	if h.Refusal != nil && (h.Rule.Reason == BadValue || h.Rule.Reason == Unsupported) {
		return h.Refusal.Reason
	}
	return h.Rule.Why
}

// Hides reports whether a value with this marking must not be shown or handed out.
func (p Policy) Hides(marking tlp.Level) bool { return marking.Above(max(p.ShowTLP, tlp.Clear)) }

// Read reads a source of any format. Its errors show no value that is marked.
func (p Policy) Read(source Source) (*File, error) {
	return p.readOnce(source, func() (*File, error) { return p.read(source) })
}

func (p Policy) read(source Source) (*File, error) {
	parts, marking, err := p.readParts(source)
	if err != nil {
		return nil, err
	}
	file := p.decide(source.Name, marking, parts)
	return file, p.refuseBadValues(file, parts)
}

// Listed takes the keys of a list in the configuration, or of a feed that is no file. The Line of each is its index plus one.
// A zero key stands for an element that is unknown or wrong.
func (p Policy) Listed(name string, keys []indicator.Key) *File {
	document := &record.Document{Format: FormatListed, Records: make([]record.Record, 0, len(keys))}
	for i, key := range keys {
		if key.Type != "" {
			document.Add(i+1, record.Value{Key: key, Facts: record.InTable}, record.Context{})
		}
	}
	return p.decide(name, tlp.Unmarked, []*part{{Document: document}})
}

// decide gives every record its source and its marking, and runs the rules.
func (p Policy) decide(name string, covering tlp.Level, parts []*part) *File {
	file := &File{Name: name, Format: parts[0].Format, Version: parts[0].Version, TLP: p.mark(name, covering, parts)}
	judge := judge{Policy: p, now: cmp.Or(p.ValidAt, time.Now())}
	for _, part := range parts {
		kept, held := judge.sort(part)
		if len(parts) == 1 { // Appending would copy what may be a million records.
			file.Records = kept
		} else {
			file.Records = append(file.Records, kept...)
		}
		file.Held = append(file.Held, held...)
		file.Notes, file.columns = append(file.Notes, part.Notes...), append(file.columns, part.Columns...)
	}
	file.Notes, file.NextExpiry = slices.Compact(slices.Sorted(slices.Values(file.Notes))), judge.nextExpiry
	cleared := clearedBy(file)
	file.Records, file.Held = cleared.apply(p, file.Records, file.Held)
	file.index()
	return file
}

// mark returns the highest marking of all the parts.
func (p Policy) mark(name string, covering tlp.Level, parts []*part) (highest tlp.Level) {
	unresolved := cmp.Or(p.AssumedTLP, tlp.Red)
	for _, part := range parts {
		part.TLP = max(part.TLP, covering)
		for context := range part.contexts {
			if context.Unresolved {
				context.TLP = max(context.TLP, unresolved)
			}
			part.PartTLP = max(part.PartTLP, context.TLP)
		}
		if part.Unresolved {
			part.PartTLP = max(part.PartTLP, unresolved)
		}
		highest = max(highest, part.TLP, part.PartTLP)
	}
	highest = cmp.Or(highest, p.AssumedTLP)
	for _, part := range parts {
		for context := range part.contexts {
			context.Source, context.Part, context.TLP = name, part.inner, max(cmp.Or(context.TLP, highest), part.TLP)
		}
	}
	return highest
}

// index makes Keys, and leaves in Held the first occurrence of each value that is no key after all.
func (f *File) index() {
	f.Keys = make([]indicator.Key, len(f.Records))
	for i := range f.Records {
		f.Keys[i] = f.Records[i].Key
	}
	f.Keys = indicator.Sort(f.Keys)

	first := make(map[indicator.Key]int, len(f.Held))
	var held []Held
	for _, each := range f.Held {
		switch i, seen := first[each.Key]; {
		case seen && each.Rule.outranks(held[i].Rule):
			held[i] = each
		case !seen && !indicator.Contains(f.Keys, each.Key):
			first[each.Key], held = len(held), append(held, each)
		}
	}
	f.Held = held
}
