package intake

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// This file says what a file's words call a value. Words about the value alone count for more than a heading's.

const aFile = vocabulary.File | vocabulary.Threat

// ownWords reports whether the value's label or its row's type passes the test. A column's name has been weighed already.
func (s *subject) ownWords(test func(*phrase) bool) bool {
	return !s.has(record.InTable) && test(s.label) || test(s.kindName)
}

// notes reports whether the value's remark or one of its tags passes the test.
func (s *subject) notes(test func(*phrase) bool) bool {
	return test(s.remark) || slices.ContainsFunc(s.tags, test)
}

// underHeading reports whether a heading passes the test, and no nearer words speak of a topic that overrules it.
func (s *subject) underHeading(test func(*phrase) bool, overruledBy vocabulary.Topic) bool {
	isValueColumn := s.has(record.InTable) && s.label.Has(vocabulary.Generic)
	if s.label.Has(overruledBy) && !isValueColumn || s.kindName.Has(overruledBy) {
		return false
	}
	for _, heading := range s.headings {
		if passes := test(heading); passes || heading.Has(overruledBy) && heading.IsShort() {
			return passes
		}
	}
	return false
}

// isCalledOnly reports whether the value's words speak of the topic and of no threat. A heading must say nothing else.
func (s *subject) isCalledOnly(topic vocabulary.Topic) bool {
	speaks := func(p *phrase) bool { return p.Has(topic) && !p.Has(vocabulary.Threat) }
	saysOnly := func(p *phrase) bool { return speaks(p) && p.Unknown == 0 }
	return !s.has(record.InSentence) && (s.ownWords(speaks) || s.underHeading(saysOnly, vocabulary.Threat))
}

// isAnnounced reports whether a label, or else the nearest heading, says that the value is an indicator.
func (s *subject) isAnnounced() bool {
	return s.label.Announces() || s.label.Words == 0 && len(s.headings) > 0 && s.headings[0].Announces()
}

// isSingledOut is isAnnounced, but not by a sentence or a title such as "Indicators", which may stand above the link to a report.
func (s *subject) isSingledOut() bool {
	return s.label.Announces() || s.isAnnounced() && !s.headings[0].Has(vocabulary.Generic)
}

func (s *subject) isCalledHarmless() bool {
	harmless := func(p *phrase) bool { return p.harmless }
	return s.label.harmless || s.kindName.harmless || s.notes(harmless) || s.underHeading(harmless, 0)
}

func (s *subject) isCalledWithdrawn() bool {
	// Beside a hash, "revoked" is mostly said of the file's certificate.
	return vocabulary.SaysWithdrawn(s.Tags) || !s.isHash() && vocabulary.SaysWithdrawn(s.Remark)
}

// isCalledFingerprint reports whether the value's digits are said to be something else than a file's hash.
func (s *subject) isCalledFingerprint() bool {
	if s.part.isTyped() { // Its field says what it is, whatever its description mentions.
		return false
	}
	names := func(p *phrase) bool {
		isOnlyAbout := p.Unknown == 0 || p == s.label && p.Has(vocabulary.Hash)
		return p.notFile && !strings.HasSuffix(p.text, ".") || p.Has(vocabulary.Fingerprint) && !p.Has(aFile) && p.IsShort() && isOnlyAbout
	}
	byLabel := !s.has(record.InTable) && (vocabulary.NamesSecret(s.Label) || s.label.IsOnlyOtherKind() && !s.has(record.InSentence))
	byNotes := !s.label.Has(vocabulary.File) && s.notes(func(p *phrase) bool {
		return p.notFile && (!s.has(record.InTable) || !vocabulary.NamesTeam(p.text))
	})
	byFileName := s.part.isOfFingerprints && !s.label.Has(aFile) && !s.kindName.Has(aFile) &&
		!s.underHeading(func(p *phrase) bool { return p.Has(aFile) }, 0)
	return names(s.label) || names(s.kindName) || s.underHeading(names, aFile) || byLabel || byNotes || byFileName
}

func (s *subject) isCalledVictim() bool {
	if s.part.isTyped() || s.isHash() || s.kind == "cve" {
		return false
	}
	isVictim := func(p *phrase) bool { return p.victim }
	isVerdict := func(p *phrase) bool {
		return p.victim && p.Unknown == 0 && !p.Has(vocabulary.OtherKind) && !strings.EqualFold(p.text, "targeted")
	}
	return s.isCalledOnly(vocabulary.Victim|vocabulary.Bystander) || s.kindName.victim || s.notes(isVerdict) ||
		!s.has(record.InSentence) && s.underHeading(isVictim, vocabulary.Threat)
}

func (s *subject) isCalledReference() bool {
	// A heading such as "Analysis" is no reason to take a bare domain for a link.
	isLink := s.kind == "url" || s.kind == "domain" && s.label.Has(vocabulary.Reference)
	if s.part.isTyped() || !isLink || !s.isPlain() || s.has(record.InSentence) {
		return false
	}
	return s.isCalledOnly(vocabulary.Reference) ||
		s.Label == "" && len(s.headings) > 0 && vocabulary.LeadsToLink(s.headings[0].text, s.headings[0].Meaning)
}

// isCalledFileName reports whether a plain domain is given as the name of a file, an app or the like, and with no type of key.
func (s *subject) isCalledFileName() bool {
	if s.part.isTyped() || s.kind != "domain" || !s.isPlain() || s.label.Has(vocabulary.Types) || s.kindName.Has(vocabulary.Types) {
		return false
	}
	return s.ownWords(func(p *phrase) bool {
		return p.Has(vocabulary.LocalName) || p.IsOnlyOtherKind() || p.Has(vocabulary.File|vocabulary.Fingerprint) && !p.Has(vocabulary.Threat)
	}) || s.underHeading(func(p *phrase) bool { return p.Has(vocabulary.LocalName) && !p.Has(vocabulary.Types) && p.Unknown == 0 }, 0)
}

// standsAmongDomains reports whether the value is a bare entry of a long list of domains, or stands under the heading "Domains".
func (s *subject) standsAmongDomains() bool {
	isHeaded := len(s.headings) > 0 && s.headings[0].IsType() && s.headings[0].Topics&^vocabulary.Filler == vocabulary.Host
	return (s.part.isListOfDomains || isHeaded) && s.Label == "" && !s.has(record.InSentence) && !s.isCalledOnly(vocabulary.LocalName)
}
