package intake

import (
	"slices"
	"strings"
	"testing"
)

func TestEachRuleTakesAndLeavesItsExamples(t *testing.T) {
	ids := map[string]bool{}
	for _, rule := range Rules {
		if ids[rule.ID] || rule.Reason == "" || rule.Why == "" || len(rule.Takes) == 0 || len(rule.Leaves) == 0 {
			t.Errorf("%s needs an id of its own, a reason, a sentence, and examples of both kinds", rule.ID)
		}
		ids[rule.ID] = true
		for i, example := range slices.Concat(rule.Takes, rule.Leaves) {
			file := readExample(t, example)
			took := slices.ContainsFunc(file.Held, func(held Held) bool { return held.Rule.ID == rule.ID })
			if mustTake := i < len(rule.Takes); took != mustTake || len(file.Keys)+len(file.Held) == 0 {
				t.Errorf("%s: %q gives %s; taken is %v, and must be %v", rule.ID, example, values(file), took, mustTake)
			}
		}
	}
}

// readExample has min_confidence = 50, the built-in list, and ours.example as the user's own known-good value.
func readExample(t *testing.T, example string) *File {
	t.Helper()
	source := Source{Name: "file", Data: []byte(example)}
	if rest, named := strings.CutPrefix(example, "==> "); named {
		name, text, _ := strings.Cut(rest, "\n")
		source = Source{Name: name, Data: []byte(text), Prose: name == "prose"}
	}
	policy := Policy{HoldBadValues: true, MinConfidence: 50, KnownGood: knownGood(t)}
	if source.Name == "released" {
		policy.Release = ReleaseOf([]string{"doubtful"})
	}
	file, err := policy.Read(source)
	if err != nil {
		t.Fatalf("%q: %v", example, err)
	}
	return file
}
