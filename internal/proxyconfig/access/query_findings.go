package access

import (
	"slices"
	"strings"
)

// queryFindings tries a path from each pattern with and without a query string, and reports each policy once.
func (a *analysis) queryFindings() []Finding {
	var findings []Finding
	tried, reported := map[string]bool{}, map[int]bool{}
	for _, p := range a.policies {
		for _, s := range p.scopes {
			if tried[s.id] || s.path.Opaque || a.isSpent() {
				continue
			}
			tried[s.id] = true
			findings = append(findings, a.queryFindingsIn(s, reported)...)
		}
	}
	return findings
}

func (a *analysis) queryFindingsIn(s *scope, reported map[int]bool) []Finding {
	var findings []Finding
	for _, path := range s.samplePaths() {
		plain := a.chain(s.at(glob(path)))
		for _, target := range a.withQueries(s.host, path, func(p *policy) bool { return p.Action == Permit && !reported[p.index] }) {
			if a.isSpent() {
				return findings
			}
			if finding, has := a.queryFinding(plain, a.chain(s.at(glob(target)))); has && !reported[finding.Policy] {
				if s.path.Shown == s.path.Value {
					finding.Example = target
				}
				findings, reported[finding.Policy] = append(findings, finding), true
			}
		}
	}
	return findings
}

// samplePaths gives a path that the scope takes and, for a pattern such as /static/*.css, one that lacks its ending.
func (s *scope) samplePaths() []string {
	samples := []glob{s.target}
	if star := slices.Index(s.target, anyRun); star >= 0 && star < len(s.target)-1 {
		samples = append(samples, s.target[:star+1])
	}
	paths := make([]string, len(samples))
	for i, sample := range samples {
		paths[i] = "/" + strings.TrimPrefix(sample.example(), "/")
	}
	return paths
}

// queryFinding looks for a user whom the policies of a path stop, and those of the same path with a query string let in.
func (a *analysis) queryFinding(plain, withQuery []*policy) (Finding, bool) {
	var stopper, opener *policy
	getsIn := func(t *trial) bool {
		stopper, opener = t.first(plain), t.first(withQuery)
		return t.actionOf(stopper) != Permit && t.actionOf(opener) == Permit && (stopper != nil || opener != nil)
	}
	switch {
	case slices.Equal(plain, withQuery) || a.someone(slices.Concat(plain, withQuery), getsIn) != found:
		return Finding{}, false
	case opener != nil && !slices.Contains(plain, opener) && (stopper == nil || slices.Contains(withQuery, stopper) ||
		opener.index < stopper.index):
		return Finding{Kind: QueryGetsThrough, Policy: opener.index, Other: indexOf(stopper)}, true
	default:
		return Finding{Kind: QueryGetsRound, Policy: indexOf(stopper), Other: indexOf(opener)}, stopper != nil
	}
}
