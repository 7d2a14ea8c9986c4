package knowngood

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"terraform-provider-threatintel/internal/indicator"
)

// The built-in list holds only what turns up in reports by accident and is never the threat itself.
// Private and documentation addresses are not on it, since people file those on purpose.
var (
	// Sinkholed and parked names resolve to these, so reports list them as the names' addresses.
	localAddresses = indicator.MustParseBlocks("127.0.0.0/8", "::1/128", "0.0.0.0/32", "::/128")

	// Malware asks these for names like any other program. Blocking one takes DNS from everyone who uses it.
	publicResolvers = indicator.MustParseBlocks(
		"8.8.8.8/32", "8.8.4.4/32", "2001:4860:4860::8888/128", "2001:4860:4860::8844/128", // Google
		"1.1.1.1/32", "1.0.0.1/32", "2606:4700:4700::1111/128", "2606:4700:4700::1001/128", // Cloudflare
		"9.9.9.9/32", "149.112.112.112/32", "2620:fe::fe/128", "2620:fe::9/128", // Quad9
		"208.67.222.222/32", "208.67.220.220/32", "2620:119:35::35/128", "2620:119:53::53/128", // OpenDNS
	)
	resolverNames = []string{"dns.google", "one.one.one.one", "cloudflare-dns.com", "dns.quad9.net"}

	// A failed download has these hashes, and so has every empty file on every machine.
	emptyFile = []string{
		"MD5:d41d8cd98f00b204e9800998ecf8427e",
		"SHA1:da39a3ee5e6b4b0d3255bfef95601890afd80709",
		"SHA256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
	}

	// Malware tests its connection against these, and phishing imitates them. They also host what their users upload,
	// so a subdomain or a path can be a real threat: only the bare name and www. are covered.
	biggestSites = strings.Fields(`
		google.com youtube.com gmail.com googleapis.com gstatic.com
		microsoft.com windows.com windowsupdate.com office.com office365.com microsoftonline.com live.com outlook.com bing.com azure.com
		apple.com icloud.com amazon.com amazonaws.com cloudflare.com akamai.com
		facebook.com instagram.com whatsapp.com twitter.com x.com linkedin.com tiktok.com reddit.com telegram.org t.me discord.com
		github.com gitlab.com dropbox.com adobe.com zoom.us paypal.com ebay.com netflix.com
		wikipedia.org mozilla.org yahoo.com baidu.com qq.com yandex.ru`)
)

// The names of the groups, for messages.
const (
	localGroup     = "loopback and unspecified addresses"
	resolverGroup  = "public resolvers"
	emptyFileGroup = "hashes of the empty file"
	suffixGroup    = "public suffixes"
	siteGroup      = "the biggest sites"
)

var (
	localSet, resolverSet = setOf(localAddresses), setOf(publicResolvers)
	groupOfName           = groupsByName()
)

// builtInGroup names the group that covers a key, or is empty.
func builtInGroup(key indicator.Key, host indicator.Host) string {
	switch {
	case key.Type == indicator.Malware && slices.Contains(emptyFile, key.Value):
		return emptyFileGroup
	case localSet.contains(host.Addr):
		return localGroup
	case resolverSet.contains(host.Addr):
		return resolverGroup
	case host.Name == "" || !host.Whole:
		return ""
	case isPublicSuffix(host.Name):
		return suffixGroup
	}
	return groupOfName[host.Name]
}

// isPublicSuffix holds for a name such as co.uk or github.io. Blocking one blocks all the unrelated sites under it.
func isPublicSuffix(name string) bool {
	suffix, byRegistry := publicsuffix.PublicSuffix(name)
	if suffix != name || byRegistry {
		return suffix == name
	}
	// A hosting company's wildcard rule makes each customer's machine a suffix, though no unrelated sites share it.
	// Such a rule shows in that a made-up sibling of the name is a suffix too.
	_, parent, hasParent := strings.Cut(name, ".")
	sibling := "any-other-label." + parent
	suffix, _ = publicsuffix.PublicSuffix(sibling)
	return hasParent && suffix != sibling
}

func groupsByName() map[string]string {
	groups := map[string]string{}
	for _, name := range resolverNames {
		groups[name] = resolverGroup
	}
	for _, name := range biggestSites {
		groups[name], groups["www."+name] = siteGroup, siteGroup
	}
	return groups
}
