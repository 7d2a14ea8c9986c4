package access

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is a way in which valid policies do not do what they seem to.
type Kind int

// The kinds of Finding.
const (
	// NeverTrue and AlwaysTrue are rules whose comparisons make no difference.
	NeverTrue Kind = iota
	AlwaysTrue
	// Hidden is a policy whose requests earlier ones all decide. Other is one of those.
	Hidden
	// PathOpened is a policy of which one pattern, the Example, never decides, since the earlier permit Other takes its requests.
	PathOpened
	// Widened is a permit for some users, whose requests the later permit Other opens to more.
	Widened
	// Undecided says that some requests meet no policy, and may be let in. Policy is the last one.
	Undecided
	// QueryGetsRound is a policy that stops a path, but not the Example, which adds a query string.
	QueryGetsRound
	// QueryGetsThrough is a permit that takes the Example only for its query string.
	QueryGetsThrough
	// Endless is an obligation that applies again to the user who has met it.
	Endless
	// Incomplete says that there are too many overlapping policies to find every mistake. Policy is the last one.
	Incomplete
)

// Finding is a likely mistake in the policy that has the index Policy.
type Finding struct {
	Kind          Kind
	Policy, Other int
	// Example is a pattern, or a path with a query string. It is empty if it would show something masked.
	Example string
}

// Findings looks for likely mistakes.
func (g *Gateway) Findings() []Finding {
	a := &analysis{Gateway: g}
	var findings []Finding
	if g.hasPolicies && a.leavesUndecided() {
		findings = append(findings, Finding{Kind: Undecided, Policy: len(g.policies) - 1, Other: NoPolicy})
	}
	for _, p := range g.policies {
		if p.Script || a.isSpent() {
			continue
		}
		if finding, has := a.faultOf(p); has {
			findings = append(findings, finding)
		}
	}
	if g.IgnoresQuery != On {
		findings = append(findings, a.queryFindings()...)
	}
	if a.isSpent() {
		findings = append(findings, Finding{Kind: Incomplete, Policy: len(g.policies) - 1, Other: NoPolicy})
	}
	return findings
}

// MayBePublic reports whether someone who is not signed in may reach any request to a pattern, by any host and method.
func (g *Gateway) MayBePublic(pattern string) bool {
	a, entry := &analysis{Gateway: g}, newScope(Text{Value: pattern}, Text{}, nil)
	chain := a.chain(entry.place)
	return g.anonymousMayPass(chain) || slices.ContainsFunc(g.policies, func(p *policy) bool {
		meets := slices.ContainsFunc(p.scopes, func(s *scope) bool { return a.fit(s, entry.place) != none })
		return meets && g.anonymousMayPass(append(before(p, chain), p))
	})
}

// before returns the policies of the chain that come before p.
func before(p *policy, chain []*policy) []*policy {
	return slices.DeleteFunc(slices.Clone(chain), func(q *policy) bool { return q.index >= p.index })
}

// likely starts a trial for any user whom the policies can tell apart. It reads rules as their author surely meant them,
// so that an open point neither raises a finding nor hides one.
func likely(signedIn bool, policies []*policy) *trial {
	t := &trial{user: user{signedIn: signedIn, free: true, candidates: candidatesFor(policies)}}
	if len(policies) == 1 {
		t.user.lists = listsOf(policies[0], t.user.candidates) // For a chain, that would be too many users to try.
	}
	t.assume(ruleByName, "", true)
	t.assume(anonymousRule, "", true)
	t.assume(nestedPredefined, AnyUser, true)
	t.assume(nestedPredefined, AnyAuth, signedIn)
	return t
}

// someone looks for a user, signed in or not, for whom test holds.
func (a *analysis) someone(policies []*policy, test func(*trial) bool) answer {
	result := never
	for _, signedIn := range []bool{true, false} {
		if t := likely(signedIn, policies); result == never {
			t.missingOnlyDiffers = true
			result = a.search(t, test)
		}
	}
	return result
}

func (a *analysis) faultOf(p *policy) (Finding, bool) {
	finding := func(kind Kind, other *policy) Finding {
		return Finding{Kind: kind, Policy: p.index, Other: indexOf(other)}
	}
	if p.rule != nil && !p.takesAllSignedIn() {
		alone := []*policy{p}
		if a.someone(alone, func(t *trial) bool { return t.holds(p) }) == never {
			return finding(NeverTrue, nil), true
		}
		if len(p.rule.comparisons) > 0 && a.someone(alone, func(t *trial) bool { return t.user.signedIn && !t.holds(p) }) == never {
			return finding(AlwaysTrue, nil), true
		}
	}
	hiders := make([]*policy, len(p.scopes))
	for i, s := range p.scopes {
		hiders[i] = a.hider(s)
	}
	if len(hiders) > 0 && !slices.Contains(hiders, nil) {
		return finding(Hidden, hiders[0]), true
	}
	if i := slices.IndexFunc(hiders, func(q *policy) bool { return q != nil && q.Action == Permit }); i >= 0 {
		return Finding{Kind: PathOpened, Policy: p.index, Other: hiders[i].index, Example: p.scopes[i].path.Shown}, true
	}
	if other := a.widener(p); other != nil {
		return finding(Widened, other), true
	}
	return finding(Endless, nil), p.Action == Obligate && slices.ContainsFunc(p.scopes, a.isEndless)
}

func (a *analysis) leavesUndecided() bool {
	chain := a.chain(place{target: glob{anyRun}})
	return slices.ContainsFunc([]bool{true, false}, func(signedIn bool) bool {
		t := &trial{user: user{signedIn: signedIn, free: true}}
		t.assume(ruleByName, "", true)
		return a.search(t, func(t *trial) bool { return t.first(chain) == nil && t.actionOf(nil) == Permit }) == found
	})
}

// hider returns an earlier policy that takes requests from the scope's own, if such policies surely take them all.
func (a *analysis) hider(s *scope) *policy {
	var hider *policy
	for i := range max(1, len(s.methods)) {
		p, at := s.policy, s.place
		at.methods = at.methods[i:min(i+1, len(at.methods))]
		// What follows a reauth that is satisfied is not documented, so it hides nothing.
		earlier := slices.DeleteFunc(before(p, a.chain(at)), func(q *policy) bool { return q.Action == Reauth || q.Action == Unknown })
		reaches := func(t *trial) bool {
			if !t.holds(p) {
				return false
			}
			taker := t.first(earlier)
			hider = cmp.Or(hider, taker)
			return taker == nil
		}
		for _, signedIn := range []bool{true, false} {
			if len(earlier) == 0 || a.search(likely(signedIn, slices.Concat([]*policy{p}, earlier)), reaches) != never {
				return nil
			}
		}
	}
	return hider
}

// widener returns a later permit that lets in users whom the permit p leaves out. One on the same path only counts
// if it makes p pointless: to permit two groups in turn, or one method for more users, is usual.
func (a *analysis) widener(p *policy) *policy {
	if p.Action != Permit || p.decidesForEveryone() {
		return nil
	}
	for _, own := range p.scopes {
		for _, later := range a.near(own.place) {
			for _, s := range later.scopes {
				if later.index <= p.index || later.Action != Permit || !s.mayMeet(own.place) {
					continue
				}
				shared, isShared := own.narrowedTo(s.place)
				if !isShared || a.fit(s, shared) != all {
					continue
				}
				isWider := a.fit(own, shared.at(s.target)) != all || a.fit(s, own.place) == all &&
					a.someone([]*policy{p, later}, func(t *trial) bool { return t.holds(p) && !t.holds(later) }) == never
				if !isWider {
					continue
				}
				chain := a.chain(shared)
				if a.someone(chain, func(t *trial) bool { return t.first(chain) == later && !t.holds(p) }) == found {
					return later
				}
			}
		}
	}
	return nil
}

// narrowedTo limits the place to the host and methods of another, and reports whether any method is left.
func (p place) narrowedTo(other place) (place, bool) {
	if p.host.Value == "" {
		p.host, p.site = other.host, other.site
	}
	if len(other.methods) == 0 {
		return p, true
	}
	own := p.methods
	p.methods = slices.DeleteFunc(slices.Clone(other.methods), func(m Text) bool { return len(own) > 0 && !slices.Contains(own, m) })
	return p, len(p.methods) > 0
}

func (a *analysis) isEndless(s *scope) bool {
	p, chain := s.policy, a.chain(s.place)
	if p.Redirect.Value != "" {
		if p.Redirect.Opaque || !strings.HasPrefix(p.Redirect.Value, "/") {
			return false
		}
		there := a.chain(placeOf(s.host, Text{Value: "GET"}).at(glob(p.Redirect.Value)))
		return a.someone(slices.Concat(chain, there), func(t *trial) bool { return t.first(chain) == p && t.first(there) == p }) == found
	}
	// The provider answers with one of the values that were asked for.
	for i := range max(1, len(p.ACRValues)) {
		t := likely(true, chain)
		t.user.attributes = map[string][]string{"acr": p.ACRValues[i:min(i+1, len(p.ACRValues))]}
		if a.search(t, func(t *trial) bool { return t.first(chain) != p }) != never {
			return false
		}
	}
	return true
}
