package stix

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/intake/finding"
	"terraform-provider-threatintel/internal/intake/typed"
)

var brokenPattern = typed.Bad("is not a valid STIX pattern")

// addPattern adds the values that a pattern compares with. Of a pattern that does not parse it takes none,
// since a stray quote cuts a value short.
func (r *jsonReader) addPattern(in *scope, pattern jsonwalk.Field) {
	p := &r.parser
	*p = patternParser{lexer: lexer{rest: pattern.Text}, operands: p.operands[:0], steps: p.steps}
	p.take()
	switch sound := p.expression(0, false); {
	case p.tooDeep:
		r.Fail(finding.TooDeep(pattern.Line))
		return
	case !sound || p.ahead.kind != endToken:
		r.add(in, pattern.Line, pattern.Text, brokenPattern)
		return
	}
	// Beside a key, the other properties of its type of object only describe it, as a file's name does its hash.
	var described []string
	for _, o := range p.operands {
		if o.read != nil && len(p.operands) > 1 && len(described) < finding.MaxDepth && !slices.Contains(described, o.kind) {
			described = append(described, o.kind)
		}
	}
	for _, o := range p.operands {
		if o.read != nil {
			r.add(in, pattern.Line, o.text, o.read)
		} else if !slices.Contains(described, o.kind) {
			r.add(in, pattern.Line, o.text, typed.Other)
		}
	}
}

// operand is a string that a pattern compares a property with.
type operand struct {
	// kind is the type of the object that has the property.
	kind, text string
	// read is nil for a property that never gives a key.
	read typed.Reader
}

// patternParser's methods report whether what they read was well formed. One is reused for all patterns, to spare allocations.
type patternParser struct {
	lexer
	operands []operand
	// steps is the path being read.
	steps   []string
	tooDeep bool
}

// expression reads observations or comparisons alike, since how they are joined does not change which values they name.
func (p *patternParser) expression(depth int, negated bool) bool {
	p.tooDeep = depth > finding.MaxDepth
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
	negated = p.accept("NOT") || negated || p.at("!=") || p.at("<>")
	compared := operand{kind: path[0], read: readerOfPath(path)}
	if compared.read != nil && !p.at("=") && !p.at("==") && !p.at("IN") {
		compared.read = typed.Partial
	}
	names := !negated && path[len(path)-1] != "type"
	p.take()
	if !p.accept("(") {
		return p.operand(compared, names)
	}
	for !p.accept(")") {
		if !p.operand(compared, names) || !p.accept(",") && !p.at(")") {
			return false
		}
	}
	return true
}

// operand reads a literal, and keeps it if the comparison names it. A size, a port or a time is no indicator.
func (p *patternParser) operand(compared operand, names bool) (ok bool) {
	isString := p.ahead.kind == stringToken
	if compared.text, ok = p.literal(); ok && names && (isString || compared.read != nil) {
		p.operands = append(p.operands, compared)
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
	p.steps = append(p.steps[:0], strings.ToLower(kind.text))
	for len(p.steps) <= finding.MaxDepth {
		quoted := p.accept(`"`) // Not in the grammar, yet common around a hash's name.
		name := p.take()
		if name.kind != wordToken && name.kind != stringToken || quoted && !p.accept(`"`) {
			break
		}
		p.steps = append(p.steps, strings.ToLower(name.text))
		for p.accept("[") {
			if p.take(); !p.accept("]") {
				return nil, false
			}
		}
		if !p.accept(".") {
			return p.steps, true
		}
	}
	return nil, false
}

// readerOfPath returns the reader for values compared with path, or nil if those are never keys.
func readerOfPath(path []string) typed.Reader {
	last, owner := path[len(path)-1], path[len(path)-2]
	switch {
	case owner == "hashes" && len(path) > 2:
		holder := path[len(path)-3]
		return typed.Hash(last, isFile(holder) || strings.HasSuffix(holder, "_ref") || strings.HasSuffix(holder, "_refs"))
	case owner == "vulnerability" && last == "name":
		return typed.CVE
	case last != "value":
		return nil
	case len(path) == 2:
		return readerOfKind(owner)
	case owner == "src_ref", owner == "dst_ref", owner == "resolves_to_refs":
		return typed.Host
	}
	return nil
}
