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
		words, isPublic := a.describe(s)
		// Two patterns may differ only in what is masked.
		name := s.shown()
		for n := 2; summary.Access[name] != ""; n++ {
			name = fmt.Sprintf("%s (%d)", s.shown(), n)
		}
		if summary.Access[name] = words; isPublic {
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
			case a.fit(entry, s.place) == all:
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

func (a *analysis) describe(entry *scope) (words string, isPublic bool) {
	around := a.surroundingsOf(entry)
	usual, isPublic := a.who(around.chain)
	if words = usual; around.hasNarrower {
		words += ", except as narrower entries say"
	}
	omitted := false
	for i, o := range around.overlaps {
		// An entry overlaps itself if it is open whether its own policy applies.
		if i >= maxOverlaps && o.id != entry.id {
			omitted = true
			continue
		}
		there, isPublicThere := a.who(inOrder(slices.Concat(around.chain, o.policies)))
		if there != usual {
			words += ". Where " + o.shown() + " applies: " + there
		}
		isPublic = isPublic || isPublicThere && o.id == entry.id
	}
	if omitted {
		words += ". More patterns overlap it: see their entries"
	}
	return words, isPublic
}

// who says in words whom a chain of policies lets in, and whether that may be someone who is not signed in.
func (a *analysis) who(chain []*policy) (words string, isPublic bool) {
	if len(chain) > 0 && chain[0].Script {
		words, _ = a.who(slices.DeleteFunc(slices.Clone(chain), func(p *policy) bool { return p.Script }))
		return "unknown, as a script runs first. By the policies alone: " + words, true
	}
	deciders, last := a.deciders(chain)
	isPublic, mayBeStopped := a.anonymous(chain)
	restPass := last != nil && last.Action == Permit || !a.hasPolicies
	if isPublic && !mayBeStopped && restPass && len(deciders) == 0 {
		return "everyone, signed in or not", true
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
	return strings.Join(append(clauses, rest), "; "), isPublic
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
	Deny:     "not %s",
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
