package phrase

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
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
func Cell(found []Value, cell string, kind Label) []Value {
	if IsEmpty(cell) {
		return found
	}
	if kind.Has(Hash) && kind.Has(LocalName) { // as in the type filename|sha256
		cell = cell[strings.LastIndexByte(cell, '|')+1:]
	}
	if kind.Algorithm == "SHA256" && strings.ContainsAny(cell, " \n") {
		cell = wrappedHash.ReplaceAllString(cell, "$1$2")
	}
	setting, count := Setting{typed: kind.Has(Host)}, len(found)
	if key, ok := typedKey(cell, kind); ok {
		if key.Type == indicator.URL && mayHoldPlaceholder(key.Value) && template.MatchString(key.Value) {
			return append(found, Refuse(cell, isPattern, finding.Unsupported))
		}
		_, defanged := indicator.Refang(cell)
		return setting.appendValue(found, word{text: cell, shape: valid, key: key, defanged: defanged}, Label{}, true)
	}
	for line := range strings.SplitSeq(cell, "\n") {
		found = setting.Read(found, strings.TrimSpace(line))
	}
	if len(found) == count && (kind.Has(Types) || strings.ContainsFunc(cell, unicode.IsLetter)) {
		found = append(found, Value{Value: finding.Refused(unsupported(cell), 0, finding.Unsupported)})
	}
	return found
}

// typedKey reads a cell as the one value of the given type, which allows more spellings than its shape alone would.
func typedKey(cell string, kind Label) (indicator.Key, bool) {
	key, err := parseAs(cell, kind)
	isSeveral := key.Type == indicator.URL && strings.ContainsAny(cell, ",;|") && pieceEnd(cell, false) < len(cell)
	return key, err == nil && !isSeveral
}

func parseAs(cell string, kind Label) (indicator.Key, error) {
	switch kind.Topics & Types {
	case Address:
		// A spreadsheet that takes dots for thousands separators saves 1.100.100.100 as 1100100100.
		if !strings.Contains(cell, ".") && thousands.MatchString(cell) {
			if dotted, err := netip.ParseAddr(thousands.ReplaceAllString(cell, "$1.$2.$3.$4")); err == nil {
				return indicator.Key{}, &indicator.Error{
					Text: cell, Reason: "may have lost its dots in a spreadsheet", Detail: fmt.Sprintf("write %s if that is meant", dotted),
				}
			}
		}
		return indicator.ParseKey(indicator.IP, cell)
	case Host:
		return indicator.ParseKey(indicator.URL, cell)
	case Hash:
		hash, err := indicator.ParseHashAs(kind.Algorithm, cell)
		return hash.Key(), err
	case CVE:
		return indicator.ParseKey(indicator.Vulnerability, cell)
	default:
		return indicator.Key{}, errors.ErrUnsupported
	}
}

// TypedCell is Cell for a row that gives a type, which may be any text. amongTypes says that most other rows give a real type,
// so that an unknown one is likely of a kind with no key, and not the name of a threat.
func TypedCell(found []Value, cell, typeName string, kind Label, amongTypes bool) []Value {
	isOther := kind.Has(OtherHash) || kind.NotFile ||
		kind.Has(LocalName|OtherKind) && !kind.Has(Types|Threat|File) && !isPageOfAccount(cell, typeName)
	if isOther && !IsEmpty(cell) {
		return append(found, Refuse(cell, "has a type for which the service has no key", finding.Unsupported))
	}
	count := len(found)
	found = Cell(found, cell, kind)
	if len(found) == count+1 && kind.IsType() && !kind.Has(Threat|LocalName|OtherKind) {
		found[count] = checkType(found[count], cell, typeName, kind)
	}
	for i := count; i < len(found); i++ {
		value := &found[i]
		isPlainURL := value.Key.Type == indicator.URL && !value.Firm
		switch {
		case kind.Has(Reference|Note) && isPlainURL && !kind.Has(Threat):
			value.Context = finding.Reference
		case kind.Has(Note) && !value.IsKey() && len(found) == count+1:
			return found[:count] // a remark in the place of a value
		case kind.Has(Host) && value.Context == finding.Bad && !strings.ContainsAny(value.Key.Value, ".:"):
			value.Context = finding.Unsupported // a name with no domain, even if it is all hexadecimal
		case kind.Harmless:
			value.Context |= finding.Benign
		case kind.Has(Bystander|Note) && !kind.Has(Threat), kind.Has(File|LocalName|OtherKind) && !kind.Has(Types) && isPlainURL &&
			!strings.Contains(value.Key.Value, "://"):
			value.Context = finding.Doubtful
		case value.Firm && !strings.HasSuffix(strings.ToLower(typeName), "hash"): // The type is that of the file or the threat.
		case amongTypes && kind.Topics == 0 && value.Context&finding.Unsupported == 0:
			value.Context = finding.Doubtful
		}
	}
	return found
}

// isPageOfAccount reports whether a row gives an account, as on social media, by its defanged URL.
func isPageOfAccount(cell, typeName string) bool {
	if !strings.HasSuffix(Simplify(typeName), "account") {
		return false
	}
	w := classify(strings.Trim(cell, "`"))
	return w.isFirm() && strings.Contains(w.key.Value, "://")
}

// ParseType reads a row's type. Only there does "DNS" mean a domain, and not a name server or a lookup.
func ParseType(name string) Label {
	if strings.EqualFold(name, "dns") {
		name = "domain"
	}
	return ParseLabel(name)
}

// CutComment removes a trailing comment. A # that is joined to a URL, after a slash or a question mark, is its fragment.
func CutComment(text string) string {
	if !strings.Contains(text, "#") {
		return text
	}
	inURL, afterSpace := false, false
	for i, r := range text {
		isNumber := afterSpace && i+1 < len(text) && unicode.IsDigit(rune(text[i+1])) && i < 20 && !strings.Contains(text[:i], ".")
		if r == '#' && (afterSpace || !inURL) && !isNumber { // as in "Sample #2: ..."
			return strings.TrimSpace(text[:i])
		}
		inURL = inURL || r == '/' || r == '?'
		afterSpace = unicode.IsSpace(r)
	}
	return text
}

// checkType turns the one value of a row into a near miss if it contradicts the row's type: one of the two is a mistake.
func checkType(value Value, cell, typeName string, kind Label) Value {
	_, err := parseAs(cell, kind)
	refusal, refused := errors.AsType[*indicator.Error](err)
	if !refused || !contradicts(value, cell, kind) {
		return value
	}
	if refusal.Detail == "" {
		refusal.Detail = "the type column says " + indicator.Quote(typeName)
	}
	return Value{Value: finding.Refused(refusal, 0, finding.Bad), Stands: true}
}

func contradicts(value Value, cell string, kind Label) bool {
	switch value.Key.Type {
	case indicator.IP: // Publishers list an address as a host, or with its port as a URL.
		return !kind.Has(Address | Host)
	case indicator.URL:
		return !kind.Has(Host) && (!kind.Has(Address) || !strings.Contains(value.Key.Value, "/"))
	case indicator.Malware:
		return !kind.Has(Hash) || kind.Algorithm != "" && !strings.HasPrefix(value.Key.Value, kind.Algorithm+":")
	case indicator.Vulnerability:
		return !kind.Has(CVE)
	}
	isOtherKind := value.Stands && value.Context&finding.Doubtful == 0
	return !isOtherKind && !strings.Contains(cell, " ") && (kind.Has(Address) || kind.Algorithm != "")
}
