// Package typed reads a value whose kind its file states, as STIX, MISP and OpenIOC do.
package typed

import (
	"errors"
	"net/netip"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
)

// Reader turns the text of one kind of field into a key, or says why it is none.
type Reader func(text string) finding.Value

// longestShown is how many characters are kept of a text that is no key, which may be a whole YARA rule.
const longestShown = 300

// Append adds what text gives to values. Blank text gives nothing.
func (read Reader) Append(values []finding.Value, text string, line int, context finding.Context) []finding.Value {
	if text = strings.TrimSpace(text); text == "" {
		return values
	}
	text = strings.ToValidUTF8(text, "\ufffd")
	value := read(strings.Clone(text)) // A part of the file's text would keep all of it in memory.
	value.Line = finding.Of(value.Key, line).Line
	value.Context |= context
	return append(values, value)
}

// Unsupported reads a field that never gives a key. The reason completes a sentence about the value.
func Unsupported(reason string) Reader { return refusing(reason, finding.Unsupported) }

// Bad reads a field that is known to be malformed.
func Bad(reason string) Reader { return refusing(reason, finding.Bad) }

func refusing(reason string, context finding.Context) Reader {
	return func(text string) finding.Value {
		return finding.Refused(&indicator.Error{Text: shorten(text), Reason: reason}, 0, context)
	}
}

// shorten cuts at a space, so that a URL's password is never parted from the @ by which it is found and masked.
func shorten(text string) string {
	if len(text) > longestShown {
		if space := strings.IndexAny(text[longestShown:], " \t\r\n"); space >= 0 {
			return text[:longestShown+space] + " ..."
		}
	}
	return text
}

// The readers of the usual fields.
var (
	// Other is for a mutex, a path, an e-mail address and the like.
	Other = Unsupported("is of a kind that the service has no key for")
	// Partial is for the operand of "contains", a regular expression or a range.
	Partial = Unsupported("is part of a pattern or range, and so names no single value")

	// Address reads an IP address, with or without a port.
	Address Reader = readAddress
	// Host reads a URL, domain or host name. Writers put bare addresses in those fields too.
	Host Reader = readHost
	// CVE reads the id of a vulnerability.
	CVE Reader = readCVE
)

// readAddress goes by shape, since address fields also hold AS numbers, which would pass for decimal addresses.
func readAddress(text string) finding.Value {
	if addr, err := netip.ParseAddr(text); err == nil && addr.Is4() {
		return finding.Of(indicator.Key{Type: indicator.IP, Value: text}, 0) // netip takes only the canonical form of IPv4.
	}
	if socket, err := netip.ParseAddrPort(strings.ReplaceAll(text, "[.]", ".")); err == nil {
		text = socket.Addr().String()
	}
	key, err := indicator.InferKey(text)
	if err == nil && key.Type != indicator.IP || err != nil && !strings.ContainsAny(text, ".:") {
		return Unsupported("is not an IP address")(text)
	}
	return result(key, err)
}

func readHost(text string) finding.Value {
	key, err := indicator.ParseKey(indicator.URL, text)
	if err != nil {
		if address := readAddress(text); address.IsKey() {
			return address
		}
	}
	value := result(key, err)
	if host := key.Host(); !host.Whole && host.IsLookupSite() {
		value.Context |= finding.Reference
	}
	return value
}

func readCVE(text string) finding.Value {
	if !strings.HasPrefix(strings.ToUpper(text), "CVE") {
		return Unsupported("is not a CVE id")(text)
	}
	return result(indicator.ParseKey(indicator.Vulnerability, text))
}

// Hash heeds the algorithm's name, if any: an import hash has the length of MD5, and SHA3-256 that of SHA-256.
func Hash(name string, ofFile bool) Reader {
	algorithm, known := indicator.HashAlgorithm(name)
	switch {
	case !ofFile:
		return Unsupported("is not the hash of a whole file")
	case name != "" && !known:
		return Unsupported("is not an MD5, SHA-1 or SHA-256 hash")
	}
	return func(text string) finding.Value {
		hash, err := indicator.ParseHashAs(algorithm, text)
		if refusal, refused := errors.AsType[*indicator.Error](err); refused {
			return finding.Refused(refusal, 0, finding.Bad)
		}
		return finding.Of(hash.Key(), 0)
	}
}

func result(key indicator.Key, err error) finding.Value {
	refusal, refused := errors.AsType[*indicator.Error](err)
	switch {
	case !refused:
		return finding.Of(key, 0)
	case isOtherKind(refusal.Text):
		return finding.Refused(refusal, 0, finding.Unsupported)
	}
	return finding.Refused(refusal, 0, finding.Bad)
}

// isOtherKind tells a block, a wildcard, a path, an e-mail address or a name with no domain from a near miss.
func isOtherKind(text string) bool {
	_, err := indicator.ParseBlock(text)
	return err == nil || strings.IndexAny(text, "*/") == 0 || strings.Contains(text, "@") && !strings.Contains(text, "/") ||
		!strings.Contains(text, ".") && !strings.HasPrefix(strings.ToUpper(text), "CVE")
}
