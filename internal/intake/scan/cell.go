package scan

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/intake/vocabulary"
)

var (
	placeholders = []string{"", "-", "--", "—", "?", "n/a", "#n/a", "na", "none", "null", "nil", "unknown", "tbd"}
	// wrappedHash matches a SHA-256 hash that a narrow column has cut in half.
	wrappedHash = regexp.MustCompile(`^([\da-fA-F]{32})\s+([\da-fA-F]{32})$`)
	thousands   = regexp.MustCompile(`^(\d{1,3})(\d{3})(\d{3})(\d{3})$`)
)

// IsEmpty reports whether a trimmed cell holds nothing, or a stand-in for nothing such as N/A.
func IsEmpty(cell string) bool {
	return len(cell) < 8 && slices.Contains(placeholders, strings.ToLower(cell))
}

// Cell appends the values in a trimmed cell, which may be of the types that its column's name or its row's type gives.
// A cell with other text in it is itself a value, of a kind that has no key.
func Cell(found []Candidate, cell string, kind vocabulary.Meaning) []Candidate {
	if IsEmpty(cell) {
		return found
	}
	if kind.Has(vocabulary.Hash) && kind.Has(vocabulary.LocalName) { // as in the type filename|sha256
		cell = cell[strings.LastIndexByte(cell, '|')+1:]
	}
	if kind.Algorithm == "SHA256" && strings.ContainsAny(cell, " \n") {
		cell = wrappedHash.ReplaceAllString(cell, "$1$2")
	}
	// A given type allows more spellings than a value's shape alone would.
	if key, err := parseAs(cell, kind); err == nil && (key.Type != indicator.URL || !hasNeighbours(cell)) {
		_, defanged := indicator.Refang(cell)
		isTemplate := mayHoldPlaceholder(key.Value) && template.MatchString(key.Value)
		return append(found, Candidate{Value: record.Value{Key: key, Facts: record.Defanged.If(defanged) | record.Odd.If(isTemplate)}})
	}
	count := len(found)
	for line := range strings.SplitSeq(cell, "\n") {
		found = Line(found, strings.TrimSpace(line), false)
	}
	for i := count; i < len(found) && kind.Has(vocabulary.Host); i++ {
		if each := &found[i]; each.IsKey() && !each.Facts.Has(record.InSentence) {
			each.Facts &^= record.FileLike
		} else if each.Facts.Has(record.NearMiss) && !strings.ContainsAny(each.Key.Value, ".:") {
			each.Facts ^= record.NearMiss | record.OtherKind // a name with no domain, even if it is all hexadecimal
		}
	}
	if len(found) == count && (kind.Has(vocabulary.Types) || strings.ContainsFunc(cell, unicode.IsLetter)) {
		found = append(found, Candidate{Value: record.Refused(cell, "is of a kind that the service has no key for", record.OtherKind)})
	}
	return found
}

func parseAs(cell string, kind vocabulary.Meaning) (indicator.Key, error) {
	switch kind.Topics & vocabulary.Types {
	case vocabulary.Address:
		// A spreadsheet that takes dots for thousands separators saves 1.100.100.100 as 1100100100.
		if !strings.Contains(cell, ".") && thousands.MatchString(cell) {
			if dotted, err := netip.ParseAddr(thousands.ReplaceAllString(cell, "$1.$2.$3.$4")); err == nil {
				return indicator.Key{}, &indicator.Error{
					Text: cell, Reason: "may have lost its dots in a spreadsheet", Detail: fmt.Sprintf("write %s if that is meant", dotted),
				}
			}
		}
		return indicator.ParseKey(indicator.IP, cell)
	case vocabulary.Host:
		return indicator.ParseKey(indicator.URL, cell)
	case vocabulary.Hash:
		hash, err := indicator.ParseHashAs(kind.Algorithm, cell)
		return hash.Key(), err
	case vocabulary.CVE:
		return indicator.ParseKey(indicator.Vulnerability, cell)
	default:
		return indicator.Key{}, errors.ErrUnsupported
	}
}

// CheckType turns the one value of a cell into a near miss if it contradicts its row's type: one of the two is a mistake.
func CheckType(value record.Value, cell, typeName string, kind vocabulary.Meaning) record.Value {
	var fits bool
	switch value.Key.Type {
	case indicator.IP: // Publishers list an address as a host, or with its port as a URL.
		fits = kind.Has(vocabulary.Address | vocabulary.Host)
	case indicator.URL:
		fits = kind.Has(vocabulary.Host) || kind.Has(vocabulary.Address) && strings.Contains(value.Key.Value, "/")
	case indicator.Malware:
		fits = kind.Has(vocabulary.Hash) && (kind.Algorithm == "" || strings.HasPrefix(value.Key.Value, kind.Algorithm+":"))
	case indicator.Vulnerability:
		fits = kind.Has(vocabulary.CVE)
	default: // Text of no known shape is a near miss only where the type leaves no doubt.
		isOtherKind := value.Facts.Has(record.OtherKind|record.Block|record.NearMiss) && classify(cell).isValue()
		fits = isOtherKind || strings.Contains(cell, " ") || !kind.Has(vocabulary.Address) && kind.Algorithm == ""
	}
	if fits {
		return value
	}
	_, err := parseAs(cell, kind)
	refusal, refused := errors.AsType[*indicator.Error](err)
	if !refused {
		return value
	}
	if refusal.Detail == "" {
		refusal.Detail = "the type column says " + indicator.Quote(typeName)
	}
	return record.Value{Key: indicator.Key{Value: cell}, Facts: record.NearMiss, Refusal: refusal}
}

// CutComment parts text from its trailing comment. A # that is joined to a URL, after a slash or a question mark, is its fragment.
func CutComment(text string) (before, comment string) {
	inURL, afterSpace := false, false
	for i, r := range text[:strings.LastIndexByte(text, '#')+1] {
		isNumber := afterSpace && i+1 < len(text) && unicode.IsDigit(rune(text[i+1])) && i < 20 && !strings.Contains(text[:i], ".")
		if r == '#' && (afterSpace || !inURL) && !isNumber { // as in "Sample #2: ..."
			return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+1:])
		}
		inURL, afterSpace = inURL || r == '/' || r == '?', unicode.IsSpace(r)
	}
	return text, ""
}
