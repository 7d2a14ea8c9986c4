package stix

import "strings"

// addPattern adds the values that a pattern compares equal. Of a pattern that does not parse it takes none,
// since a stray quote cuts a value short.
func (r *jsonReader) addPattern(in *scope, pattern field) {
	values := &scope{parent: in}
	parser := patternParser{lexer: newLexer(pattern.text), found: func(text string, read valueReader) {
		r.add(values, pattern.line, text, read)
	}}
	switch sound := parser.expression(0, false); {
	case parser.tooDeep:
		r.err = tooDeep(pattern.line)
	case !sound || parser.ahead.kind != endToken:
		values.void = true
		r.add(in, pattern.line, pattern.text, refusing("is not a valid STIX pattern"))
	}
}

// patternParser's methods report whether what they read was well formed.
type patternParser struct {
	*lexer
	found   func(text string, read valueReader)
	tooDeep bool
}

// expression reads observations or comparisons alike, since how they are joined does not change which values they name.
func (p *patternParser) expression(depth int, negated bool) bool {
	p.tooDeep = depth > MaxDepth
	for !p.tooDeep && p.term(depth, negated) {
		if !p.accept("AND") && !p.accept("OR") && !p.accept("FOLLOWEDBY") {
			return true
		}
	}
	return false
}

func (p *patternParser) term(depth int, negated bool) bool {
	negated = p.accept("NOT") || negated
	switch {
	case p.accept("["):
		return p.expression(depth+1, negated) && p.accept("]") && p.qualifiers()
	case p.accept("("):
		return p.expression(depth+1, negated) && p.accept(")") && p.qualifiers()
	case p.accept("EXISTS"):
		_, ok := p.path()
		return ok
	}
	return p.comparison(negated)
}

func (p *patternParser) qualifiers() bool {
	for p.accept("WITHIN") || p.accept("REPEATS") || p.accept("START") || p.accept("STOP") {
		if _, ok := p.literal(); !ok {
			return false
		}
		_ = p.accept("SECONDS") || p.accept("TIMES")
	}
	return true
}

func (p *patternParser) comparison(negated bool) bool {
	path, ok := p.path()
	if !ok {
		return false
	}
	negated = p.accept("NOT") || negated
	var read valueReader
	if !negated && (p.at("=") || p.at("==") || p.at("IN")) {
		read = readerOfPath(path)
	}
	p.take()
	if !p.accept("(") {
		return p.operand(read)
	}
	for !p.accept(")") {
		if !p.operand(read) || !p.accept(",") && !p.at(")") {
			return false
		}
	}
	return true
}

func (p *patternParser) operand(read valueReader) bool {
	text, ok := p.literal()
	if ok && read != nil {
		p.found(text, read)
	}
	return ok
}

func (p *patternParser) literal() (string, bool) {
	first := p.take()
	switch {
	case first.kind != wordToken:
		return first.text, first.kind == stringToken
	case p.ahead.kind == stringToken: // t'...', h'...' or b'...'
		return p.take().text, len(first.text) == 1
	case p.accept("."):
		return first.text + "." + p.take().text, true
	}
	return first.text, true
}

// path returns an object's type and then its property names, in lower case and without list indexes.
func (p *patternParser) path() ([]string, bool) {
	kind := p.take()
	if kind.kind != wordToken || !p.accept(":") {
		return nil, false
	}
	path := []string{strings.ToLower(kind.text)}
	for len(path) <= MaxDepth {
		quoted := p.accept(`"`) // Not in the grammar, yet common around a hash's name.
		name := p.take()
		if name.kind != wordToken && name.kind != stringToken || quoted && !p.accept(`"`) {
			break
		}
		path = append(path, strings.ToLower(name.text))
		for p.accept("[") {
			if p.take(); !p.accept("]") {
				return nil, false
			}
		}
		if !p.accept(".") {
			return path, true
		}
	}
	return nil, false
}

// readerOfPath returns the reader for values compared with path, or nil if those are never keys.
func readerOfPath(path []string) valueReader {
	last, owner := path[len(path)-1], path[len(path)-2]
	switch {
	case owner == "hashes" && len(path) > 2:
		holder := path[len(path)-3]
		return hashReader(last, isFile(holder) || strings.HasSuffix(holder, "_ref") || strings.HasSuffix(holder, "_refs"))
	case last != "value":
		return nil
	case len(path) == 2:
		return valueReaderOf(owner)
	case owner == "src_ref", owner == "dst_ref", owner == "resolves_to_refs":
		return readHost
	}
	return nil
}
