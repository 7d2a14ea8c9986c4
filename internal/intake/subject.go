package intake

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/indicator/knowngood"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// subject is what a rule sees of a value, apart from its text.
type subject struct {
	situation
	*record.Context
	judge *judge
	part  *part

	label, kindName *phrase
	// headings are nearest first.
	headings []*phrase
	tags     []*phrase
	phrases  map[string]*phrase

	lastKey    indicator.Key
	lastOrigin knowngood.Origin
}

// phrase is some of a file's words, as the vocabulary reads them.
type phrase struct {
	vocabulary.Meaning
	text              string
	harmless, notFile bool
}

func (s *subject) read(context *record.Context) {
	s.Context, s.label, s.kindName = context, s.phrase(context.Label), s.phrase(context.Type)
	s.headings, s.tags = s.headings[:0], s.tags[:0]
	for text := range strings.Lines(context.Tags) {
		s.tags = append(s.tags, s.phrase(strings.TrimSpace(text)))
	}
	for _, lines := range [...]string{context.Heading, context.Above} {
		for text := range strings.Lines(lines) {
			s.headings = append(s.headings, s.phrase(strings.TrimSpace(text)))
		}
	}
}

func (s *subject) phrase(text string) *phrase {
	read := s.phrases[text]
	if read == nil {
		if s.phrases == nil || len(s.phrases) > 1000 {
			s.phrases = map[string]*phrase{}
		}
		read = &phrase{vocabulary.Read(text), text, vocabulary.SaysHarmless(text), vocabulary.SaysNotFile(text)}
		s.phrases[text] = read
	}
	return read
}

func (s *subject) has(facts record.Facts) bool { return s.facts.Has(facts) }

func (s *subject) isNamed() bool   { return s.kind == "url" || s.kind == "domain" }
func (s *subject) isAddress() bool { return s.kind == "ipv4" || s.kind == "ipv6" }
func (s *subject) isHash() bool    { return s.kind == "md5" || s.kind == "sha1" || s.kind == "sha256" }

// isPlain reports whether the value is an address or a name that is not defanged. Nobody writes any other kind in passing.
func (s *subject) isPlain() bool { return !s.isHash() && s.kind != "cve" && !s.has(record.Defanged) }

// isCalled reports whether the value's label or type passes the test, or a heading does that no nearer words overrule.
func (s *subject) isCalled(test func(*phrase) bool, overruledBy vocabulary.Topic) bool {
	if test(s.label) || test(s.kindName) {
		return true
	}
	overruled := s.label.Has(overruledBy) && (!s.has(record.InTable) || !s.label.Has(vocabulary.Generic)) || s.kindName.Has(overruledBy)
	for _, heading := range s.headings {
		if !overruled && test(heading) {
			return true
		}
		overruled = overruled || heading.Has(overruledBy) && heading.Words <= vocabulary.MaxHeadingWords
	}
	return false
}

func (s *subject) isCalledHarmless() bool {
	harmless := func(p *phrase) bool { return p.harmless }
	return s.isCalled(harmless, 0) || vocabulary.SaysHarmless(s.Remark) || slices.ContainsFunc(s.tags, harmless)
}

// isCalledFingerprint is also true of a near miss, since a serial number has any length.
func (s *subject) isCalledFingerprint() bool {
	const file = vocabulary.File | vocabulary.Threat
	named := func(p *phrase) bool {
		return p.notFile && !strings.HasSuffix(p.text, ".") ||
			p.Has(vocabulary.Fingerprint) && !p.Has(file) && p.Words <= vocabulary.MaxHeadingWords && (p.Unknown == 0 || p == s.label && p.Has(vocabulary.Hash))
	}
	isOtherKind := s.label.Has(vocabulary.OtherKind) && s.label.Unknown == 0 && !s.label.Has(file|vocabulary.Types)
	if !s.has(record.InTable) && (isOtherKind && !s.has(record.InSentence) || vocabulary.NamesSecret(s.Label)) {
		return true
	}
	// A typed field is known to be a file's hash, whatever its description mentions.
	return !s.part.isTyped() && (s.isCalled(named, file) || !s.label.Has(vocabulary.File) &&
		(vocabulary.SaysNotFile(s.Remark) || slices.ContainsFunc(s.tags, func(p *phrase) bool { return p.notFile && p.Unknown == 0 })))
}

// isCalledOnly reports whether the value's words speak of the topic, and neither of a threat nor of anything unknown.
func (s *subject) isCalledOnly(topic vocabulary.Topic) bool {
	return s.isCalled(func(p *phrase) bool {
		isOwn := p == s.label && !s.has(record.InTable) || p == s.kindName
		return p.Has(topic) && !p.Has(vocabulary.Threat) && (isOwn || p != s.label && p.Unknown == 0)
	}, vocabulary.Threat) && !s.has(record.InSentence)
}

func (s *subject) isCalledVictim() bool {
	named := func(p *phrase) bool {
		return p != s.label && p.Has(vocabulary.Victim) && p.Has(vocabulary.Types) && !p.Has(vocabulary.Threat) &&
			p.Words <= 2*vocabulary.MaxHeadingWords
	}
	return !s.part.isTyped() && (s.isCalledOnly(vocabulary.Victim|vocabulary.Bystander) || s.isCalled(named, vocabulary.Threat))
}

func (s *subject) isCalledReference() bool {
	leadsToLink := s.Label == "" && len(s.headings) > 0 && vocabulary.LeadsToLink(s.headings[0].text, s.headings[0].Meaning)
	return !s.part.isTyped() && (leadsToLink && !s.has(record.InSentence) || s.isCalledOnly(vocabulary.Reference))
}

// isAnnounced reports whether a label, or else the nearest heading, says that the value is an indicator.
func (s *subject) isAnnounced() bool {
	return s.label.Announces() || s.label.Words == 0 && len(s.headings) > 0 && s.headings[0].Announces()
}

// isTyped reports whether the format gives each value's kind in its structure. Its titles and descriptions are sentences.
func (p *part) isTyped() bool {
	return strings.HasPrefix(p.Format, "stix") || p.Format == "misp" || p.Format == "openioc"
}

// knownGood remembers its last answer, since two rules ask about each value.
func (s *subject) knownGood(key indicator.Key) knowngood.Origin {
	if key != s.lastKey {
		s.lastKey, s.lastOrigin = key, s.judge.KnownGood.Covers(key)
	}
	return s.lastOrigin
}
