// Package readtest helps to test the formats of indicator files.
package readtest

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/record"
)

// Read reads a whole file at the start of 2026, and holds its near misses back.
func Read(t testing.TB, text string) *intake.File {
	t.Helper()
	policy := intake.Policy{HoldBadValues: true, ValidAt: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	file, err := policy.Read(intake.Source{Name: "file", Data: []byte(text)})
	if err != nil {
		t.Fatalf("%v in %.2000q", err, text)
	}
	return file
}

// Summary is a file's keys, then each value that is held back as reason(value).
func Summary(t testing.TB, text string) string {
	t.Helper()
	file := Read(t, text)
	var parts []string
	for _, key := range file.Keys {
		parts = append(parts, key.Value)
	}
	for _, held := range file.Held {
		parts = append(parts, string(held.Rule.Reason)+"("+held.Text()+")")
	}
	return strings.Join(parts, " ")
}

// CheckSound requires that each value read from text is on one of its lines, and is a canonical key or says why it is none.
func CheckSound(t testing.TB, text string, document *record.Document) {
	t.Helper()
	lines := strings.Count(text, "\n") + 1
	for _, each := range document.Records {
		if each.Line < 1 || int(each.Line) > lines || !utf8.ValidString(each.Key.Value) {
			t.Errorf("%+v is misplaced or not text", each)
		}
		if !each.IsKey() {
			if each.Refusal.Reason == "" {
				t.Errorf("%+v has no reason", each)
			}
		} else if again, err := indicator.ParseKey(each.Key.Type, each.Key.Value); again != each.Key {
			t.Errorf("%v reads back as %v, %v", each.Key, again, err)
		}
	}
}
