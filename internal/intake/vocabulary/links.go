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
		protection.sophos.com protect.checkpoint.com protect2.fireeye.com url.avanan.click shared.outlook.inky.com
		mimecast-offshore.com l.facebook.com`)

	// fromCode matches a piece of a script before the query, where no exploit has put it on purpose, or the next argument of a call.
	// It also matches the URLs of which programs are full, and which are no place on the web.
	fromCode = regexp.MustCompile(`^[^?]*([\\"'’”|]|&&|\$[({]|\$env:|%([G-Z][A-Z]|[A-F][G-Z])[A-Z]{2,}%)|['’],['’]|` +
		`^(content|android-app|intent)://|^http://(www\.w3\.org|schemas\.(microsoft\.com|\w+\.org))/`)
	codeSigns = strings.Fields(`\ " ' ’ ” | && $ % t:// app:// w3.org schemas.`)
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
	// These two are known by their paths.
	return strings.Contains(key.Value, "/wis/clicktime/") ||
		strings.HasPrefix(host.Name, "www.google.") && strings.Contains(key.Value, "/url?")
}

// IsFromCode reports whether a URL has a piece of a script in it, or is one that programs use inside themselves.
func IsFromCode(key indicator.Key) bool {
	return ContainsAny(key.Value, codeSigns) && fromCode.MatchString(key.Value)
}

// LeadsToLink reports whether text is a sentence that a link on the next line ends, as "The paper is at" and "Thanks to Acme:" are.
func LeadsToLink(text string, meaning Meaning) bool {
	isLong := !meaning.IsShort()
	return !meaning.Has(Types|Threat) && (credits.MatchString(text) || isLong && meaning.Has(Reference) && strings.HasSuffix(text, ":")) ||
		meaning.Words > 2 && !meaning.Has(Host) && (isLong || !meaning.Has(Threat)) && unfinished.MatchString(text)
}
