package intake

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

// part is one document of a source: the file itself, or one inside it.
type part struct {
	*record.Document
	// name is the source's, and inner its own inside the source, if any. Either may say something, as "false-positives.txt" does.
	name, inner string
	// What the whole document shows. survey fills them in.
	isAllowlist, isOfFingerprints, isMostlyDefanged, isNearlyAllDefanged, isListOfDomains, hasFewLinks bool
}

// contexts yields every context at least once.
func (p *part) contexts(yield func(*record.Context) bool) {
	var last *record.Context
	for i := range p.Records {
		if context := p.Records[i].Context; context != last {
			if last = context; !yield(context) {
				return
			}
		}
	}
}

func isAllowlist(name string) bool {
	return vocabulary.NamesHarmless(filepath.Base(name)) || vocabulary.NamesHarmless(filepath.Base(filepath.Dir(name)))
}

func (p *part) survey() {
	p.isAllowlist = isAllowlist(p.name) || isAllowlist(p.inner)
	p.isOfFingerprints = vocabulary.NamesFingerprints(filepath.Base(cmp.Or(p.inner, p.name)))

	var defanged, plain, links, fileLike int
	for i := range p.Records {
		switch each := &p.Records[i]; {
		case each.Facts.Has(record.InSentence):
		case each.Facts.Has(record.FileLike):
			fileLike++
		case each.Facts.Has(record.Defanged):
			defanged++
		case each.Key.Type == indicator.URL && each.Kind() == "url":
			links++
		case each.Key.Type == indicator.URL:
			plain++
		}
	}
	const fewLinks, manyDomains = 3, 20
	// Many plain names show that the file's author does not always defang.
	p.isNearlyAllDefanged = defanged >= 3*max(plain+links, 1) && plain+links <= manyDomains
	p.isMostlyDefanged = p.isNearlyAllDefanged || defanged > plain+links && links <= fewLinks
	p.isListOfDomains = plain+defanged >= max(manyDomains, fileLike*manyDomains/2)
	p.hasFewLinks = links <= fewLinks && len(p.Records) > links
}

// judge runs the rules over the records of a file.
type judge struct {
	Policy
	now, nextExpiry time.Time

	subject subject
	// suspects are the rules whose context fits the subject. Neighbours mostly share them, so a long list costs little.
	suspects map[situation][]*Rule
}

// situation is all that a rule's `when` may look at, beside the context and the document.
type situation struct {
	facts record.Facts
	kind  string
}

// sort parts a document's records into those that give keys and those that are held back. It overwrites the document's.
func (j *judge) sort(p *part) (kept []record.Record, held []Held) {
	byLine := func(a, b record.Record) int { return cmp.Compare(a.Line, b.Line) }
	if p.Format != "xlsx" && !slices.IsSortedFunc(p.Records, byLine) { // Each sheet counts its rows from one.
		slices.SortStableFunc(p.Records, byLine)
	}
	p.survey()
	j.subject, j.suspects = subject{judge: j, part: p}, map[situation][]*Rule{}
	var last situation
	var suspects []*Rule
	kept = p.Records[:0]
	for _, each := range p.Records {
		if now := (situation{each.Facts, each.Kind()}); now != last || each.Context != j.subject.Context {
			last, suspects = now, j.suspectsFor(now, each.Context)
		}
		if rule := j.firstThatHolds(suspects, each.Key); rule != nil {
			held = append(held, Held{each, rule})
			continue
		}
		if kept = append(kept, each); each.ValidUntil.After(j.now) && (j.nextExpiry.IsZero() || each.ValidUntil.Before(j.nextExpiry)) {
			j.nextExpiry = each.ValidUntil
		}
	}
	return kept, held
}

func (j *judge) suspectsFor(now situation, context *record.Context) []*Rule {
	if context != j.subject.Context {
		j.subject.read(context)
		clear(j.suspects)
	}
	j.subject.situation = now
	suspects, known := j.suspects[now]
	if !known {
		for i := range Rules {
			if rule := &Rules[i]; !j.Release.reasons[rule.Reason] && rule.when != nil && rule.when(&j.subject) {
				suspects = append(suspects, rule)
			}
		}
		j.suspects[now] = suspects
	}
	return suspects
}

func (j *judge) firstThatHolds(suspects []*Rule, key indicator.Key) *Rule {
	released := len(j.Release.values) > 0 && j.Release.values[key]
	for _, rule := range suspects {
		if (!released || rule.ID == ownKnownGood) && (rule.value == nil || rule.value(&j.subject, key)) {
			return rule
		}
	}
	return nil
}
