package proxyconfig

import (
	"errors"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/proxyconfig/access"
)

// Rule keeps or drops the attributes whose names match a pattern.
type Rule struct {
	keep    bool
	pattern string
}

// ParseRule reads a rule such as +email or -*.
func ParseRule(text string) (Rule, error) {
	if !strings.HasPrefix(text, "+") && !strings.HasPrefix(text, "-") {
		return Rule{}, errors.New("it starts with neither + nor -")
	}
	switch name := text[1:]; {
	case name == "":
		return Rule{}, errors.New("no name follows its sign")
	case name != strings.TrimSpace(name), strings.ContainsFunc(name, unicode.IsControl):
		return Rule{}, errors.New("its name has a control character, or a space at one end")
	default:
		return Rule{keep: text[0] == '+', pattern: name}, nil
	}
}

// Keeps reports whether the rules let an attribute into the credential.
// The first rule that matches decides, and a name that matches none is kept.
func Keeps(rules []Rule, name string) bool {
	for _, rule := range rules {
		if access.Matches(rule.pattern, name) {
			return rule.keep
		}
	}
	return true
}
