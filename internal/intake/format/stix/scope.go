package stix

import (
	"fmt"

	"terraform-provider-threatintel/internal/intake/record"
)

// maxDepth is the longest chain of references that is followed, and the deepest nesting in a pattern.
const maxDepth = 256

// maxTies is the most versions and references in a document. Each is held until its end.
const maxTies = 800_000

var errTooManyTies = fmt.Errorf("it has more than the limit of %d ids and references; split it into several files", maxTies)

// scope is a part of a document whose values stand or fall together. Its standing is settled only at the end,
// since what revokes a part, or refers to it, may come after it.
type scope struct {
	standing
	parent *scope
	id     string
	// version is the time of this version of the id, as written.
	version string
	role    role
	settled bool
}

// role says where a scope's standing comes from. With none it is the scope's own, as for an indicator.
type role uint8

const (
	// pooled is an observable that takes its standing from what refers to it.
	pooled role = iota + 1
	// inline is an observable that is used where it stands, and also by what refers to it.
	inline
	// alias stands for the newest version of its id.
	alias
)

// scopes holds what ties the parts of a document together, by id.
type scopes struct {
	newest    map[string]*scope
	revoked   map[string]bool
	referrers map[string][]*scope
	// referred is the settled standing of all that refers to an id, which many parts may share.
	referred map[string]standing
	// superseded holds the ids that have several versions.
	superseded map[string]bool
	listed     map[string]listing
	ties       int
}

// listing is what an object takes from the reports and notes that list it.
type listing struct {
	marking
	title string
}

func newScopes() scopes {
	return scopes{
		newest: map[string]*scope{}, revoked: map[string]bool{}, superseded: map[string]bool{},
		referrers: map[string][]*scope{}, referred: map[string]standing{}, listed: map[string]listing{},
	}
}

// tie reports whether so many more versions or references may be held.
func (ss *scopes) tie(count int) bool {
	ss.ties += count
	return ss.ties <= maxTies
}

func (ss *scopes) refer(from *scope, id string) {
	if id != "" && ss.tie(1) {
		ss.referrers[id] = append(ss.referrers[id], from)
	}
}

// addVersion notes that s is a version of its id.
func (ss *scopes) addVersion(s *scope) {
	if s.id == "" || s.version == "" && s.role == pooled || !ss.tie(1) {
		return
	}
	switch other := ss.newest[s.id]; {
	case other == nil || other.version == "":
		ss.newest[s.id] = s
	case isOlder(other, s):
		ss.newest[s.id], ss.superseded[s.id] = s, true
	case isOlder(s, other):
		ss.superseded[s.id] = true
	}
}

func isOlder(a, b *scope) bool {
	first := parseTime(a.version)
	return !first.IsZero() && first.Before(parseTime(b.version))
}

// settle returns the standing of s: its own, that of what holds it, and that of what refers to it.
func (ss *scopes) settle(s *scope, hops int) standing {
	if s == nil {
		return standing{}
	}
	if s.settled || hops > maxDepth {
		return s.standing
	}
	s.settled = true // before the recursion, which references can make circular
	if ss.revoked[s.id] || ss.superseded[s.id] && s.role != alias && isOlder(s, ss.newest[s.id]) {
		s.facts |= record.Withdrawn
	}
	outer := ss.settle(s.parent, hops)
	switch {
	case s.role == alias:
		outer = ss.settle(ss.newest[s.id], hops+1)
	case s.role == pooled && len(ss.referrers[s.id]) > 0:
		outer = outer.and(ss.settleReferrers(s.id, hops+1))
	case s.role == inline && len(ss.referrers[s.id]) > 0:
		outer = outer.or(ss.settleReferrers(s.id, hops+1))
	}
	s.standing = s.and(outer)
	if listed, ok := ss.listed[s.id]; ok {
		s.standing = s.and(standing{marking: listed.marking, heading: listed.title})
	}
	return s.standing
}

func (ss *scopes) settleReferrers(id string, hops int) standing {
	best, known := ss.referred[id]
	if known {
		return best
	}
	ss.referred[id] = standing{} // what a circle of references finds
	best = standing{negated: true}
	for _, referrer := range ss.referrers[id] {
		best = best.or(ss.settle(referrer, hops))
	}
	ss.referred[id] = best
	return best
}
