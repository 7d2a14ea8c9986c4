package access

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// user is who sends a request. For a search it stands for many users, by leaving attributes free.
type user struct {
	signedIn   bool
	attributes map[string][]string
	// free lets each comparison on any other attribute come out either way.
	free bool
	// candidates narrows that: an attribute that is compared without a quantifier has one of these values, or none.
	candidates map[string][]string
	// lists are the attributes that have any set of their candidates instead, under a quantifier too.
	lists map[string]bool
}

// IsBuiltIn reports whether the proxy sets the attribute itself, and does not take it from a claim.
func IsBuiltIn(attribute string) bool {
	name := strings.ToUpper(attribute)
	return strings.HasPrefix(name, "AZN_") || strings.HasPrefix(name, "TAGVALUE_") || name == "AUTHENTICATION_LEVEL"
}

// anonymousValues are the built-in attributes that someone who is not signed in either lacks, or has with this value.
var anonymousValues = map[string]string{
	"AZN_CRED_PRINCIPAL_NAME": "unauthenticated", "AZN_CRED_AUTHZN_ID": "unauthenticated", "AZN_CRED_REGISTRY_ID": "unauthenticated",
	"AZN_CRED_GROUPS": "unauthenticated", "AUTHENTICATION_LEVEL": "0",
}

func (t *trial) compare(c *comparison) bool {
	values, candidates := t.valuesOf(c.attribute), t.user.candidates[c.attribute]
	switch {
	case len(values) > 0:
	case !t.user.signedIn && anonymousValues[c.attribute] != "":
		if t.either(anonymousAttribute, c.attribute) {
			values = []string{anonymousValues[c.attribute]}
		}
	case !t.user.signedIn && IsBuiltIn(c.attribute):
		return t.either(anonymousAttribute, c.id)
	case !t.user.free && c.operator == "exists" && IsBuiltIn(c.attribute):
		return t.either(builtInAttribute, c.attribute)
	case !t.user.signedIn || !t.user.free:
	case t.user.lists[c.attribute] && c.operator != "matches":
		values = slices.DeleteFunc(slices.Clone(candidates), func(value string) bool { return t.either(someUser, c.attribute+" "+value) })
	case candidates == nil || c.quantifier != "" || c.operator == "matches":
		return t.either(someUser, c.id)
	default:
		if i := t.choose(someUser, c.attribute, len(candidates)+1); i < len(candidates) {
			values = candidates[i : i+1]
		}
	}
	return t.compareValues(c, values)
}

func (t *trial) valuesOf(attribute string) []string {
	if values := t.user.attributes[attribute]; len(values) > 0 || len(t.user.attributes) == 0 {
		return values
	}
	for _, name := range slices.Sorted(maps.Keys(t.user.attributes)) {
		if strings.EqualFold(name, attribute) && t.either(letterCase, "names") {
			return t.user.attributes[name]
		}
	}
	return nil
}

func (t *trial) compareValues(c *comparison, values []string) bool {
	passes := func(value string) bool { return t.compareValue(c, value) }
	fails := func(value string) bool { return !passes(value) }
	switch {
	case c.operator == "exists":
		return len(values) > 0
	case len(values) == 0 && t.missingOnlyDiffers && c.operator[0] != '<':
		return c.operator == "!="
	case len(values) == 0:
		// Only a test for a value surely fails, and then not if the proxy could take the attribute for empty.
		seeksValue := c.quantifier != "all" && (c.operator == "=" || c.operator == "matches")
		return (!seeksValue || passes("")) && t.either(missingAttribute, c.quantifier+c.operator)
	case c.quantifier == "any":
		return slices.ContainsFunc(values, passes)
	case c.quantifier == "all":
		return !slices.ContainsFunc(values, fails)
	default:
		return slices.ContainsFunc(values, passes) && (!slices.ContainsFunc(values, fails) || t.either(manyValues, c.id))
	}
}

var escape = regexp.MustCompile(`(?s)\\(.)`)

func (t *trial) compareValue(c *comparison, value string) bool {
	if c.operator == "matches" {
		return t.matchesExpression(c, value)
	}
	wanted := c.value
	if strings.Contains(wanted, `\`) && t.either(valueEscape, "") {
		wanted = escape.ReplaceAllString(wanted, "$1")
	}
	result := c.accepts(strings.Compare(value, wanted))
	if c.accepts(strings.Compare(strings.ToLower(value), strings.ToLower(wanted))) != result && t.either(letterCase, "values") {
		result = !result
	}
	a, errA := strconv.ParseFloat(value, 64)
	b, errB := strconv.ParseFloat(wanted, 64)
	switch {
	case c.operator == "=" || c.operator == "!=":
		// Long identifiers made of digits would be rounded to the same number.
		if errA != nil || errB != nil || max(len(value), len(wanted)) > 15 {
			return result
		}
	case errA != nil || errB != nil:
		return t.either(valueOrder, c.id+" "+value)
	}
	if c.accepts(cmp.Compare(a, b)) != result && t.either(valueOrder, "") {
		return !result
	}
	return result
}

// accepts reports whether the operator holds for a value that is below, at or above the wanted one.
func (c *comparison) accepts(order int) bool {
	switch {
	case order == 0:
		return c.operator == "=" || c.operator == "<=" || c.operator == ">="
	case order < 0:
		return c.operator == "!=" || c.operator[0] == '<'
	default:
		return c.operator == "!=" || c.operator[0] == '>'
	}
}

func (t *trial) matchesExpression(c *comparison, value string) bool {
	if c.expressions == nil {
		for _, text := range slices.Compact([]string{c.value, escape.ReplaceAllString(c.value, "$1")}) {
			for _, form := range []string{text, "(?i)" + text, "^(?:" + text + ")$"} {
				expression, _ := regexp.Compile(form)
				c.expressions = append(c.expressions, expression)
			}
		}
	}
	if slices.Contains(c.expressions, nil) {
		return t.either(dialect, c.id+" "+value)
	}
	matched := 0
	for _, expression := range c.expressions {
		if expression.MatchString(value) {
			matched++
		}
	}
	return matched == len(c.expressions) || matched > 0 && t.either(dialect, c.id+" "+value)
}

// candidatesFor gives each attribute that the policies compare a value at, below and above each of their constants, and one other.
func candidatesFor(policies []*policy) map[string][]string {
	candidates := map[string][]string{}
	for _, p := range policies {
		if p.rule == nil {
			continue
		}
		for _, c := range p.rule.comparisons {
			values := candidates[c.attribute]
			if values == nil {
				values = []string{"-0.25"}
			}
			if c.operator != "exists" && !slices.Contains(values, c.value) {
				values = append(values, c.value)
			}
			if n, err := strconv.ParseFloat(c.value, 64); err == nil {
				values = append(values, strconv.FormatFloat(n-0.5, 'f', -1, 64), strconv.FormatFloat(n+0.5, 'f', -1, 64))
			}
			candidates[c.attribute] = values
		}
	}
	return candidates
}

// maxListCandidates bounds the sets of values that are tried, whose number doubles with each candidate.
const maxListCandidates = 7

// listsOf returns the attributes that the policy's rule compares under any or all.
func listsOf(p *policy, candidates map[string][]string) map[string]bool {
	lists := map[string]bool{}
	if p.rule != nil {
		for _, c := range p.rule.comparisons {
			lists[c.attribute] = lists[c.attribute] || c.quantifier != "" && len(candidates[c.attribute]) <= maxListCandidates
		}
	}
	return lists
}
