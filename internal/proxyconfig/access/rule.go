package access

import "slices"

// holds reports whether the policy's rule holds for the trial's user.
func (t *trial) holds(p *policy) bool {
	t.current = p.index
	t.steps++
	switch {
	case p.rule == nil:
		return t.either(opaque, p.Rule.Value)
	case p.RuleByName && !t.either(ruleByName, ""):
		return false
	case p.rule.root.kind == anyUser:
		return true
	case p.rule.root.kind == anyAuth:
		return t.user.signedIn
	default:
		return t.evaluate(p.rule.root) && (t.user.signedIn || t.either(anonymousRule, ""))
	}
}

// first returns the first of the policies whose rule holds, or nil.
func (t *trial) first(policies []*policy) *policy {
	if i := slices.IndexFunc(policies, t.holds); i >= 0 {
		return policies[i]
	}
	return nil
}

func (t *trial) evaluate(e *term) bool {
	t.steps++
	switch e.kind {
	case anyUser:
		return t.either(nestedPredefined, AnyUser)
	case anyAuth:
		return t.either(nestedPredefined, AnyAuth)
	case compare:
		return t.compare(e.comparison)
	case negation:
		return !t.evaluate(e.parts[0])
	case row:
		return t.evaluateRow(e)
	default:
		return true
	}
}

// The ways to read a row that has both "and" and "or".
const (
	andFirst = iota
	orFirst
	fromTheLeft
	fromTheRight
	groupings
)

func (t *trial) evaluateRow(e *term) bool {
	grouping := fromTheRight
	if slices.Contains(e.isAnd, true) && slices.Contains(e.isAnd, false) {
		grouping = t.choose(precedence, "", groupings)
	}
	result := t.evaluate(e.parts[0])
	for i, isAnd := range e.isAnd {
		// The result so far settles this joiner if it is false before an "and", or true before an "or".
		if result == isAnd {
			result = t.evaluate(e.parts[i+1])
			continue
		}
		// If the joiner binds the loosest, all that follows is its right side, and the row is settled too.
		if grouping == fromTheRight || grouping == andFirst && !isAnd || grouping == orFirst && isAnd {
			break
		}
	}
	return result
}
