package stix

import (
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/record"
)

// findings gathers what a reader meets.
type findings struct {
	*record.Document
	scopes
	field.Counter
	values []scopedValue
	// marked is the object being read, whose markings are its own. Outside any, a marking covers the file.
	marked *scope
	// colours counts the markings read so far, so that a reader can tell whether a part of the document gave one.
	colours int
}

// scopedValue waits for the end of the document, when its scope's standing is known.
type scopedValue struct {
	record.Value
	in   *scope
	line int
}

func newFindings(format string) findings {
	return findings{Document: &record.Document{Format: format}, scopes: newScopes()}
}

func (f *findings) mark(level tlp.Level) {
	if level == tlp.Unmarked {
		return
	}
	if f.colours++; f.marked == nil {
		f.TLP = max(f.TLP, level)
	} else {
		f.marked.level, f.PartTLP = max(f.marked.level, level), max(f.PartTLP, level)
	}
}

func (f *findings) add(in *scope, line int, text string, read field.Reader) {
	if f.IsFull() {
		return
	}
	if value, ok := read.Read(text); ok {
		f.addValues(in, line, value)
	}
}

func (f *findings) addValues(in *scope, line int, values ...record.Value) {
	for _, value := range values {
		if f.Admit(value) {
			f.values = append(f.values, scopedValue{value, in, line})
		}
	}
}

func (f *findings) checkLimits() error {
	switch {
	case f.IsFull():
		return field.ErrTooMany
	case f.ties > maxTies:
		return errTooManyTies
	}
	return nil
}

// document gives each value its scope's standing. The title is the heading of the values that have no other.
func (f *findings) document(title string) (*record.Document, error) {
	if err := f.checkLimits(); err != nil {
		return nil, err
	}
	f.Records = make([]record.Record, 0, len(f.values))
	for _, value := range f.values {
		standing := f.settle(value.in, 0)
		if value.Key.Type != indicator.URL { // Only a link can be a reference.
			standing.facts &^= record.Cited
		}
		if !standing.negated {
			f.Add(value.line, value.With(standing.facts), standing.context(title))
		}
	}
	return f.Document, nil
}
