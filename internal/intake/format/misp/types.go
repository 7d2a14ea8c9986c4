package misp

import (
	"slices"
	"strings"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/field"
)

var (
	// keyTypes give keys, as do the hashes.
	keyTypes = map[string]field.Reader{
		"ip-src": field.Address, "ip-dst": field.Address, "ip": field.Address,
		"domain": field.Host, "hostname": field.Host, "onion-address": field.Host,
		"url": field.Host, "uri": field.Host, "link": field.Host,
		"vulnerability": field.CVE,
	}

	// textTypes are free text, in which people sometimes put an indicator.
	textTypes = []string{"text", "other"}

	// remarkTypes describe an event or an object, and hold no indicator.
	remarkTypes = strings.Fields(`comment datetime counter boolean float integer port size-in-bytes mime-type http-method
		threat-actor campaign-name campaign-id malware-type`)

	// otherTypes are the common types that have no key. A type that is not listed anywhere is read as one of these.
	otherTypes = strings.Fields(`filename filename-pattern attachment malware-sample mutex regkey pdb user-agent as btc xmr yara snort sigma
		email email-src email-dst email-subject email-attachment email-reply-to mac-address sha224 sha384 sha512 ssdeep tlsh imphash
		authentihash vhash pehash telfhash ja3-fingerprint-md5 jarm-fingerprint x509-fingerprint-md5 x509-fingerprint-sha1
		x509-fingerprint-sha256 pattern-in-file pattern-in-traffic pattern-in-memory windows-service-name windows-scheduled-task`)
)

// IsType reports whether name is a well-known type of attribute, or a composite of one such as ip-dst|port.
func IsType(name string) bool {
	name, _, _ = strings.Cut(fold(name), "|")
	_, isHash := indicator.HashAlgorithm(name)
	return isHash || keyTypes[name] != nil ||
		slices.Contains(textTypes, name) || slices.Contains(remarkTypes, name) || slices.Contains(otherTypes, name)
}
