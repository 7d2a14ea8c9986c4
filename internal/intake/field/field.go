// Package field reads a value whose kind its file states, as STIX, MISP and OpenIOC do.
package field

import (
	"errors"
	"net/netip"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
)

// Reader turns the text of one kind of field into a key, or says why it is none.
type Reader func(text string) record.Value

// longestShown is how many characters are kept of a text that is no key, which may be a whole YARA rule.
const longestShown = 300

// Read returns what a field's text gives. Blank text gives nothing.
func (read Reader) Read(text string) (value record.Value, ok bool) {
	if text = strings.TrimSpace(text); text == "" {
		return value, false
	}
	// A part of the file's text would keep all of it in memory.
	return read(strings.Clone(strings.ToValidUTF8(text, "\ufffd"))).With(record.InTable), true
}

// Refusing reads a field that never gives a key. The reason completes a sentence about the value.
func Refusing(reason string, facts record.Facts) Reader {
	return func(text string) record.Value { return record.Refused(shorten(text), reason, facts) }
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
	Other = Refusing("is of a kind that the service has no key for", record.OtherKind)
	// Partial is for the operand of "contains", a regular expression or a range.
	Partial = Refusing("is part of a pattern or range, and so names no single value", record.OtherKind)

	// Address reads an IP address, with or without a port.
	Address Reader = readAddress
	// Host reads a URL, domain or host name. Writers put bare addresses in those fields too.
	Host Reader = readHost
	// CVE reads the id of a vulnerability.
	CVE Reader = readCVE
)

// readAddress goes by shape, since address fields also hold AS numbers, which would pass for decimal addresses.
func readAddress(text string) record.Value {
	if indicator.IsCanonicalIPv4(text) {
		return record.Value{Key: indicator.Key{Type: indicator.IP, Value: text}}
	}
	if socket, err := netip.ParseAddrPort(strings.ReplaceAll(text, "[.]", ".")); err == nil {
		text = socket.Addr().String()
	}
	key, err := indicator.InferKey(text)
	if err == nil && key.Type != indicator.IP || err != nil && !strings.ContainsAny(text, ".:") {
		return record.Refused(shorten(text), "is not an IP address", record.OtherKind)
	}
	return result(key, err)
}

func readHost(text string) record.Value {
	key, err := indicator.ParseKey(indicator.URL, text)
	if err != nil {
		if address := readAddress(text); address.IsKey() {
			return address
		}
	}
	return result(key, err)
}

func readCVE(text string) record.Value {
	if !strings.HasPrefix(strings.ToUpper(text), "CVE") {
		return record.Refused(shorten(text), "is not a CVE id", record.OtherKind)
	}
	return result(indicator.ParseKey(indicator.Vulnerability, text))
}

// Hash heeds the algorithm's name, if any: an import hash has the length of MD5, and SHA3-256 that of SHA-256.
func Hash(name string, ofFile bool) Reader {
	algorithm, known := indicator.HashAlgorithm(name)
	switch {
	case !ofFile:
		return Refusing("is not the hash of a whole file", record.OtherKind)
	case name != "" && !known:
		return Refusing("is not an MD5, SHA-1 or SHA-256 hash", record.OtherKind)
	}
	return func(text string) record.Value {
		hash, err := indicator.ParseHashAs(algorithm, text)
		if refusal, refused := errors.AsType[*indicator.Error](err); refused {
			return record.Value{Key: indicator.Key{Value: text}, Facts: record.NearMiss, Refusal: refusal}
		}
		return record.Value{Key: hash.Key()}
	}
}

// result tells a near miss from a block, a wildcard, a path, an e-mail address or a name with no domain.
func result(key indicator.Key, err error) record.Value {
	refusal, refused := errors.AsType[*indicator.Error](err)
	if !refused {
		return record.Value{Key: key}
	}
	text, facts := refusal.Text, record.NearMiss
	if _, err := indicator.ParseBlock(text); err == nil {
		facts = record.Block
	} else if strings.IndexAny(text, "*/") == 0 || strings.Contains(text, "@") && !strings.Contains(text, "/") ||
		!strings.Contains(text, ".") && !strings.HasPrefix(strings.ToUpper(text), "CVE") {
		facts = record.OtherKind
	}
	return record.Value{Key: indicator.Key{Value: text}, Facts: facts, Refusal: refusal}
}
