package openioc

import (
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/intake/field"
)

// These match search terms in lower case, such as "portitem/remoteip". The list of terms is open, and each product adds its own,
// so they go by the term's last part and by what it belongs to.
var (
	hashTerm   = regexp.MustCompile(`(md5|sha1|sha256)(?:sum|hash)?$`)
	partOfFile = regexp.MustCompile(`peinfo|certificate|signature|stream|resource|mem(md5|sha)|header`)

	// ownHost is what describes the examined machine, not the attacker's.
	ownHost     = regexp.MustCompile(`^(systeminfoitem|arpentryitem|eventlogitem|useritem)/|local|gateway`)
	addressTerm = regexp.MustCompile(`(^|/)((remote|dest|destination|dst|src|source|receivedfrom)_?)?ip(v[46])?(addr(ess)?)?$`)
	hostTerm    = regexp.MustCompile(`(^|/)(dns|domain|domainname|fqdn|host|hostname|recordname|ur[il]|(source|request|formaction)url)$|` +
		`^routeentryitem/destination$`)

	// fileTerm describes a file, on disk or as a service, a driver or a task runs it, and portTerm a connection.
	fileTerm = regexp.MustCompile(`^(file|driver|service|task|module|imageload)|/(path|name)$`)
	portTerm = regexp.MustCompile(`(port|protocol|recordtype)$`)

	// detailTerm is a size, a time, a count or a flag, which is no indicator by itself.
	detailTerm = regexp.MustCompile(`(size|inbytes|port|pid|time|timestamp|created|modified|accessed|changed|exists|verified)$|/numberof`)
)

// readerOfTerm returns no reader for a term whose content is a mere detail.
func readerOfTerm(term string) (field.Reader, field.Subjects) {
	subject := field.AboutOther
	if portTerm.MatchString(term) {
		subject = field.AboutPort
	} else if fileTerm.MatchString(term) {
		subject = field.AboutFile
	}
	switch hash := hashTerm.FindStringSubmatch(term); {
	case hash != nil:
		return field.Hash(hash[1], !partOfFile.MatchString(term)), field.AboutFile
	case strings.HasSuffix(term, "cve"):
		return field.CVE, subject
	case detailTerm.MatchString(term):
		return nil, subject
	case ownHost.MatchString(term):
		return field.Other, subject
	case addressTerm.MatchString(term):
		return field.Address, field.AboutEndpoint
	case hostTerm.MatchString(term):
		return field.Host, field.AboutEndpoint
	}
	return field.Other, subject
}
