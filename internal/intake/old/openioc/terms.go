package openioc

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/intake/typed"
)

// These match search terms in lower case, such as "portitem/remoteip". The list of terms is open, and each product adds its own,
// so they go by the term's last part and by what it belongs to.
var (
	hashTerm   = regexp.MustCompile(`(md5|sha1|sha256)(?:sum|hash)?$`)
	partOfFile = regexp.MustCompile(`peinfo|certificate|signature|stream|resource|mem(md5|sha)|header`)

	// ownHost is what describes the examined machine, not the attacker's.
	ownHost     = regexp.MustCompile(`^(systeminfoitem|arpentryitem|eventlogitem|useritem)/|local|gateway`)
	addressTerm = regexp.MustCompile(`(^|/)((remote|dest|destination|dst|src|source|receivedfrom)_?)?ip(v[46])?(addr(ess)?)?$|` +
		`^routeentryitem/destination$`)
	hostTerm = regexp.MustCompile(`(^|/)(dns|domain|domainname|fqdn|host|hostname|recordname|ur[il]|(source|request|formaction)url)$`)

	// detailTerm is a size, a time, a count or a flag, which is no indicator by itself.
	detailTerm = regexp.MustCompile(`(size|inbytes|port|pid|time|timestamp|created|modified|accessed|changed|exists|verified)$|/numberof`)
)

// readerOfTerm returns nil for a term whose content is a mere detail.
func readerOfTerm(term string) typed.Reader {
	switch hash := hashTerm.FindStringSubmatch(term); {
	case hash != nil:
		return typed.Hash(hash[1], !partOfFile.MatchString(term))
	case strings.HasSuffix(term, "cve"):
		return typed.CVE
	case detailTerm.MatchString(term):
		return nil
	case ownHost.MatchString(term):
		return typed.Other
	case addressTerm.MatchString(term):
		return typed.Address
	case hostTerm.MatchString(term):
		return typed.Host
	}
	return typed.Other
}
