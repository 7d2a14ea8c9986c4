package phrase

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"terraform-provider-threatintel/internal/indicator"
)

var (
	// otherRoots are in use although the public root does not have them: reserved, internal and alternative ones.
	otherRoots = strings.Fields(`example test invalid localhost local localdomain internal intranet private corp home lan alt
		onion i2p loki bit coin bazar emc lib eth crypto geek libre null oss pirate dyn fur indy parody bbs chan gopher neo`)

	// These top-level domains end a file's name more often than a host's.
	fileEndings = strings.Fields("zip mov sh py md so")
	// These end a file's name when it is written with capitals, as in Installer.app.
	rareFileEndings = strings.Fields("app one cab pl rs run pub ps java")
	// A name that ends in one of these is a domain even if it starts like an app id, as com.account-check.top does.
	commonEndings = strings.Fields("com net org info biz xyz top site online icu club shop vip example")

	detectionName = regexp.MustCompile(`^(Trojan|Back[dD]oor|Worm|Virus|Exploit|Ransom|Adware|HEUR|Android|Linux|OSX|W32|` +
		`Win(32|64)?|MSIL)\.[A-Z]`)

	articleLink = regexp.MustCompile(`(?i)^https?://((blogs?|research|news)\.[^/]+/.|` +
		`.*/(blogs?|research|advisor(y|ies)|reports?|status)/.|[^?]*/((\w+-){4,}|20\d\d/\d\d/(\d\d/)?(\w+-){2,})\w+(/|\.html)?$)`)
)

// isLikelyHost tells a name with no scheme and no given type from the other things that are written with dots.
func isLikelyHost(key, written string, defanged bool) bool {
	host := key
	if end := strings.IndexAny(key, ":/?#"); end >= 0 {
		host = key[:end]
	}
	rest, ending := cutLastLabel(host)
	switch {
	case ending == "" || ending[0] <= '9' || host[0] == '[': // an address with a path
		return true
	case !isUnderKnownRoot(host, ending):
		return false
	case defanged || host != key || strings.HasPrefix(host, "www."):
		return true
	}
	_, registered := cutLastLabel(rest)
	first, _, _ := strings.Cut(host, ".")
	hasCapitals := written != strings.ToLower(written)
	isAppID := slices.Contains([]string{"com", "org", "net", "io"}, first) && first != rest && len(ending) > 2 &&
		!slices.Contains(commonEndings, ending)
	return !isAppID && !strings.Contains(registered, "_") && !endsLikeFile(host) &&
		(!hasCapitals || !slices.Contains(rareFileEndings, ending) && !detectionName.MatchString(written))
}

func cutLastLabel(host string) (rest, last string) {
	dot := strings.LastIndexByte(host, '.')
	return host[:max(dot, 0)], host[dot+1:]
}

func isUnderKnownRoot(host, ending string) bool {
	suffix, icann := publicsuffix.PublicSuffix(host)
	return icann || suffix != ending || slices.Contains(otherRoots, ending)
}

// endsLikeFile is true of setup.py, but not of shop.com.py.
func endsLikeFile(host string) bool {
	if _, ending := cutLastLabel(host); !slices.Contains(fileEndings, ending) {
		return false
	}
	suffix, _ := publicsuffix.PublicSuffix(host)
	return !strings.Contains(suffix, ".")
}

// MayBeDomain reports whether a key that was doubted as a file name could as well be a domain, as update.zip could.
func MayBeDomain(key indicator.Key) bool {
	return key.Type == indicator.URL && !strings.ContainsAny(key.Value, "/_") && endsLikeFile(key.Value)
}

// IsArticle reports whether key is a link that reads like that of a blog post or a report.
func IsArticle(key indicator.Key) bool {
	return key.Type == indicator.URL && articleLink.MatchString(key.Value)
}

func (w word) isLookup() bool {
	return w.key.Type == indicator.URL && !w.defanged && !w.isBareName() && w.key.Host().IsLookupSite()
}

// looksLikeHost reports whether a doubted name is worth showing even from inside a sentence, where file names abound.
func (w word) looksLikeHost() bool {
	host, _, _ := strings.Cut(w.key.Value, "/")
	_, ending := cutLastLabel(host)
	return w.key.Type != "" && (w.defanged || isUnderKnownRoot(host, ending))
}
