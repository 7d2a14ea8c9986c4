package phrase

import (
	"errors"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// shape is what a word looks like, whatever stands around it.
type shape uint8

const (
	text     shape = iota // no value
	valid                 // a key
	fileName              // or another dotted name that is likely no host's; it may have a key
	unsure                // likely something else, such as a wallet; it may have a key
	noKey                 // a value of a kind that the service has no key for
	nearMiss              // meant as a key, but mistyped
)

// word is a piece of a line.
type word struct {
	text  string
	gap   gap
	shape shape
	key   indicator.Key
	// refusal says why a value has no key.
	refusal  *indicator.Error
	defanged bool
	// isLinkTarget says that it is the URL in Markdown's [text](URL).
	isLinkTarget bool
}

// isFirm reports whether the word is an indicator wherever it stands. Nobody writes a hash or defangs a name in passing.
func (w word) isFirm() bool {
	return w.shape == valid && (w.defanged || w.key.Type == indicator.Malware || w.key.Type == indicator.Vulnerability)
}

func (w word) isBareName() bool {
	return w.key.Type == indicator.URL && !strings.Contains(w.key.Value, "/")
}

var (
	withPort = regexp.MustCompile(`^([\d.]+|\[[\da-fA-F:.]+\])(?::(?:[0-5]?\d{1,4}|6[0-5]\d{3}))+(?:/(?i:tcp|udp))?$`)
	wallet   = regexp.MustCompile(`^0x[\da-fA-F]{40}$`)
	// A placeholder stands for a part of a URL that varies or is left out, as in /<id>/, ={host}, =[user name] and /...
	placeholder = regexp.MustCompile(`[^/][/=?](<[\w-]*(>([/&.|_?-]|$)|$)|\{[a-zA-Z_]+\}|\[[a-zA-Z][\w'-]{3,}(\]|$)|\.\.\.$)`)
	// template matches those placeholders that no feed means as they stand: a name in angle brackets, a range, an ellipsis or [,].
	template = regexp.MustCompile(`[/=?]<[\w-]+>([/&.|_?-]|$)|\[(a-z|A-Z|0-9|,\])|\w\.\.\./`)
	// lostEnding matches a host that stops at its first dot, as in http://example./com/a.
	lostEnding = regexp.MustCompile(`^\w+://[^./]+\./`)
	// AsciiDoc puts a link's title in brackets after it.
	titledLink = regexp.MustCompile(`^https?://[^?\[]+\[(["\p{Lu}][^\[\]]*\]?|[\pL\d-]*)$`)
	// oddMark matches a slip for [.], such as [,] or .] or []. With no bound, a run of brackets would take quadratic time.
	oddMark = regexp.MustCompile(`[\[\]]{1,3}[.,]+[\[\]]*|[.,]+\]|\[\]`)
	// Some publishers always write [. or .], so these two are no slip.
	halfMarks  = strings.NewReplacer("[.", ".", ".]", ".")
	beforePath = regexp.MustCompile(`^(\w+://)?[^/?]*`)
)

// classify tells the shape of one word.
func classify(written string) word {
	w := word{text: written}
	if isOrdinary(written) {
		return w
	}
	if address, port, _ := strings.Cut(written, ":"); len(port) < 5 && indicator.IsCanonicalIPv4(address) && isDigits(port) {
		return word{text: written, shape: valid, key: indicator.Key{Type: indicator.IP, Value: address}}
	}
	plain, defanged := indicator.Refang(unescapeDots(written))
	w.defanged = defanged || strings.Contains(written, `\.`)
	key, err := indicator.InferKey(withoutPort(plain))
	if err == nil {
		w.key, w.shape = key, shapeOfKey(key, plain, w.defanged)
		return w
	}
	reason := "is not an IP address, URL, domain, hash or CVE id"
	w.refusal = &indicator.Error{Text: written, Reason: reason}
	if refusal, ok := errors.AsType[*indicator.Error](err); ok {
		w.refusal.Reason, w.refusal.Detail = refusal.Reason, refusal.Detail
	}
	if w.shape, reason = shapeOfRefused(plain); reason != "" {
		w.refusal.Reason = reason
	}
	if strings.ContainsAny(plain, "[]") {
		w.readOddMarks(plain)
	}
	return w
}

// readOddMarks gives w the key that it would have with dots for the odd marks in its host, or at least has it shown.
// It does not count as defanged, since brackets in a sentence can look the same.
func (w *word) readOddMarks(plain string) {
	host := beforePath.FindString(plain)
	if !oddMark.MatchString(host) {
		return
	}
	path := plain[len(host):]
	if strings.Count(path, "[") != strings.Count(path, "]") {
		path = halfMarks.Replace(path)
	}
	meant := oddMark.ReplaceAllString(host, ".") + path
	key, err := indicator.InferKey(withoutPort(meant))
	if err == nil && shapeOfKey(key, meant, false) == valid {
		w.key, w.shape, w.refusal = key, unsure, nil
		if meant == halfMarks.Replace(plain) && host == strings.ToLower(host) { // and not ASP[.NET Core]
			w.shape = valid
		}
	} else if meantShape, _ := shapeOfRefused(meant); w.shape == text && (err == nil || meantShape != text) {
		w.shape = unsure
	}
}

// unescapeDots undoes the defanging of example\.com, but leaves paths and regular expressions alone.
func unescapeDots(written string) string {
	if !strings.Contains(written, `\.`) || strings.Count(written, `\`) != strings.Count(written, `\.`) {
		return written
	}
	return strings.ReplaceAll(written, `\.`, ".")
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

func shapeOfKey(key indicator.Key, plain string, defanged bool) shape {
	switch {
	case key.Type == indicator.Malware && plain[1] == 'x' && wallet.MatchString(plain) && strings.ContainsAny(plain, "abcdef"):
		return unsure // The service writes a hash as 0x and upper case.
	case key.Type == indicator.URL && mayHoldPlaceholder(plain) &&
		(placeholder.MatchString(key.Value) || template.MatchString(key.Value) || titledLink.MatchString(plain)),
		key.Type == indicator.URL && strings.Contains(plain, "./") && lostEnding.MatchString(plain):
		return unsure
	case key.Type == indicator.IP && plain == "::":
		return text
	case key.Type == indicator.URL && !strings.Contains(key.Value, "://") && !isLikelyHost(key.Value, plain, defanged):
		return fileName
	}
	return valid
}

// mayHoldPlaceholder spares most URLs the regular expressions.
func mayHoldPlaceholder(url string) bool {
	return strings.ContainsAny(url, "<[{") || strings.Contains(url, "...")
}

// isOrdinary is a quick test for the short words and numbers that most text consists of.
func isOrdinary(written string) bool {
	const shortestHash, shortestID = 16, 9
	return len(written) < shortestHash && !strings.ContainsAny(written, ".:/\\[({") && (len(written) < shortestID || !isDigits(written)) &&
		(len(written) < 4 || !strings.EqualFold(written[:3], "CVE"))
}

// isDigits is also true of no text.
func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
