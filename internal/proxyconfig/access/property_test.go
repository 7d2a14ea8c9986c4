package access

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// checkSeeded runs the same cases each time, unless -rapid.seed asks for others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" && seed.Set("22") != nil {
		t.Fatal("cannot set the seed")
	}
	rapid.Check(t, property)
}

func plain(values ...string) []Text {
	var texts []Text
	for _, value := range values {
		texts = append(texts, Text{Value: value, Shown: value})
	}
	return texts
}

// Few letters make patterns meet often. None of these has a * before a ?, which is unknown whenever it could match.
var (
	patterns = rapid.StringMatching(`\*|(?:\*[ab]|/(?:[ab?]|[ab]/|\*[ab]){0,2})\*?`)
	paths    = rapid.StringMatching(`/(?:[ab]/?){0,3}`)
	targets  = rapid.StringMatching(`/(?:[ab]/?){0,3}(?:\?[ab/]{0,2})?`)
	rules    = rapid.OneOf(rapid.SampledFrom([]string{"anyuser", "anyauth", "()"}),
		rapid.StringMatching(`(?:(?:not )?(?:any g =|h !?=) "[xy]" (?:and|or) ){0,2}(?:not )?(?:any g =|h !?=) "[xy]"`))
	users = []map[string][]string{nil, {}, {"g": {"x"}}, {"g": {"x", "y"}, "h": {"x"}}, {"g": {"y"}, "h": {"y"}}, {"h": {"z"}}}
)

func drawGateway(t *rapid.T) (Settings, []Policy) {
	settings := Settings{
		HasIdentity: rapid.Bool().Draw(t, "identity"), MayBacktrack: rapid.Bool().Draw(t, "old"),
		IgnoresQuery: rapid.SampledFrom([]Switch{Off, Off, On}).Draw(t, "ignores query"),
	}
	return settings, rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Policy {
		return Policy{
			Paths:    plain(rapid.SliceOfN(patterns, 1, 2).Draw(t, "paths")...),
			Methods:  plain(rapid.SampledFrom([][]string{nil, nil, nil, {"GET"}, {"GET", "POST"}}).Draw(t, "methods")...),
			Host:     plain(rapid.SampledFrom([]string{"", "", "", "", "a", "A"}).Draw(t, "host"))[0],
			Subpaths: rapid.SampledFrom([]Switch{Off, Off, Off, On}).Draw(t, "subpaths"),
			Rule:     plain(rules.Draw(t, "rule"))[0],
			Action:   rapid.SampledFrom([]Action{Permit, Deny, Permit, Deny, Obligate}).Draw(t, "action"),
			Redirect: Text{Value: "https://elsewhere.example.com/"},
		}
	}), 0, 5).Draw(t, "policies")
}

func drawRequest(t *rapid.T, target *rapid.Generator[string]) Request {
	return Request{
		Target: target.Draw(t, "target"), Method: rapid.SampledFrom([]string{"GET", "HEAD", "POST"}).Draw(t, "method"),
		Host: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "host"), User: rapid.SampledFrom(users).Draw(t, "user"),
	}
}

func drawReading(t *rapid.T, readings []reading) reading {
	return readings[rapid.IntRange(0, len(readings)-1).Draw(t, "reading")]
}

// textsUpTo returns every text over the letters, up to a length.
func textsUpTo(length int, letters string) []string {
	texts := []string{""}
	for i := 0; len(texts[i]) < length; i++ {
		for _, letter := range letters {
			texts = append(texts, texts[i]+string(letter))
		}
	}
	return texts
}

// eachRequest visits every short request from every user.
func eachRequest(visit func(Request)) {
	for _, rest := range textsUpTo(3, "ab/?") {
		for _, user := range users {
			visit(Request{Target: "/" + rest, Method: "GET", Host: "a", User: user})
			visit(Request{Target: "/" + rest, Method: "PUT", Host: "b", User: user})
		}
	}
}

func TestADecisionIsCertainExactlyWhenAllReadingsAgree(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		settings, policies := drawGateway(t)
		request := drawRequest(t, targets)
		verdict, outcomes, actions := New(settings, policies).Decide(request), map[Outcome]bool{}, map[Action]bool{}
		for _, r := range everyReading(settings) {
			outcome := r.decide(settings, policies, request)
			outcomes[outcome], actions[outcome.Action] = true, true
		}
		// With subpaths, the evaluator allows for more readings than the slow matcher has.
		mayDoubtMore := slices.ContainsFunc(policies, func(p Policy) bool { return p.Subpaths == On })
		switch {
		case verdict.Action != Unknown && (len(actions) > 1 || !outcomes[verdict.Outcome] && !mayDoubtMore || !actions[verdict.Action]):
			t.Fatalf("it says %v, but the readings give %v", verdict.Outcome, outcomes)
		case verdict.Action == Unknown && (verdict.Open.Cure == "" || len(actions) == 1 && !mayDoubtMore):
			t.Fatalf("it doubts %+v, but the readings give %v", verdict.Open, outcomes)
		}
	})
}

func TestADenialThatPassesHoldsWithEveryQueryString(t *testing.T) {
	queries := textsUpTo(4, "ab/")
	checkSeeded(t, func(t *rapid.T) {
		settings, policies := drawGateway(t)
		policies = append(policies, Policy{Paths: plain("*"), Rule: plain("anyuser")[0], Action: Deny})
		request, r := drawRequest(t, paths), drawReading(t, everyReading(settings))
		target, verdict := New(settings, policies).CheckDenial(request)
		for _, query := range queries {
			if request.Target = target + "?" + query; verdict.Action == Deny && r.decide(settings, policies, request).Action != Deny {
				t.Fatalf("%s gets past", request.Target)
			}
		}
	})
}

func TestAHiddenPolicyDecidesNoRequest(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		settings, policies := drawGateway(t)
		r := drawReading(t, everyReading(settings))
		// Findings take these points as the author meant them.
		r.rulesHoldSignedOut, r.slashIgnored, r.subpathsTakeNames, r.subpathsTakeQuery = true, false, false, false
		for _, finding := range New(settings, policies).Findings() {
			eachRequest(func(request Request) {
				if finding.Kind == Hidden && r.decide(settings, policies, request).Policy == finding.Policy {
					t.Fatalf("policy %d decides %+v", finding.Policy, request)
				}
			})
		}
	})
}

func TestTheSummaryNeverClosesWhatIsOpen(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		settings, policies := drawGateway(t)
		settings.IgnoresQuery = Off
		r, summary := drawReading(t, everyReading(settings)), New(settings, policies).Summarize()
		r.slashIgnored, r.subpathsTakeNames, r.subpathsTakeQuery = false, false, false // An entry speaks for its pattern as written.
		eachRequest(func(request Request) {
			if r.decide(settings, policies, request).Action != Permit {
				return
			}
			matches := func(pattern string) bool { return slowMatch(pattern, request.Target, r.backtracks) }
			if request.User == nil && !slices.ContainsFunc(summary.PublicPaths, matches) {
				t.Fatalf("%+v is public, but the paths are %q", request, summary.PublicPaths)
			}
			for pattern, words := range summary.Access {
				if words == "nobody" && !strings.Contains(pattern, "(") && matches(pattern) {
					t.Fatalf("%+v is let in, but %s is said to be for nobody", request, pattern)
				}
			}
		})
	})
}

func TestHowOnePatternFitsAnother(t *testing.T) {
	texts, anyPattern := textsUpTo(5, "ab/"), rapid.StringMatching(`[ab/*?]{1,5}`)
	checkSeeded(t, func(t *rapid.T) {
		outer, inner, backtracks := anyPattern.Draw(t, "outer"), anyPattern.Draw(t, "inner"), rapid.Bool().Draw(t, "backtracks")
		fit := parseGlob(outer, false).fit(parseGlob(inner, false), backtracks)
		for _, text := range texts {
			matches := slowMatch(outer, text, backtracks)
			if slowMatch(inner, text, backtracks) && (fit == all && !matches || fit == none && matches) {
				t.Fatalf("the fit is %d, but %q gives %v", fit, text, matches)
			}
			if Matches(outer, text) != slowMatch(outer, text, true) {
				t.Fatalf("%q is matched wrongly", text)
			}
		}
	})
}
