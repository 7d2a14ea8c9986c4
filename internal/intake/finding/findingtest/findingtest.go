// Package findingtest helps to test the readers of indicator files.
package findingtest

import (
	"strings"
	"testing"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/holdback"
)

// Summary is what a policy makes of a document: its keys, then each value that is held back as reason(value).
func Summary(t testing.TB, policy holdback.Policy, document finding.Document) string {
	t.Helper()
	result, err := policy.Apply(document)
	if err != nil {
		t.Fatal(err)
	}
	var parts []string
	for _, key := range result.Keys {
		parts = append(parts, key.Value)
	}
	for _, held := range result.Held {
		parts = append(parts, string(held.Reason)+"("+held.Text()+")")
	}
	return strings.Join(parts, " ")
}

// CheckSound requires that each value read from text is on one of its lines, and is a canonical key or says why it is none.
func CheckSound(t testing.TB, text string, document finding.Document) {
	t.Helper()
	lines := strings.Count(text, "\n") + 1
	for _, value := range document.Values {
		if value.Line < 1 || int(value.Line) > lines || !utf8.ValidString(value.Key.Value) {
			t.Errorf("%+v is misplaced or not text", value)
		}
		if !value.IsKey() {
			if value.Detail.Refusal.Reason == "" {
				t.Errorf("%+v has no reason", value)
			}
		} else if again, err := indicator.ParseKey(value.Key.Type, value.Key.Value); again != value.Key {
			t.Errorf("%v reads back as %v, %v", value.Key, again, err)
		}
	}
}
