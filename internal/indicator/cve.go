package indicator

import (
	"regexp"
	"strings"
)

// Word processors turn hyphens into other dashes, hence \p{Pd}.
var cveID = regexp.MustCompile(`(?i)^CVE\p{Pd}(\d{4})\p{Pd}(\d{4,19})$`)

func parseCVEKey(text string) (Key, error) {
	match := cveID.FindStringSubmatch(Trim(text))
	if match == nil {
		return Key{}, refuse(text, "is not a CVE id, which has the form CVE-YYYY-NNNN")
	}
	return Key{Type: Vulnerability, Value: "CVE-" + match[1] + "-" + match[2]}, nil
}

func looksLikeCVE(value string) bool {
	_, found := cutPrefixFold(value, "CVE")
	return found && !strings.Contains(value, ".")
}
