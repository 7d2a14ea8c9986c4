package stix

import "strings"

type tokenKind int

const (
	endToken tokenKind = iota
	// wordToken is a name, keyword or number.
	wordToken
	// stringToken is a quoted string, with its escapes undone.
	stringToken
	// symbolToken is an operator or one other character.
	symbolToken
	// brokenToken is a string or comment that never ends.
	brokenToken
)

type token struct {
	kind tokenKind
	text string
}

func inWord(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-' || r == '+'
}

func inOperator(r rune) bool { return r == '=' || r == '!' || r == '<' || r == '>' }

var unescaper = strings.NewReplacer(`\\`, `\`, `\'`, `'`)

// lexer cuts a STIX 2 pattern into tokens, with one token of lookahead.
type lexer struct {
	rest  string
	ahead token
}

func (l *lexer) take() token {
	taken := l.ahead
	l.ahead = l.scan()
	return taken
}

// at reports whether a keyword or symbol comes next.
func (l *lexer) at(text string) bool {
	return l.ahead.kind != stringToken && len(l.ahead.text) == len(text) && strings.EqualFold(l.ahead.text, text)
}

// accept takes a keyword or symbol if it comes next.
func (l *lexer) accept(text string) bool {
	found := l.at(text)
	if found {
		l.take()
	}
	return found
}

func (l *lexer) scan() token {
	if !l.skipSpace() {
		return token{kind: brokenToken}
	}
	if l.rest == "" {
		return token{kind: endToken}
	}
	if l.rest[0] == '\'' {
		return l.scanString()
	}
	kind, after := wordToken, strings.TrimLeftFunc(l.rest, inWord)
	if len(after) == len(l.rest) {
		kind, after = symbolToken, strings.TrimLeftFunc(l.rest, inOperator)
	}
	length := max(len(l.rest)-len(after), 1)
	text := l.rest[:length]
	l.rest = l.rest[length:]
	return token{kind: kind, text: text}
}

// skipSpace passes white space and comments, and reports whether every comment ended.
func (l *lexer) skipSpace() bool {
	for {
		switch l.rest = strings.TrimSpace(l.rest); {
		case strings.HasPrefix(l.rest, "//"):
			_, l.rest, _ = strings.Cut(l.rest, "\n")
		case strings.HasPrefix(l.rest, "/*"):
			var ended bool
			if _, l.rest, ended = strings.Cut(l.rest[2:], "*/"); !ended {
				return false
			}
		default:
			return true
		}
	}
}

func (l *lexer) scanString() token {
	for i := 1; i < len(l.rest); i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case '\'':
			text := l.rest[1:i]
			l.rest = l.rest[i+1:]
			if strings.Contains(text, `\`) {
				text = unescaper.Replace(text)
			}
			return token{kind: stringToken, text: text}
		}
	}
	l.rest = ""
	return token{kind: brokenToken}
}
