package phrase

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

// A shapeRule has an example of what its pattern matches. With no reason of its own it keeps that of the key's parser.
type shapeRule struct {
	example, pattern string
	shape            shape
	reason           string
}

const (
	isPattern     = "is a pattern, not a single value"
	isFingerprint = "is a kind of fingerprint for which the service has no key"
	isRange       = "is a range, not a single address"
	isPath        = "is a path, for which the service has no key"
)

// shapeRules tell what a word that is no key was meant to be. The first match counts.
var shapeRules = []shapeRule{
	{"1.23E+31", `(?i)^\d([.,]\d+)?E\+\d+$`, nearMiss, "was rounded by a spreadsheet; format the column as text and enter it again"},
	{"10:30:00", `^\d+(:\d\d){1,2}([.,]\d+)?Z?$|^\d{4}-\d\d-\d\dT`, text, ""},
	{"https://", `^\w+://$`, text, ""},
	{"15.11.2018", `^\d+\.\d+\.(\d{4,}|[3-9]\d\d)$`, text, ""},

	{"0123456789abcdef01...", `^(\w{16,}|.*\w/.*)(\.\.\.|…)\w*$`, noKey, "is cut short"},
	{"a@example.com", `^[^/\s]*[^/\s@]@[^/\s]+\.\w+$`, noKey, "is an e-mail address, for which the service has no key"},
	{"192.0.2.1-9", `^(\d+\.){3}\d+-[\d.]+$`, noKey, isRange},
	{"00:11:22:33:44:55", `^[\da-fA-F]{2}(:[\da-fA-F]{2}){5,}$`, noKey, isFingerprint},
	{"96:abcdefgh:abcd", `^\d+:[\w+/]{8,}:[\w+/]+$`, noKey, isFingerprint},
	{"*.example.com", `^([\w+]+://)?[^/]*[*{<$%\[].*\.|^\^|^\.\w[\w.-]+$|\.\*$`, noKey, isPattern},
	{"http://<host>/a", `(?i)://[{<$%\[]\w+[^\w:]|^[a-z]+://[\w.-]+:\W?port\b`, noKey, isPattern},
	{"/gate.php", `(?i)^(file|data|about|chrome[\w-]*):|^[~.]*/[^/\s]|\\[\w{]`, noKey, isPath},

	{"CVE-2021-1", `(?i)^CVE[\p{Pd}_]?\d[\p{Pd}\dx_]*$`, nearMiss, ""},
	{"192.0.2.300", `^\d{1,3}(\.(\d{1,4}|[xX]{1,3})){2,4}[a-zA-Z]?(:\d+)?(/\d*)?$|^(\d{1,3}\.){3}\w{1,3}$`, nearMiss, ""},
	{"2001:db8::g", `^[\da-fA-F]{1,4}:[\w:]*:[\w:%]*$`, nearMiss, ""},
	{"htps://example.com", `(?i)^[hf][a-z]{1,5}(://|:/\w|//\w)`, nearMiss, "is not a valid URL"},
	{"a..example.com", `^[\w-]+(\.[\w-]+)*\.\.[a-z\d-]+(\.[\w-]+)*$`, nearMiss, ""},

	{"loader.exe", `^[^/]*[\pL\d)_]\.[a-zA-Z][a-zA-Z\d]{1,7}$|^[^/]*\pL.*\.7z$`, fileName, ""},
	{"example.com:http", `^[\w-]+(\.[\w-]+)*\.([a-zA-Z]{2,}|\d+[a-zA-Z]+)\W.|://`, unsure, ""},
	{"3221225985", `^\d{9,12}$`, unsure, ""},
	{"bc1qqqqqqqqqqqqqqqqqqqqqqqqqq", `^(bc1|[13])[a-zA-Z\d]{25,60}$`, unsure, ""},
}

var (
	shapePatterns = compile(shapeRules)
	hexWord       = regexp.MustCompile(`^(?i:(?:md5|sha-?\d+):)?(?:0[xX])?([\da-fA-F]{16,})$`)
)

func compile(rules []shapeRule) []*regexp.Regexp {
	patterns := make([]*regexp.Regexp, len(rules))
	for i, rule := range rules {
		patterns[i] = regexp.MustCompile(rule.pattern)
	}
	return patterns
}

// shapeOfRefused tells the shape of a word that is no key, and perhaps a better reason than the parser's.
func shapeOfRefused(plain string) (shape, string) {
	if len(plain) > indicator.MaxURLLength {
		if strings.Contains(plain[:16], "://") {
			return nearMiss, ""
		}
		return text, ""
	}
	if block, err := indicator.ParseBlock(plain); err == nil && !block.IsSingleIP() {
		return noKey, ""
	}
	if match := hexWord.FindStringSubmatch(plain); match != nil {
		const shortest, sha224, longest = 24, 56, 68
		if digits := len(match[1]); digits < shortest || digits == sha224 || digits > longest {
			return noKey, "is not an MD5, SHA-1 or SHA-256 hash, the only kinds that the service takes"
		}
		return nearMiss, ""
	}
	if isSpoiltHash(plain) {
		return nearMiss, "is not a hexadecimal MD5, SHA-1 or SHA-256 hash"
	}
	for i, rule := range shapeRules {
		if shapePatterns[i].MatchString(plain) {
			return rule.shape, rule.reason
		}
	}
	return text, ""
}

// isSpoiltHash reports whether plain would be a hash but for a character or two, such as O for 0.
func isSpoiltHash(plain string) bool {
	others := 0
	for _, r := range plain {
		if !strings.ContainsRune("0123456789abcdefABCDEF", r) {
			others++
		}
	}
	return (len(plain) == 32 || len(plain) == 40 || len(plain) == 64) && others <= 2 && !strings.ContainsAny(plain, "./")
}
