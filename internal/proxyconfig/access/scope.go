package access

import (
	"slices"
	"strings"
)

// place is a set of requests, whoever sends them. An empty host stands for every host, and no methods for every method.
type place struct {
	target glob
	// prefix starts every target. Two places can only meet if one's prefix starts the other's.
	prefix  string
	host    Text
	methods []Text
	// site is equal for all spellings of the host. It is empty if the host could be any.
	site string
}

func placeOf(host Text, methods ...Text) place {
	p := place{host: host, methods: methods}
	if !host.Opaque && !strings.ContainsAny(host.Value, "*?") {
		p.site = strings.ToLower(withoutPort(host.Value))
	}
	return p
}

func (p place) at(target glob) place {
	p.target, p.prefix = target, target.prefix()
	return p
}

func (p place) mayMeet(other place) bool {
	return p.mayShareHost(other) && (strings.HasPrefix(p.prefix, other.prefix) || strings.HasPrefix(other.prefix, p.prefix))
}

func (p place) mayShareHost(other place) bool {
	return p.site == other.site || p.site == "" || other.site == ""
}

// scope is one path pattern of a policy, with the policy's host and methods.
type scope struct {
	place
	path   Text
	policy *policy
	// id is equal for scopes that are written alike.
	id       string
	variants []variant
}

// variant is a pattern that the scope takes: surely, or in one reading of a point.
type variant struct {
	glob
	point   *Point
	subject string
	reading int
}

var everyPath = Text{Value: "*", Shown: "*"}

func scopesOf(p Policy) []*scope {
	var scopes []*scope
	for _, path := range p.Paths {
		s := newScope(path, p.Host, p.Methods)
		scopes = append(scopes, s)
		if p.Script {
			// It is not documented whether the query string takes part in a script's match.
			s.variants = append(s.variants, variant{glob: s.target.then('?', anyRun), point: script})
		}
		if p.Subpaths == Off || s.target.endsWith(anyRun) {
			continue
		}
		s.variants = append(s.variants, variant{glob: s.target.then(anyRun), point: subpathBoundary, subject: "name"},
			variant{glob: s.target.then('?', anyRun), point: subpathBoundary, subject: "query"})
		below := func(text string) string { return strings.TrimSuffix(text, "/") + "/*" }
		subpaths := newScope(Text{Value: below(path.Value), Shown: below(path.Shown)}, p.Host, p.Methods)
		if p.Subpaths == On {
			scopes = append(scopes, subpaths)
		} else {
			s.variants = append(s.variants, variant{glob: subpaths.target, point: opaque, subject: path.Value})
		}
	}
	return scopes
}

func newScope(path, host Text, methods []Text) *scope {
	s := &scope{path: path, place: placeOf(host, methods...).at(parseGlob(path.Value, false))}
	s.id = s.name(func(t Text) string { return t.Value })
	switch {
	case path.Opaque:
		s.place = s.at(glob{anyRun})
		s.variants = []variant{{glob: s.target, point: opaque, subject: path.Value}}
	case path.Value == "/*":
		s.place = s.at(glob{anyRun}) // Every path starts with a slash.
		s.variants = []variant{{glob: s.target}}
	case strings.Contains(path.Value, `\`):
		s.variants = []variant{{glob: s.target, point: pathEscape}, {glob: parseGlob(path.Value, true), point: pathEscape, reading: 1}}
		s.prefix, _, _ = strings.Cut(s.prefix, `\`)
	default:
		s.variants = []variant{{glob: s.target}}
	}
	if s.target.endsWith('/') && len(s.target) > 1 {
		s.variants = append(s.variants, variant{glob: s.target[:len(s.target)-1], point: trailingSlash})
		s.prefix = strings.TrimSuffix(s.prefix, "/")
	} else if !s.target.endsWith('/') && !s.target.endsWith(anyRun) {
		s.variants = append(s.variants, variant{glob: s.target.then('/'), point: trailingSlash})
	}
	return s
}

// name spells the scope as in "/admin/* (GET, POST; host app.example.com)".
func (s *scope) name(spell func(Text) string) string {
	var methods, limits []string
	for _, method := range s.methods {
		methods = append(methods, spell(method))
	}
	if slices.Sort(methods); len(methods) > 0 {
		limits = append(limits, strings.Join(slices.Compact(methods), ", "))
	}
	if s.host.Value != "" {
		limits = append(limits, "host "+spell(s.host))
	}
	if len(limits) == 0 {
		return spell(s.path)
	}
	return spell(s.path) + " (" + strings.Join(limits, "; ") + ")"
}

func (s *scope) shown() string { return s.name(func(t Text) string { return t.Shown }) }

// applies reports whether the scope takes the request that this reading picks from the place.
func (t *trial) applies(s *scope, at place) bool {
	t.steps++
	return (t.ignoresCase || s.mayMeet(at)) && t.takesPath(s, at.target) && t.takesMethod(s.methods, at.methods) &&
		t.takesHost(s.host, at.host)
}

func (t *trial) takesPath(s *scope, target glob) bool {
	return slices.ContainsFunc(s.variants, func(v variant) bool {
		return t.matches(v.glob, target) && (v.point == nil || t.choose(v.point, v.subject, 2) == v.reading)
	})
}

func (t *trial) matches(pattern, target glob) bool {
	t.steps += len(pattern) * len(target) / 256
	if t.ignoresCase {
		pattern, target = pattern.lower(), target.lower()
	}
	fit := pattern.fit(target, false)
	if t.MayBacktrack {
		if other := pattern.fit(target, true); other != fit && t.either(backtracking, "") {
			fit = other
		}
	}
	if fit != some {
		return fit == all
	}
	point := wildcardPair
	if slices.Contains(target, anyRun) {
		point = someQuery
	}
	return t.either(point, pattern.id())
}

func (t *trial) takesMethod(listed, sent []Text) bool {
	if len(listed) == 0 {
		return true
	}
	var method Text
	if len(sent) > 0 {
		method = sent[t.choose(someMethod, "", len(sent))]
	}
	isPlain := !method.Opaque && !strings.ContainsAny(method.Value, "*?") && method.Value == strings.ToUpper(method.Value)
	if isPlain && slices.ContainsFunc(listed, func(m Text) bool { return m.Value == method.Value }) {
		return true
	}
	return slices.ContainsFunc(listed, func(m Text) bool {
		if m.Opaque {
			return t.either(opaque, m.Value)
		}
		mayBe := method.Value == "" || method.Opaque || mayEqual(m.Value, method.Value) ||
			method.Value == "HEAD" && strings.EqualFold(m.Value, "GET")
		return mayBe && t.either(methodSpelling, m.Value)
	})
}

func (t *trial) takesHost(listed, sent Text) bool {
	switch {
	case listed.Value == "":
		return true
	case listed.Opaque:
		return t.either(opaque, listed.Value)
	case listed.Value == sent.Value && !strings.ContainsAny(sent.Value, "*?"):
		return true
	case sent.Value == "" || sent.Opaque:
		return t.either(anyHost, listed.Value)
	}
	return mayEqual(withoutPort(listed.Value), withoutPort(sent.Value)) && t.either(hostSpelling, listed.Value)
}

func withoutPort(host string) string {
	if i := strings.LastIndexAny(host, ":]"); i >= 0 && host[i] == ':' {
		host = host[:i]
	}
	return strings.TrimSuffix(host, ".")
}

// mayEqual compares in the widest way that the proxy might: in any letter case, and with wildcards.
func mayEqual(a, b string) bool {
	if !strings.ContainsAny(a, "*?") && !strings.ContainsAny(b, "*?") {
		return strings.EqualFold(a, b)
	}
	return parseGlob(a, false).lower().overlaps(parseGlob(b, false).lower())
}
