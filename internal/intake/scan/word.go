package scan

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
)

// maxWordSize is far past the longest key. A longer word is not searched.
const maxWordSize = 8 * indicator.MaxURLLength

// word is a piece of a line. One that is no value has neither a key nor a refusal.
type word struct {
	record.Value
	text string
	gap  gap
	// start and end are its offsets in the line, with its punctuation.
	start, end int
}

func (w word) isValue() bool { return w.IsKey() || w.Refusal != nil }

// isValid reports whether the word is a key, and is shaped like nothing else.
func (w word) isValid() bool { return w.IsKey() && !w.Facts.Has(record.FileLike|record.Odd) }

func (w word) isBareName() bool {
	return w.Key.Type == indicator.URL && !strings.Contains(w.Key.Value, "/")
}

// IsDeliberate reports whether a value is a hash, a CVE id or defanged. Nobody writes one of those in passing.
func IsDeliberate(v record.Value) bool {
	isNetwork := v.Key.Type == indicator.IP || v.Key.Type == indicator.URL
	return word{Value: v}.isValid() && (v.Facts.Has(record.Defanged) || !isNetwork)
}

var (
	withPort = regexp.MustCompile(`^([\d.]+|\[[\da-fA-F:.]+\])(?::(?:[0-5]?\d{1,4}|6[0-5]\d{3}))+(?:/(?i:tcp|udp))?$`)
	// oddMark matches a slip for [.], such as [,] or .] or []. With no bound, a run of brackets would take quadratic time.
	oddMark = regexp.MustCompile(`[\[\]]{1,3}[.,]+[\[\]]*|[.,]+\]|\[\]`)
	// Some publishers always write [. or .], so these two are no slip.
	halfMarks  = strings.NewReplacer("[.", ".", ".]", ".")
	beforePath = regexp.MustCompile(`^(\w+://)?[^/?]*`)
)

// classify tells the shape of one word, whatever stands around it.
func classify(written string) word {
	w := word{text: written}
	if isOrdinary(written) {
		return w
	}
	if len(written) > maxWordSize {
		w.Value = record.Refused("(a very long word)", "is too long to be a value", record.OtherKind)
		return w
	}
	unescaped := written
	if strings.Count(written, `\`) == strings.Count(written, `\.`) { // example\.com, but no path or regular expression
		unescaped = strings.ReplaceAll(written, `\.`, ".")
	}
	plain, defanged := indicator.Refang(unescaped)
	w.Facts = record.Defanged.If(defanged || unescaped != written)
	key, err := indicator.InferKey(withoutPort(plain))
	if err == nil && plain != "::" {
		w.Key, w.Facts = key, w.Facts|shapeOfKey(key, plain, w.Facts != 0)
		return w
	}
	facts, reason := shapeOfRefused(plain)
	if host := beforePath.FindString(plain); strings.ContainsAny(host, "[]") && oddMark.MatchString(host) {
		// The key is the one that was likely meant. It does not count as defanged, since brackets in a sentence can look the same.
		meant := oddMark.ReplaceAllString(host, ".") + plain[len(host):]
		if strings.Count(meant, "[") != strings.Count(meant, "]") {
			meant = halfMarks.Replace(meant)
		}
		if key, err := indicator.InferKey(withoutPort(meant)); err == nil && shapeOfKey(key, meant, false) == 0 {
			w.Key, w.Facts = key, w.Facts|record.Odd.If(meant != halfMarks.Replace(plain) || host != strings.ToLower(host))
			return w
		} else if meantFacts, _ := shapeOfRefused(meant); facts == 0 && (err == nil || meantFacts != 0) {
			facts = record.Odd
		}
	}
	if host, _, _ := strings.Cut(plain, "/"); strings.ContainsRune(plain, utf8.RuneError) &&
		(strings.Contains(plain, "://") || strings.Contains(host, ".") && indicator.HasKnownRoot(strings.ToLower(host))) {
		facts, reason = record.NearMiss, ""
	}
	if refusal, refused := errors.AsType[*indicator.Error](err); refused && facts != 0 {
		if refusal.Text = written; reason != "" {
			refusal.Reason = reason
		}
		w.Key.Value, w.Facts, w.Refusal = written, w.Facts|facts, refusal
	}
	return w
}

// withoutPort returns the address alone, if plain is an address with a port.
func withoutPort(plain string) string {
	if strings.Contains(plain, ":") && (plain[0] == '[' || plain[0] <= '9') {
		if match := withPort.FindStringSubmatch(plain); match != nil && strings.ContainsAny(match[1], ".:") {
			return match[1]
		}
	}
	return plain
}

// isOrdinary is a quick test for the short words and numbers that most text consists of.
func isOrdinary(written string) bool {
	const shortestHash, shortestID = 16, 9
	return len(written) < shortestHash && !strings.ContainsAny(written, ".:/\\[({") &&
		(len(written) < shortestID || strings.Trim(written, "0123456789") != "") && (len(written) < 4 || !strings.EqualFold(written[:3], "CVE"))
}
