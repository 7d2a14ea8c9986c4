package access

import (
	"strings"
	"testing"
)

func TestWellFormedRules(t *testing.T) {
	for _, text := range []string{
		"anyuser", "anyauth", "()", `any groupIds = "admin"`, `(all levels >= "2")`, `a matches "a(?:bc)*"`, `a matches "(?!x)\d+"`,
		`(a>="2")and(any b!="c")`, "(not exists a)", "a exists", `not a = "b" OR c < 3`, `acr = "urn:x:2"`, `a = "say \"hi\" (twice"`,
		"a = \"b\"\n  or c = \"\"\n", `https://example.com/claims/role = "é"`, `anyauth and not (a = "b")`,
	} {
		if _, err := ParseRule(text); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestMalformedRules(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "it ends where the name of an attribute",
		`(a = "hunter2"`:            "it ends where",
		`a = "hunter2")`:            "character 14",
		`a = "hunter2`:              "the quote at character 5 is never closed",
		`a == "hunter2"`:            "character 4 must start a value",
		`a = hunter2`:               "a value in double quotes",
		`a = “hunter2”`:             "a value in double quotes",
		`a contains "hunter2"`:      "character 3 must start an operator",
		`a = "b" && c = "d"`:        "character 9",
		`a = "b" c = "d"`:           "character 9",
		`a = "b" and`:               "it ends where",
		`any = "b"`:                 "the name of an attribute",
		`and a = "b"`:               "character 1",
		`a matches "(hunter2"`:      "regular expression",
		strings.Repeat("(", 10_000): "nested more than 64 deep",
	} {
		if _, err := ParseRule(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}
