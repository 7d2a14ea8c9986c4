package access

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxDepth = 64

var (
	// The last alternative takes any other character, so that nothing is passed over.
	tokenPattern = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|[!<>]?=|[\pL\pN_.:/@#*-]+|\S`)
	wordPattern  = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:/@#*-]*$`)
	valuePattern = regexp.MustCompile(`(?s)^(?:".*"|-?\d+(?:\.\d+)?)$`)

	operators = []string{"=", "!=", "<", "<=", ">", ">=", "matches", "exists"}
	keywords  = []string{"and", "or", "not", "any", "all", "exists", "matches"}
)

// The rules that the proxy defines itself.
const (
	AnyUser = "anyuser"
	AnyAuth = "anyauth"
)

// Rule is a well-formed authorization rule, such as (any groupIds = "admin") and not exists locked.
//
//	rule       = term { ("and" | "or") term }
//	term       = "not" term | "(" [ rule ] ")" | "anyuser" | "anyauth" | [ "any" | "all" ] comparison
//	comparison = "exists" attribute | attribute "exists" | attribute operator value
type Rule struct {
	root        *term
	comparisons []*comparison
}

type termKind int

const (
	anyUser termKind = iota
	anyAuth
	always // ()
	compare
	negation
	row
)

type term struct {
	kind       termKind
	comparison *comparison
	// parts are the negated term, or the terms of a row. isAnd[i] tells the word between parts[i] and parts[i+1].
	parts []*term
	isAnd []bool
}

type comparison struct {
	quantifier, attribute, operator, value string
	// id is equal for comparisons that are written alike.
	id string
	// expressions are the ways to read the value of matches, once they were needed. One that does not compile is nil.
	expressions []*regexp.Regexp
}

// IsRuleName reports whether text is one word, which can only be the name of a rule.
func IsRuleName(text string) bool { return wordPattern.MatchString(text) }

// Attributes returns the names that the rule compares, in order and with repeats.
func (r *Rule) Attributes() []string {
	names := make([]string, len(r.comparisons))
	for i, c := range r.comparisons {
		names[i] = c.attribute
	}
	return names
}

// ParseRule reads a rule. Its errors give a position, and never the rule's text.
func ParseRule(text string) (*Rule, error) {
	p := &parser{text: text, tokens: tokenPattern.FindAllStringIndex(text, -1)}
	root, err := p.rule(0)
	if err == nil && p.peek() != "" {
		err = p.expected(`"and", "or" or the end`)
	}
	if err != nil {
		return nil, err
	}
	return &Rule{root, p.comparisons}, nil
}

type parser struct {
	text        string
	tokens      [][]int
	comparisons []*comparison
}

// peek returns the next token, or nothing at the end.
func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.text[p.tokens[0][0]:p.tokens[0][1]]
}

func (p *parser) next() string {
	token := p.peek()
	p.tokens = p.tokens[1:]
	return token
}

// accept takes the next token if it is one of these, in any letter case.
func (p *parser) accept(tokens ...string) string {
	if token := strings.ToLower(p.peek()); slices.Contains(tokens, token) {
		p.next()
		return token
	}
	return ""
}

func (p *parser) expected(what string) error {
	if len(p.tokens) == 0 {
		return fmt.Errorf("it ends where %s must follow", what)
	}
	position := 1 + utf8.RuneCountInString(p.text[:p.tokens[0][0]])
	if p.peek() == `"` {
		return fmt.Errorf("the quote at character %d is never closed", position)
	}
	return fmt.Errorf("character %d must start %s", position, what)
}

func (p *parser) rule(depth int) (*term, error) {
	terms := &term{kind: row}
	for {
		part, err := p.term(depth)
		if err != nil {
			return nil, err
		}
		terms.parts = append(terms.parts, part)
		switch joiner := p.accept("and", "or"); {
		case joiner != "":
			terms.isAnd = append(terms.isAnd, joiner == "and")
		case len(terms.parts) == 1:
			return part, nil
		default:
			return terms, nil
		}
	}
}

func (p *parser) term(depth int) (*term, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	switch p.accept("not", "(", AnyUser, AnyAuth) {
	case AnyUser:
		return &term{kind: anyUser}, nil
	case AnyAuth:
		return &term{kind: anyAuth}, nil
	case "not":
		part, err := p.term(depth + 1)
		return &term{kind: negation, parts: []*term{part}}, err
	case "(":
		if p.accept(")") != "" {
			return &term{kind: always}, nil
		}
		inner, err := p.rule(depth + 1)
		if err == nil && p.accept(")") == "" {
			err = p.expected(`"and", "or" or a closing parenthesis`)
		}
		// A row of one keeps (anyauth) apart from the predefined rule.
		return &term{kind: row, parts: []*term{inner}}, err
	default:
		c := &comparison{}
		err := p.comparison(c)
		c.id, p.comparisons = strings.Join([]string{c.quantifier, c.attribute, c.operator, c.value}, " "), append(p.comparisons, c)
		return &term{kind: compare, comparison: c}, err
	}
}

func (p *parser) comparison(c *comparison) error {
	c.quantifier, c.operator = p.accept("any", "all"), p.accept("exists")
	if !IsRuleName(p.peek()) || slices.Contains(keywords, strings.ToLower(p.peek())) {
		return p.expected("the name of an attribute")
	}
	if c.attribute = p.next(); c.operator == "" {
		c.operator = p.accept(operators...)
	}
	switch {
	case c.operator == "exists":
		return nil
	case c.operator == "":
		return p.expected("an operator")
	case !valuePattern.MatchString(p.peek()):
		return p.expected("a value in double quotes")
	}
	c.value = strings.TrimSuffix(strings.TrimPrefix(p.peek(), `"`), `"`)
	if c.operator == "matches" && isBrokenPattern(c.value) {
		return p.expected("a well-formed regular expression")
	}
	p.next()
	return nil
}

// isBrokenPattern looks only for faults that every dialect refuses, since the proxy's is not documented.
func isBrokenPattern(pattern string) bool {
	_, err := syntax.Parse(pattern, syntax.Perl)
	var fault *syntax.Error
	return errors.As(err, &fault) && slices.Contains([]syntax.ErrorCode{
		syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrMissingRepeatArgument,
	}, fault.Code)
}
