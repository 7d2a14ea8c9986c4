package proxyconfig

import (
	"strings"
	"testing"
)

func mustRule(t failer, text string) Rule {
	t.Helper()
	rule, err := ParseRule(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return rule
}

func TestKeeps(t *testing.T) {
	for _, c := range []struct {
		rules, name string
		want        bool
	}{
		{"", "sub", true},
		{"+email", "sub", true},
		{"+email -*", "sub", false},
		{"-* +email", "email", false},
		{"-https:*role", "https://example.com/a/role", false},
		{"-[a-z]", "a", true},
		{"-[a-z]", "[a-z]", false},
		{`-a\*`, `a\b`, false},
		{"-a.c", "abc", true},
		{"-?", "é", false},
		{"-Email", "email", true},
	} {
		var rules []Rule
		for text := range strings.FieldsSeq(c.rules) {
			rules = append(rules, mustRule(t, text))
		}
		if got := Keeps(rules, c.name); got != c.want {
			t.Errorf("Keeps(%s, %s) = %v", c.rules, c.name, got)
		}
	}
}
