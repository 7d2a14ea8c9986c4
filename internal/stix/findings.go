package stix

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// scope is a part of a document whose values stand or fall together. That is settled only at the end,
// since the negation or revocation of a part may come after it.
type scope struct {
	parent  *scope
	id      string
	void    bool
	settled bool
	keys    []indicator.Key
	skipped []Skipped
}

// findings gathers what a reader meets.
type findings struct {
	tlp          TLP
	filled       []*scope
	skippedCount int
	// referrers holds, by id, the scopes that refer to a part. A part falls when all of them do.
	referrers map[string][]*scope
	revoked   map[string]bool
}

func newFindings() findings {
	return findings{referrers: map[string][]*scope{}, revoked: map[string]bool{}}
}

func (f *findings) mark(t TLP) { f.tlp = max(f.tlp, t) }

// add records text as a key, or as skipped if read refuses it.
func (f *findings) add(in *scope, line int, text string, read valueReader) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	key, err := read(text)
	if refusal, refused := errors.AsType[*indicator.Error](err); refused {
		f.skip(in, Skipped{Line: line, Value: text, Reason: refusal.Reason})
		return
	}
	f.track(in)
	in.keys = append(in.keys, key)
}

func (f *findings) skip(in *scope, skipped Skipped) {
	if f.skippedCount < MaxSkipped {
		f.skippedCount++
		f.track(in)
		in.skipped = append(in.skipped, skipped)
	}
}

func (f *findings) track(in *scope) {
	if len(in.keys) == 0 && len(in.skipped) == 0 {
		f.filled = append(f.filled, in)
	}
}

func (f *findings) document(version string) Document {
	var lists [][]indicator.Key
	var skipped []Skipped
	for _, s := range f.filled {
		if !f.isVoid(s, 0) {
			lists = append(lists, s.keys)
			skipped = append(skipped, s.skipped...)
		}
	}
	slices.SortStableFunc(skipped, func(a, b Skipped) int { return cmp.Compare(a.Line, b.Line) })
	return Document{Version: version, TLP: f.tlp, Keys: indicator.Merge(lists...), Skipped: skipped}
}

// isVoid reports whether s is negated or revoked: itself, by what holds it, or by all that refers to it.
func (f *findings) isVoid(s *scope, hops int) bool {
	if s == nil {
		return false
	}
	if !s.void && !s.settled && hops <= MaxDepth {
		s.settled = true // before the recursion, which references can make circular
		s.void = f.revoked[s.id] || f.isVoid(s.parent, hops) || f.allReferrersVoid(s.id, hops+1)
	}
	return s.void
}

func (f *findings) allReferrersVoid(id string, hops int) bool {
	referrers := f.referrers[id]
	if len(referrers) == 0 {
		return false
	}
	// Many parts may share an id, so the answer is kept in place of the question.
	delete(f.referrers, id)
	for _, referrer := range referrers {
		if !f.isVoid(referrer, hops) {
			return false
		}
	}
	f.revoked[id] = true
	return true
}
