package stix

import (
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/typed"
)

// findings gathers what a reader meets.
type findings struct {
	finding.Document
	scopes
	runs []run
	// colours counts the markings read so far, so that a reader can tell whether a part of the document gave one.
	colours int
}

// run says that the values since the previous run, up to the index end, are a scope's.
type run struct {
	scope *scope
	end   int
}

func newFindings(format string) findings {
	return findings{Document: finding.Document{Format: format}, scopes: newScopes()}
}

func (f *findings) mark(level tlp.Level) {
	if level != tlp.Unmarked {
		f.TLP = max(f.TLP, level)
		f.colours++
	}
}

func (f *findings) add(in *scope, line int, text string, read typed.Reader) {
	f.Values = read.Append(f.Values, text, line, 0)
	f.assign(in)
}

// assign gives a scope the values that have none yet.
func (f *findings) assign(in *scope) {
	if len(f.runs) == 0 || f.runs[len(f.runs)-1].scope != in {
		f.runs = append(f.runs, run{scope: in})
	}
	f.runs[len(f.runs)-1].end = len(f.Values)
}

// each visits every value with its scope.
func (f *findings) each(visit func(in *scope, value *finding.Value)) {
	next := 0
	for _, run := range f.runs {
		for ; next < run.end; next++ {
			visit(run.scope, &f.Values[next])
		}
	}
}

// document gives each value its scope's standing. It filters in place, since a large file can hold millions of values.
func (f *findings) document() finding.Document {
	kept := f.Values[:0]
	f.each(func(in *scope, value *finding.Value) {
		standing := f.settle(in, 0)
		if standing.negated {
			return
		}
		if value.Key.Type != indicator.URL { // Only a link can be a reference.
			standing.context &^= finding.Reference
		}
		value.Context |= standing.context
		if value.IsKey() && !standing.until.IsZero() {
			value.Detail = &finding.Detail{ValidUntil: standing.until}
		}
		kept = append(kept, *value)
	})
	f.Values = kept
	return f.Document
}
