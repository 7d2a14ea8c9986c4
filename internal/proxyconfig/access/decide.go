package access

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Request is one request to the proxy.
type Request struct {
	// Target is the path with any query string, as the request line has it.
	Target string
	Method string
	// Host may be empty. The decision is then certain only if it is the same for every host.
	Host string
	// User holds the credential's attributes. It is nil for someone who is not signed in.
	User map[string][]string
}

// Outcome is a decision, and the index of the policy that makes it or NoPolicy.
type Outcome struct {
	Action Action
	Policy int
}

// Verdict is what all readings together say of a request.
type Verdict struct {
	// Outcome has the action Unknown unless the readings agree. Its policy is then the one that raises the open point, if one does.
	Outcome
	// Open is a point on which the readings differ, and Possible two of their outcomes, if they are known.
	Open     *Point
	Possible []Outcome
}

// Decide evaluates a request.
func (g *Gateway) Decide(r Request) Verdict { return g.decide(r, false) }

// CheckDenial is Decide, except that it gives Deny for someone who is sent to sign in, and that a denial must also hold with every
// query string added. If it does not, it returns the verdict on the target that gets past it. That ends in "..." if no example was found.
func (g *Gateway) CheckDenial(r Request) (target string, verdict Verdict) {
	decide := func(r Request, withAnyQuery bool) Verdict {
		v := g.decide(r, withAnyQuery)
		if v.Open == nil && v.Policy != NoPolicy {
			v.Action = r.effectOf(g.policies[v.Policy], v.Action)
		}
		return v
	}
	if verdict = decide(r, false); verdict.Action != Deny {
		return r.Target, verdict
	}
	withAnyQuery := decide(r, true)
	if withAnyQuery.Action == Deny {
		return r.Target, verdict
	}
	example := r
	for _, example.Target = range g.withQueries(Text{Value: r.Host}, r.Target, func(p *policy) bool { return p.Action != Deny }) {
		if verdict = decide(example, false); verdict.Action != Deny {
			return example.Target, verdict
		}
	}
	return startQuery(r.Target) + "...", withAnyQuery
}

// effectOf takes it for a denial if the policy sends someone to sign in who has not yet done so.
func (r Request) effectOf(p *policy, action Action) Action {
	if r.User == nil && p.asksToSignIn() {
		return Deny
	}
	return action
}

func (g *Gateway) decide(r Request, withAnyQuery bool) Verdict {
	t := &trial{Gateway: g, user: user{signedIn: r.User != nil, attributes: r.User}}
	var (
		agreed      Outcome
		firstEffect Action
	)
	for {
		var changed choice
		if len(t.choices) > 0 {
			changed = t.choices[len(t.choices)-1]
		}
		p, action := t.outcome(r, withAnyQuery)
		outcome := Outcome{action, indexOf(p)}
		switch {
		case action == Unknown && p.Script:
			return Verdict{Outcome: outcome, Open: script}
		case action == Unknown:
			return Verdict{Outcome: outcome, Open: opaque}
		case firstEffect == "":
			agreed, firstEffect = outcome, r.effectOf(p, action)
		case r.effectOf(p, action) != firstEffect:
			return Verdict{Outcome{Unknown, changed.policy}, changed.point, []Outcome{agreed, outcome}}
		case action != agreed.Action && agreed.Action != Deny:
			agreed = Outcome{Deny, outcome.Policy}
		}
		if !t.next() {
			return Verdict{Outcome: agreed}
		}
		if t.steps > maxSteps {
			return Verdict{Outcome: Outcome{Unknown, NoPolicy}, Open: tooMany}
		}
	}
}

var proxysOwnPath = regexp.MustCompile(`^/(?:pkms[\w.-]+|proxyoidc)$`)

// IsProxysOwn reports whether the proxy answers the path itself, and so may skip the policies.
func IsProxysOwn(path string) bool { return proxysOwnPath.MatchString(path) }

// outcome evaluates the request under the trial's reading.
func (t *trial) outcome(r Request, withAnyQuery bool) (*policy, Action) {
	t.current = NoPolicy
	path, query := t.spelling(r.Target)
	if IsProxysOwn(path) && t.either(ownPath, "") {
		return nil, Permit
	}
	target := glob(path + query)
	switch {
	case t.isOn(t.IgnoresQuery, "include_query_string"):
		target = glob(path)
	case withAnyQuery:
		target = glob(startQuery(path + query)).then(anyRun)
	}
	t.ignoresCase = t.MayIgnoreCase && t.either(pathCase, "")
	at := placeOf(Text{Value: r.Host}, Text{Value: r.Method}).at(target)
	policies := t.policies
	if !t.ignoresCase {
		policies = t.near(at)
	}
	for _, p := range policies {
		t.current = p.index
		if t.decides(p, at) {
			return p, p.Action
		}
	}
	return nil, t.actionOf(nil)
}

func (t *trial) decides(p *policy, at place) bool {
	made := len(t.choices)
	applies := slices.ContainsFunc(p.scopes, func(s *scope) bool { return t.applies(s, at) })
	if !applies && len(t.choices) == made {
		return false
	}
	// If the rule fails with no doubt of its own, doubts about the scope are dropped. Each would double the readings for nothing.
	madeForScope := len(t.choices)
	holds := t.holds(p)
	if !holds && len(t.choices) == madeForScope {
		t.choices = t.choices[:made]
	}
	return applies && holds
}

// actionOf takes nil for the case that no policy decides.
func (t *trial) actionOf(p *policy) Action {
	t.current = indexOf(p)
	switch {
	case p != nil:
		return p.Action
	case (t.user.signedIn || !t.HasIdentity) && (!t.hasPolicies || t.either(noDecision, "")):
		return Permit
	default:
		return Deny
	}
}

var (
	parameters = regexp.MustCompile(`;[^/]*`)
	slashes    = regexp.MustCompile(`[/\\]+`)
)

// spelling returns the path, and the query with its question mark, as the policies see them in this reading.
func (t *trial) spelling(target string) (path, query string) {
	path, _, _ = strings.Cut(target, "?")
	query = target[len(path):]
	perhaps := func(point *Point, text *string, changed string) {
		if changed != *text && t.either(point, "") {
			*text = changed
		}
	}
	for _, part := range []*string{&path, &query} {
		if decoded, err := url.PathUnescape(*part); err == nil {
			perhaps(percentEscapes, part, decoded)
		}
	}
	perhaps(pathParameters, &path, parameters.ReplaceAllString(path, ""))
	perhaps(extraSlashes, &path, slashes.ReplaceAllString(path, "/"))
	perhaps(dotSegments, &path, new(url.URL).ResolveReference(&url.URL{Path: path}).Path)
	return path, query
}

// startQuery returns the target, ready for one more query argument.
func startQuery(target string) string {
	if strings.Contains(target, "?") {
		return target + "&"
	}
	return target + "?"
}

// withQueries returns the target with a plain query string, and with one made to fit each pattern of the chosen policies
// that a query string could complete.
func (g *Gateway) withQueries(host Text, target string, chosen func(*policy) bool) []string {
	start := startQuery(target)
	targets, at := []string{start + "x=1"}, placeOf(host).at(glob(start).then(anyRun))
	for _, p := range g.near(at) {
		for _, s := range p.scopes {
			// An example would show what a masked pattern holds.
			if !chosen(p) || !s.target.hasInnerWildcard() || s.path.Shown != s.path.Value || !s.target.overlaps(at.target) {
				continue
			}
			if star, given := slices.Index(s.target, anyRun), len(at.target)-1; star >= 0 && star < given {
				targets = append(targets, start+"x="+s.target[star+1:].example())
			} else {
				targets = append(targets, start+s.target[given:].example())
			}
		}
	}
	return targets
}
