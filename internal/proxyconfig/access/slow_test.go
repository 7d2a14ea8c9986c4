package access

import (
	"net/http"
	"slices"
	"strings"
)

// This file is a plain, slow statement of how the proxy decides. It shares no logic with the evaluator.

// reading answers every open point that the property tests can meet.
type reading struct {
	backtracks, defaultPermits, slashIgnored, subpathsTakeNames, subpathsTakeQuery   bool
	getCoversHead, hostIgnoresCase, missingDiffers, rulesHoldSignedOut, bareMeansAny bool
	grouping                                                                         int
}

func everyReading(s Settings) []reading {
	var readings []reading
	for n := range 4 << 10 {
		bit := func(i int) bool { return n>>i&1 == 1 }
		r := reading{bit(0), bit(1), bit(2), bit(3), bit(4), bit(5), bit(6), bit(7), bit(8), bit(9), n >> 10}
		if s.MayBacktrack || !r.backtracks {
			readings = append(readings, r)
		}
	}
	return readings
}

func slowMatch(pattern, text string, backtracks bool) bool {
	switch {
	case pattern == "":
		return text == ""
	case pattern[0] != '*':
		return text != "" && (pattern[0] == '?' || pattern[0] == text[0]) && slowMatch(pattern[1:], text[1:], backtracks)
	case strings.Trim(pattern, "*") == "":
		return true
	case backtracks || pattern[1] == '*':
		return slowMatch(pattern[1:], text, backtracks) || backtracks && text != "" && slowMatch(pattern, text[1:], backtracks)
	default:
		stop := strings.IndexByte(text, pattern[1])
		return stop >= 0 && slowMatch(pattern[1:], text[stop:], backtracks)
	}
}

func (r reading) takes(pattern string, subpaths bool, target string) bool {
	match := func(pattern, text string) bool { return slowMatch(pattern, text, r.backtracks) }
	if match(pattern, target) {
		return true
	}
	if strings.HasSuffix(pattern, "*") {
		return false
	}
	bare := strings.TrimSuffix(pattern, "/")
	if r.slashIgnored && pattern != "/" && (match(bare, target) || match(bare+"/", target)) {
		return true
	}
	path, _, _ := strings.Cut(target, "?")
	return subpaths && (match(bare+"/*", target) || r.subpathsTakeNames && match(pattern+"*", target) ||
		r.subpathsTakeQuery && !strings.ContainsAny(pattern, "*?") && match(pattern, path))
}

// holds reads a rule of the form that the tests write: comparisons with no parentheses.
func (r reading) holds(rule string, user map[string][]string) bool {
	switch rule {
	case "anyuser":
		return true
	case "anyauth":
		return user != nil
	case "()":
		return user != nil || r.rulesHoldSignedOut
	default:
		return r.evaluate(strings.Fields(rule), user) && (user != nil || r.rulesHoldSignedOut)
	}
}

func (r reading) evaluate(words []string, user map[string][]string) bool {
	var joiners []int
	for i, word := range words {
		if word == "and" || word == "or" {
			joiners = append(joiners, i)
		}
	}
	if len(joiners) > 0 {
		loosest := []int{slices.Index(words, "or"), slices.Index(words, "and"), joiners[len(joiners)-1], joiners[0]}[r.grouping]
		loosest = max(loosest, joiners[0])
		left, right := r.evaluate(words[:loosest], user), r.evaluate(words[loosest+1:], user)
		return left && right || words[loosest] == "or" && (left || right)
	}
	if words[0] == "not" {
		return !r.evaluate(words[1:], user)
	}
	needsOne := words[0] == "any" || r.bareMeansAny
	words = words[len(words)-3:]
	values, wantsEqual, passed := user[words[0]], words[1] == "=", 0
	for _, value := range values {
		if (`"`+value+`"` == words[2]) == wantsEqual {
			passed++
		}
	}
	if len(values) == 0 {
		return !wantsEqual && r.missingDiffers
	}
	return passed == len(values) || needsOne && passed > 0
}

func (r reading) decide(s Settings, policies []Policy, request Request) Outcome {
	if s.IgnoresQuery == On {
		request.Target, _, _ = strings.Cut(request.Target, "?")
	}
	for i, p := range policies {
		path := slices.ContainsFunc(p.Paths, func(path Text) bool { return r.takes(path.Value, p.Subpaths == On, request.Target) })
		method := p.Methods == nil || slices.ContainsFunc(p.Methods, func(m Text) bool {
			return m.Value == request.Method || r.getCoversHead && m.Value == http.MethodGet && request.Method == http.MethodHead
		})
		host := p.Host.Value == "" || p.Host.Value == request.Host || r.hostIgnoresCase && strings.EqualFold(p.Host.Value, request.Host)
		if path && method && host && r.holds(p.Rule.Value, request.User) {
			return Outcome{p.Action, i}
		}
	}
	if (request.User != nil || !s.HasIdentity) && (len(policies) == 0 || r.defaultPermits) {
		return Outcome{Permit, NoPolicy}
	}
	return Outcome{Deny, NoPolicy}
}
