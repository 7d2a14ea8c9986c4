package intake

import (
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

	label, kindName, remark *phrase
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
	text string
	// These are what SaysHarmless, SaysNotFile and SaysVictim answer.
	harmless, notFile, victim bool
}

func (s *subject) read(context *record.Context) {
	s.Context, s.label, s.kindName, s.remark = context, s.phrase(context.Label), s.phrase(context.Type), s.phrase(context.Remark)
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
		read = &phrase{vocabulary.Read(text), text, vocabulary.SaysHarmless(text), vocabulary.SaysNotFile(text), false}
		read.victim = vocabulary.SaysVictim(text, read.Meaning)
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
