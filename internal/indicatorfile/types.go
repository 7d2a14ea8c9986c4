package indicatorfile

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
)

var thousands = regexp.MustCompile(`^(\d{1,3})(\d{3})(\d{3})(\d{3})$`)

// columnType is what a cell of the type column says. The zero value leaves the type to be inferred.
type columnType struct {
	kind      indicator.Type
	algorithm string
}

func parseColumnType(cell string) (columnType, bool) {
	name := simplify(cell)
	switch name {
	case "":
		return columnType{}, true
	case "ip", "ipv4", "ipv6", "ip4", "ip6", "ipaddr", "ipv4addr", "ipv6addr", "ipaddress", "ipv4address", "ipv6address", "ipsrc", "ipdst":
		return columnType{kind: indicator.IP}, true
	case "url", "uri", "domain", "domainname", "host", "hostname", "fqdn":
		return columnType{kind: indicator.URL}, true
	case "mal", "malware", "hash", "filehash", "malwarehash":
		return columnType{kind: indicator.Malware}, true
	case "vul", "vuln", "vulnerability", "cve", "cveid":
		return columnType{kind: indicator.Vulnerability}, true
	}
	// As in FileHash-MD5, file_sha256 and sha1_hash.
	algorithm, ok := indicator.HashAlgorithm(strings.Replace(strings.TrimPrefix(name, "file"), "hash", "", 1))
	return columnType{kind: indicator.Malware, algorithm: algorithm}, ok
}

func (t columnType) parse(value string) (indicator.Key, error) {
	switch t.kind {
	case "":
		return indicator.InferKey(value)
	case indicator.Malware:
		hash, err := indicator.ParseHashAs(t.algorithm, value)
		return hash.Key(), err
	case indicator.IP:
		// A spreadsheet that takes dots for thousands separators saves 1.100.100.100 as 1100100100.
		if dotted, err := netip.ParseAddr(thousands.ReplaceAllString(value, "$1.$2.$3.$4")); err == nil && thousands.MatchString(value) {
			return indicator.Key{}, refuse(value, fmt.Sprintf("may be %s with its dots removed by a spreadsheet; write the address with dots", dotted))
		}
	default:
	}
	return indicator.ParseKey(t.kind, value)
}
