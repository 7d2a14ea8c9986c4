// Package access works out how the proxy decides a request, from the vendor's documents.
//
// The documents leave many points open (points.go). A trial (trial.go) evaluates the policies under one reading of the points
// that it meets, and then under every other. An answer is certain only if all readings agree.
// A request may stand for many, by a wildcard in its path or a user whose attributes are free. The same trials then say
// who may reach each pattern (summary.go), and which policies do not do what they seem to (findings.go).
package access

import (
	"slices"
	"strings"
)

// Action is what the proxy does with a request.
type Action string

// The actions of the proxy, and Unknown for one that its documents do not settle.
const (
	Permit   Action = "permit"
	Deny     Action = "deny"
	Obligate Action = "obligate"
	Reauth   Action = "reauth"
	Unknown  Action = "unknown"
)

// Text is a value of the configuration.
type Text struct {
	Value string
	// Shown is what results and messages may print of it.
	Shown string
	// Opaque says that only the proxy knows the value, as with a reference.
	Opaque bool
}

// Switch is a boolean of the configuration.
type Switch int

// The positions of a Switch. OnOrOff is one that only the proxy knows.
const (
	Off Switch = iota
	On
	OnOrOff
)

// Policy is an authorization policy, or a script that runs before them.
type Policy struct {
	Host           Text
	Paths, Methods []Text
	Subpaths       Switch
	Rule           Text
	// RuleByName says that the policy gave the name of a rule as the value of its key rule.
	RuleByName bool
	Action     Action
	// ACRValues are what an obligation asks the identity provider for. Redirect is where it sends the user instead, if it does.
	ACRValues []string
	Redirect  Text
	// Script marks a script that may decide or rewrite the requests that it covers. It has no rule or action.
	Script bool
}

// Settings are the facts outside the policies that a decision depends on.
type Settings struct {
	// HasIdentity says that users have a way to sign in.
	HasIdentity  bool
	IgnoresQuery Switch
	// MayBacktrack is set for a version from before the vendor stated that * does not backtrack.
	MayBacktrack bool
	// MayIgnoreCase says that a resource server takes paths in any letter case.
	MayIgnoreCase bool
}

// NoPolicy stands in place of a policy's index.
const NoPolicy = -1

// Gateway holds policies that are ready to be evaluated. It is not safe for concurrent use.
type Gateway struct {
	Settings
	policies []*policy
	// hasPolicies is false if there are none, or only scripts.
	hasPolicies bool
	// scopes are those of all policies, sorted by prefix.
	scopes []*scope
}

type policy struct {
	Policy
	index  int
	scopes []*scope
	// rule is nil if it is opaque or malformed.
	rule *Rule
}

// New prepares the policies, which are in the proxy's order with any scripts first. Results name a policy by its index here.
func New(settings Settings, policies []Policy) *Gateway {
	g := &Gateway{Settings: settings}
	for i, given := range policies {
		p := &policy{Policy: given, index: i, scopes: scopesOf(given)}
		if p.Script {
			p.Action, p.rule = Unknown, &Rule{root: &term{kind: anyUser}}
		} else if !p.Rule.Opaque {
			p.rule, _ = ParseRule(p.Rule.Value)
		}
		for _, s := range p.scopes {
			s.policy, g.scopes = p, append(g.scopes, s)
		}
		g.policies, g.hasPolicies = append(g.policies, p), g.hasPolicies || !p.Script
	}
	slices.SortStableFunc(g.scopes, func(a, b *scope) int { return strings.Compare(a.prefix, b.prefix) })
	return g
}

// near returns, in order, the policies that may meet the place.
// It keeps a large gateway from comparing every policy with every other.
func (g *Gateway) near(at place) []*policy {
	var policies []*policy
	for length := range len(at.prefix) + 1 {
		start := at.prefix[:length]
		i, _ := slices.BinarySearchFunc(g.scopes, start, func(s *scope, start string) int { return strings.Compare(s.prefix, start) })
		for _, s := range g.scopes[i:] {
			// A shorter prefix must be a start of the place's. Any longer one may go on from the whole of it.
			if s.prefix != start && (start != at.prefix || !strings.HasPrefix(s.prefix, start)) {
				break
			}
			if s.mayShareHost(at) {
				policies = append(policies, s.policy)
			}
		}
	}
	return slices.Compact(inOrder(policies))
}

func inOrder(policies []*policy) []*policy {
	slices.SortFunc(policies, func(p, q *policy) int { return p.index - q.index })
	return policies
}

// indexOf takes nil for no policy.
func indexOf(p *policy) int {
	if p == nil {
		return NoPolicy
	}
	return p.index
}

// asksToSignIn reports whether the policy sends the user to the identity provider.
func (p *policy) asksToSignIn() bool {
	return p != nil && p.Redirect.Value == "" && (p.Action == Obligate || p.Action == Reauth)
}
