package access

import "slices"

// maxAnalysisSteps bounds all the searches of one analysis together.
// Past it, a summary is wordier and the findings say that they are incomplete.
const maxAnalysisSteps = 5_000_000

// analysis asks questions about whole sets of requests and users.
type analysis struct {
	*Gateway
	steps int
}

func (a *analysis) isSpent() bool { return a.steps > maxAnalysisSteps }

// fit says how much of the place the scope takes, over all readings.
func (a *analysis) fit(s *scope, at place) fit {
	if !s.mayMeet(at) {
		return none
	}
	t := trial{Gateway: a.Gateway}
	takes := t.applies(s, at)
	differs := t.next() && t.search(func(t *trial) bool { return t.applies(s, at) != takes }) != never
	a.steps += t.steps
	switch {
	case differs:
		return some
	case takes:
		return all
	default:
		return none
	}
}

func (a *analysis) covers(p *policy, at place) bool {
	return slices.ContainsFunc(p.scopes, func(s *scope) bool { return a.fit(s, at) == all })
}

// chain returns the policies that surely apply to all of the place, up to the first that decides for everyone. It leaves out scripts.
func (a *analysis) chain(at place) []*policy {
	var chain []*policy
	for _, p := range a.near(at) {
		if !p.Script && a.covers(p, at) {
			if chain = append(chain, p); p.decidesForEveryone() {
				break
			}
		}
	}
	return chain
}

func (p *policy) decidesForEveryone() bool {
	return !p.Script && p.rule != nil && p.rule.root.kind == anyUser && !p.RuleByName
}

// search looks for a reading, and for free attributes of the user, with which test holds.
func (a *analysis) search(t *trial, test func(*trial) bool) answer {
	if a.isSpent() {
		return gaveUp
	}
	t.Gateway = a.Gateway
	defer func() { a.steps += t.steps }()
	return t.search(test)
}

// anonymousMayPass reports whether someone who is not signed in may be let through the chain.
func (g *Gateway) anonymousMayPass(chain []*policy) bool {
	return g.anonymousMayAvoid(chain, Deny, Obligate, Reauth)
}

func (g *Gateway) anonymousMayAvoid(chain []*policy, avoided ...Action) bool {
	t := trial{Gateway: g}
	return t.search(func(t *trial) bool { return !slices.Contains(avoided, t.actionOf(t.first(chain))) }) != never
}
