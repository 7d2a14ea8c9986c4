package phrase

import (
	"cmp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
)

// appendValue judges a word by its shape, its label and its place. It leaves out what is only part of a sentence, such as a file name.
func (s Setting) appendValue(found []Value, w word, label Label, stands bool) []Value {
	if !stands && !w.isWorthShowing() && !w.buriesValue() {
		return found
	}
	if w.shape == fileName && w.key.Type != "" && stands && (s.typed || label.IsType() && label.Has(Host)) {
		w.shape = valid
	}
	var context finding.Context
	switch {
	case stands:
		context = label.context(w)
		if !label.overrules(s.Heading) {
			context |= s.Heading.context(w)
		}
		if w.isBareName() && !label.Has(Reference) {
			context &^= finding.Reference // A heading such as "Analysis" is no reason to take a domain for a link.
		}
	case label.Harmless:
		context = finding.Benign
	case w.gap == bracket || w.gap == comma:
	case label.Has(OtherHash):
		context = label.context(w) & finding.Unsupported
	case label.NotFile && w.key.Type == indicator.Malware: // as in "the AES key is ..."
		context = finding.Doubtful
	}
	if w.isLinkTarget && !w.defanged {
		context |= finding.Doubtful
	}
	if w.isLookup() {
		context |= finding.Reference
	}

	switch {
	case context&finding.Unsupported != 0:
		w.key, w.refusal = indicator.Key{}, nil
	case w.shape == noKey:
		context = finding.Unsupported
	case w.shape == nearMiss && (s.Prose || stands && context == 0 && (label.Unknown == 0 || w.isWorthShowing())):
		context = finding.Bad
	case w.shape != valid || !s.isMeantAsIndicator(w, label, stands):
		context |= finding.Doubtful
	}

	value := finding.Value{Key: w.key, Context: context}
	if w.key.Type == "" {
		value = finding.Refused(cmp.Or(w.refusal, unsupported(w.text)), 0, context)
	}
	return append(found, Value{Value: value, Stands: stands, Firm: w.isFirm(), label: label})
}

func (s Setting) isMeantAsIndicator(w word, label Label, stands bool) bool {
	if !s.Prose {
		return stands
	}
	// Prose puts a signature or a wrapped link on a line of its own too.
	announced := label.announces() || label.Words == 0 && (s.Heading.announces() || w.key.Type == indicator.IP)
	return w.isFirm() || stands && announced
}

func (w word) isWorthShowing() bool {
	switch w.shape {
	case fileName:
		return w.looksLikeHost()
	case noKey:
		return strings.ContainsAny(w.text, "@[") || strings.Trim(w.text, "0123456789abcdefABCDEF./:-") == ""
	case nearMiss:
		return len(w.text) > 30 || strings.Count(w.text, ".") == 3 || strings.ContainsAny(w.text, "[/-")
	case unsure:
		return w.key.Type != "" || w.defanged || strings.Contains(w.text, "://")
	default:
		return true
	}
}

func unsupported(text string) *indicator.Error {
	return &indicator.Error{Text: text, Reason: "is of a kind that the service has no key for"}
}

// Refuse returns text that cannot be a key. The reason completes a sentence about it.
func Refuse(text, reason string, context finding.Context) Value {
	return Value{Value: finding.Refused(&indicator.Error{Text: text, Reason: reason}, 0, context), Stands: true}
}
