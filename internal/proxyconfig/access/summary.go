package access

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Summary says who may reach what. It does not depend on IgnoresQuery or MayIgnoreCase.
type Summary struct {
	// Access maps each pattern, with its methods and host, to words. An entry leaves to narrower ones the requests that they cover.
	Access map[string]string
	// PublicPaths are the sorted patterns that someone who is not signed in may reach, in any reading.
	PublicPaths []string
}

// maxOverlaps is how many patterns that cut across it an entry describes. Each of them has an entry of its own too.
const maxOverlaps = 8

// Summarize describes every pattern of the policies, and "*".
func (g *Gateway) Summarize() Summary {
	a, summary := &analysis{Gateway: g}, Summary{Access: map[string]string{}}
	described, public := map[string]bool{}, map[string]bool{}
	describe := func(s *scope) {
		if described[s.id] {
			return
		}
		described[s.id] = true
		around := a.surroundingsOf(s)
		// Two patterns may differ only in what is masked.
		name := s.shown()
		for n := 2; summary.Access[name] != ""; n++ {
			name = fmt.Sprintf("%s (%d)", s.shown(), n)
		}
		if summary.Access[name] = a.describe(s, around); a.isPublic(s, around) {
			public[s.path.Shown] = true
		}
	}
	for _, p := range g.policies {
		for _, s := range p.scopes {
			describe(s)
		}
	}
	if !described["/*"] {
		describe(newScope(everyPath, Text{}, nil))
	}
	summary.PublicPaths = slices.Sorted(maps.Keys(public))
	return summary
}

// overlap is a pattern that takes a part of an entry's requests, and the policies that have it.
type overlap struct {
	*scope
	policies []*policy
}

// surroundings are the policies that matter to one entry.
type surroundings struct {
	// chain are those that take all of its requests.
	chain       []*policy
	overlaps    []overlap
	hasNarrower bool
}

func (a *analysis) surroundingsOf(entry *scope) surroundings {
	var around surroundings
	places := map[string]int{}
	for _, p := range a.near(entry.place) {
		if a.covers(p, entry.place) {
			if around.chain = append(around.chain, p); p.decidesForEveryone() {
				break
			}
			continue
		}
		for _, s := range p.scopes {
			switch i, seen := places[s.id]; {
			case a.fit(s, entry.place) == none:
			case a.isNarrower(s, entry):
				around.hasNarrower = true
			case seen:
				around.overlaps[i].policies = append(around.overlaps[i].policies, p)
			default:
				places[s.id], around.overlaps = len(around.overlaps), append(around.overlaps, overlap{s, []*policy{p}})
			}
		}
	}
	return around
}

// isNarrower counts /app as narrower than /app/*. They can only share /app/, if the proxy ignores a final slash.
func (a *analysis) isNarrower(s, entry *scope) bool {
	return a.fit(entry, s.place) == all ||
		entry.target.endsWith(anyRun) && !s.target.endsWith(anyRun) && a.fit(entry, s.at(s.target.then('/'))) == all
}

// within returns the chain of the requests that the overlap takes.
func (s surroundings) within(o overlap) []*policy { return inOrder(slices.Concat(s.chain, o.policies)) }

// isPublic reports whether someone who is not signed in may reach the entry, by any of its hosts and methods.
// A public pattern that lies inside the entry's, as /app/static/* does in /app/*, is listed in its place.
func (a *analysis) isPublic(entry *scope, around surroundings) bool {
	return a.anonymousMayPass(around.chain) || slices.ContainsFunc(around.overlaps, func(o overlap) bool {
		cutsAcross := entry.target.overlaps(o.target) && entry.target.fit(o.target, true) != all
		return (cutsAcross || o.id == entry.id) && a.anonymousMayPass(around.within(o))
	})
}

func (a *analysis) describe(entry *scope, around surroundings) string {
	usual := a.who(around.chain)
	words, omitted := usual, false
	if around.hasNarrower {
		words += ", except as narrower entries say"
	}
	for i, o := range around.overlaps {
		// An entry overlaps itself if it is open whether its own policy applies.
		if i >= maxOverlaps && o.id != entry.id {
			omitted = true
		} else if there := a.who(around.within(o)); there != usual {
			words += ". Where " + o.shown() + " applies: " + there
		}
	}
	if omitted {
		words += ". More patterns overlap it: see their entries"
	}
	return words
}

// who says in words whom a chain of policies lets in.
func (a *analysis) who(chain []*policy) string {
	if len(chain) > 0 && chain[0].Script {
		return "unknown, as a script runs first. By the policies alone: " +
			a.who(slices.DeleteFunc(slices.Clone(chain), func(p *policy) bool { return p.Script }))
	}
	deciders, last := a.deciders(chain)
	isPublic, mayBeStopped := a.anonymousMayPass(chain), a.anonymousMayAvoid(chain, Permit)
	restPass := last != nil && last.Action == Permit || !a.hasPolicies
	if isPublic && !mayBeStopped && restPass && len(deciders) == 0 {
		return "everyone, signed in or not"
	}
	var clauses []string
	switch {
	case isPublic && mayBeStopped:
		clauses = append(clauses, "perhaps anyone who is not signed in")
	case isPublic:
		clauses = append(clauses, "anyone who is not signed in")
	}
	for _, p := range deciders {
		clauses = append(clauses, p.clause())
	}
	rest := "any signed-in user"
	if len(deciders) > 0 {
		rest = "any other signed-in user"
	}
	switch {
	case restPass:
	case last == nil:
		rest = "probably " + rest + ", as no policy decides"
	case last.Action == Deny && len(clauses) > 0:
		rest = "nobody else"
	case last.Action == Deny:
		rest = "nobody"
	default:
		rest = fmt.Sprintf(treatments[last.Action], rest)
	}
	return strings.Join(append(clauses, rest), "; ")
}

// deciders returns the policies that make a difference to some signed-in users, and the one that decides for all others, if any does.
func (a *analysis) deciders(chain []*policy) (deciders []*policy, last *policy) {
	possible := func(test func(*trial) bool) bool {
		return a.search(&trial{user: user{signedIn: true, free: true}}, test) != never
	}
	for _, p := range chain {
		if !possible(func(t *trial) bool { return t.holds(p) && t.first(deciders) == nil }) {
			continue
		}
		if p.takesAllSignedIn() || !possible(func(t *trial) bool { return !t.holds(p) && t.first(deciders) == nil }) {
			for len(deciders) > 0 && deciders[len(deciders)-1].Action == p.Action {
				deciders = deciders[:len(deciders)-1]
			}
			return deciders, p
		}
		deciders = append(deciders, p)
	}
	return deciders, nil
}

func (p *policy) takesAllSignedIn() bool {
	return p.rule != nil && !p.RuleByName && slices.Contains([]termKind{anyUser, anyAuth, always}, p.rule.root.kind)
}

var treatments = map[Action]string{
	Permit:   "%s",
	Deny:     "no access for %s",
	Obligate: "an obligation for %s",
	Reauth:   "a new sign-in for %s",
	Unknown:  "an unknown action for %s",
}

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

func (p *policy) clause() string {
	clause := fmt.Sprintf(treatments[p.Action], "users with "+lineBreak.ReplaceAllString(strings.TrimSpace(p.Rule.Shown), " "))
	if p.RuleByName || p.rule == nil {
		return "perhaps " + clause
	}
	return clause
}
