package stix

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/record"
)

var brokenPattern = field.Refusing("is not a valid STIX pattern", record.NearMiss)

// PatternValues returns the values that a STIX 2 pattern compares with.
// Of a pattern that does not parse it takes none, since a stray quote cuts a value short: the pattern itself is then a near miss.
func PatternValues(pattern string) []record.Value { return new(patternParser).values(pattern) }

// values returns a slice that its next call overwrites.
func (p *patternParser) values(pattern string) []record.Value {
	*p = patternParser{lexer: lexer{rest: pattern}, operands: p.operands[:0], steps: p.steps, found: p.found[:0]}
	p.take()
	if _, sound := p.expression(0, false); !sound || p.ahead.kind != endToken {
		p.operands = append(p.operands[:0], operand{text: pattern, read: brokenPattern})
	}
	// Beside a key, the other properties of its type of object only describe it, as a file's name does its hash.
	var described []string
	for _, o := range p.operands {
		if o.read != nil && len(p.operands) > 1 && len(described) < maxDepth && !slices.Contains(described, o.kind) {
			described = append(described, o.kind)
		}
	}
	for _, o := range p.operands {
		if o.read == nil && slices.Contains(described, o.kind) {
			continue
		} else if o.read == nil {
			o.read = field.Other
		}
		if value, ok := o.read.Read(o.text); ok {
			p.found = append(p.found, value.With(o.facts))
		}
	}
	return p.found
}

// operand is a string that a pattern compares a property with.
type operand struct {
	// kind is the type of the object that has the property.
	kind, text string
	// read is nil for a property that never gives a key.
	read     field.Reader
	facts    record.Facts
	isSender bool
}

// conditions is what a part of a pattern asks for.
type conditions struct {
	subjects field.Subjects
	// hasReceiver says that it names the destination of some traffic, and isObservation that it stands in square brackets.
	hasReceiver, isObservation bool
}

func (c conditions) with(other conditions) conditions {
	return conditions{c.subjects | other.subjects, c.hasReceiver || other.hasReceiver, c.isObservation || other.isObservation}
}

// patternParser's methods report whether what they read was well formed. One is reused for all patterns, to spare allocations.
type patternParser struct {
	lexer
	operands []operand
	// steps is the path being read.
	steps []string
	found []record.Value
}

// expression reads observations or comparisons alike.
func (p *patternParser) expression(depth int, negated bool) (all conditions, sound bool) {
	first, isSequence := len(p.operands), false
	for depth <= maxDepth {
		next, ok := p.conjunction(depth, negated)
		switch all = all.with(next); {
		case !ok:
			return all, false
		case p.accept("FOLLOWEDBY"):
			isSequence = true
		case !p.accept("OR"):
			if isSequence {
				p.join(first, conditions{subjects: field.AboutOther})
			}
			return all, true
		}
	}
	return all, false
}

// conjunction reads terms that must all hold.
func (p *patternParser) conjunction(depth int, negated bool) (all conditions, sound bool) {
	for first, count := len(p.operands), 1; ; count++ {
		next, ok := p.term(depth, negated)
		if next.isObservation && next.subjects&all.subjects&field.AboutEndpoint != 0 { // two contacts, not one host's name and address
			all.subjects |= field.AboutOther
		}
		if all = all.with(next); !ok || !p.accept("AND") {
			if count > 1 {
				p.join(first, all)
			}
			return all, ok
		}
	}
}

// join notes that the operands from first on count only together. A sender with no receiver is itself the threat, as a scanner is.
func (p *patternParser) join(first int, all conditions) {
	for i := first; i < len(p.operands); i++ {
		p.operands[i].facts |= all.subjects.Joined() | record.OfVictim.If(p.operands[i].isSender && all.hasReceiver)
	}
}

func (p *patternParser) term(depth int, negated bool) (conditions, bool) {
	negated = p.accept("NOT") || negated
	switch {
	case p.accept("["):
		inner, ok := p.expression(depth+1, negated)
		return inner.with(conditions{isObservation: true}), ok && p.accept("]") && p.qualifiers()
	case p.accept("("):
		inner, ok := p.expression(depth+1, negated)
		return inner, ok && p.accept(")") && p.qualifiers()
	}
	exists := p.accept("EXISTS")
	path, ok := p.path()
	if !ok {
		return conditions{}, false
	}
	if negated = p.accept("NOT") || negated || p.at("!=") || p.at("<>"); negated {
		return conditions{subjects: field.AboutOther}, exists || p.comparison(path, false)
	}
	asked := conditions{subjects: subjectOfPath(path), hasReceiver: endOfTraffic(path) == "dst"}
	return asked, exists || p.comparison(path, path[len(path)-1] != "type")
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

// comparison reads an operator and its literals, and keeps those if it names them.
func (p *patternParser) comparison(path []string, names bool) bool {
	compared := operand{kind: path[0], read: readerOfPath(path), isSender: endOfTraffic(path) == "src"}
	if compared.read != nil && !p.at("=") && !p.at("==") && !p.at("IN") && !p.at("ISSUBSET") {
		compared.read = field.Partial
	}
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
	if compared.text, ok = p.literal(); ok && names && (isString || compared.read != nil) && len(p.operands) <= field.MaxValues {
		p.operands = append(p.operands, compared)
	}
	return ok
}

func (p *patternParser) literal() (string, bool) {
	first := p.take()
	switch {
	case first == token{symbolToken, "."}: // as in .5
		return "." + p.take().text, true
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
	for len(p.steps) <= maxDepth {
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
