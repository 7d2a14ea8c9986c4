package vocabulary

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

var (
	articleLink = regexp.MustCompile(`(?i)^https?://((blogs?|research|news)\.[^/]+/.|` +
		`.*/(blogs?|research|advisor(y|ies)|reports?|status)/.|[^?]*/((\w+-){4,}|20\d\d/\d\d/(\d\d/)?(\w+-){2,})\w+(/|\.html)?$)`)

	credits    = regexp.MustCompile(`(?i)^\W*(thanks|credits?|references?|see|read|based on|reported by|for more)\b.*:$`)
	unfinished = regexp.MustCompile(` (at|on|in|see|see the|here:?)$`)

	// linkWrappers are the mail gateways that rewrite every link, with the recipient's own token in the new one.
	linkWrappers = strings.Fields(`safelinks.protection.outlook.com safelinks.protection.office365.us urldefense.com urldefense.us
		urldefense.proofpoint.com mimecast.com mimecastprotect.com linkprotect.cudasvc.com secure-web.cisco.com clicktime.symantec.com
		protection.sophos.com protect.checkpoint.com protect2.fireeye.com url.avanan.click shared.outlook.inky.com`)
)

// IsArticle reports whether key is a link that reads like that of a blog post or a report.
func IsArticle(key indicator.Key) bool {
	return key.Type == indicator.URL && articleLink.MatchString(key.Value)
}

// IsWrappedLink reports whether key is a link that a mail gateway has put around another.
func IsWrappedLink(key indicator.Key) bool {
	host := key.Host()
	for domain := range host.Domains {
		if !host.Whole && slices.Contains(linkWrappers, domain) {
			return true
		}
	}
	return false
}

// LeadsToLink reports whether text is a sentence that a link on the next line ends, as "The paper is at" and "Thanks to Acme:" are.
func LeadsToLink(text string, meaning Meaning) bool {
	isLong := meaning.Words > MaxHeadingWords
	return !meaning.Has(Types|Threat) && (credits.MatchString(text) || isLong && meaning.Has(Reference) && strings.HasSuffix(text, ":")) ||
		meaning.Words > 2 && !meaning.Has(Host) && (isLong || !meaning.Has(Threat)) && unfinished.MatchString(text)
}
