package phrase

import (
	"regexp"
	"strings"
	"unicode"

	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake/finding"
)

// Topic is a set of things that a label speaks of.
type Topic uint16

// The topics. The first four are types of key.
const (
	Address Topic = 1 << iota
	Host          // a domain or URL
	Hash          // of a file
	CVE
	Threat    // an indicator of any type, as in "C2"
	File      // a file, given by its name or its hash
	LocalName // a name that may hold dots but is no host's, as of a file or an app
	OtherHash // digits that are no file's hash, as of a certificate
	OtherKind // anything else that the service has no key for
	Reference // reading about the threat
	Bystander // a victim, affected software, or a service that the threat only uses
	Note      // free text
	Filler    // a word that changes nothing, as "address" in "IP address"

	Types = Address | Host | Hash | CVE
)

// maxLabelSize keeps a long text from being taken apart as a label.
const maxLabelSize = 200

// vocabulary has each word in the singular. Two words in a row are also looked up joined.
var vocabulary = index(map[Topic]string{
	Address: "ip ipv4 ipv6 ip4 ip6 ipaddr ipaddress ipv4addr ipv6addr ipv4address ipv6address ipsrc ipdst srcip dstip cidr",
	Host:    "url uri domain domainname subdomain host hostname fqdn onion",
	Hash:    "hash filehash malwarehash mal md5 sha sha1 sha2 sha256 checksum digest md5sum sha1sum sha256sum",
	CVE:     "cve cveid vul vuln vulnerability",
	Threat: "ioc indicator observable c2 cc cnc commandand commandcontrol payload sample malware malicious dropper loader downloader " +
		"phishing phish backdoor implant ransomware stealer beacon callback exfiltration attacker infrastructure download panel " +
		"miner lure typosquat lookalike redirector exfil stager staging webshell maldoc",
	File: "file attachment binary executable dll document script archive",
	LocalName: "filename filepath path folder directory package packagename app appid bundle process pdb detection signature " +
		"extension family class namespace username",
	OtherHash: "imphash importhash ssdeep tlsh vhash authentihash pehash impfuzzy telfhash cdhash richhash richheader sha224 sha384 " +
		"sha512 sha3 ja3 ja3s ja4 jarm hassh favicon certificate cert x509 thumbprint fingerprint serial wallet btc bitcoin eth " +
		"ethereum xmr monero mutex mutant guid uuid yara commit pubkey publickey privatekey",
	OtherKind: "email mail emailwhois sender subject registry regkey key password token id useragent command commandline cmd pipe " +
		"service task phone account user asn cookie regex pattern snort sigma rule string text mac port registrant " +
		"issuer signer nonce salt secret bearer sessionid sessid phpsessid jsessionid",
	Reference: "reference ref source link permalink report blog blogpost article writeup advisory analysis sandbox virustotal vt tweet " +
		"credit author homepage contact seealso readmore furtherreading moreinfo moreinformation published documentation screenshot " +
		"reporting evidence publication terms license yara sigma snort suricata",
	Bystander: "victim target targeted impersonated spoofed imitated brand affected nameserver ns resolver sinkhole internal reporter " +
		"recipient customer original official version isp provider " +
		"hostheader reversedns reversehost reversehostname ptr mx soa whois registrar",
	Note: "note comment description remark context detail title summary tag",
	Filler: "address addr name value server of the and or control compromise list dst src dest destination network remote site website " +
		"intel organization organisation company bank ssl tls code signing crypto aes rc4 xor encryption api campaign build " +
		"dropped created their related associated additional supporting observed seen found used number blacklist blocklist",
})

func index(words map[Topic]string) map[string]Topic {
	topics := map[string]Topic{}
	for topic, list := range words {
		for word := range strings.FieldsSeq(list) {
			topics[word], topics[word+"s"], topics[word+"es"] = topics[word]|topic, topics[word+"s"]|topic, topics[word+"es"]|topic
		}
	}
	return topics
}

var algorithmName = regexp.MustCompile(`md5|sha(2?256|1)`)

// Label is what a heading, a column's name, a row's type or the words before a value say about that value.
type Label struct {
	Topics Topic
	// Algorithm is set if the label names exactly one hash algorithm.
	Algorithm string
	// Words counts the words, and Unknown those that are not in the vocabulary.
	Words, Unknown int
	// Harmless says that the label calls the value benign.
	Harmless bool
	// NotFile says that a hash is that of something else, such as a certificate.
	NotFile bool
}

// ParseLabel reads a label in any spelling, such as "FileHash-SHA256", "ip_address" or "C2 servers:".
func ParseLabel(text string) Label {
	if text == "" {
		return Label{}
	}
	if len(text) > maxLabelSize {
		return Label{Words: maxLabelSize, Unknown: maxLabelSize}
	}
	words := splitWords(text)
	label := Label{Words: len(words), Harmless: SaysHarmless(text), NotFile: SaysNotFile(text)}
	if joined := strings.Join(words, ""); strings.Contains(joined, "md5") || strings.Contains(joined, "sha") {
		if names := algorithmName.FindAllString(joined, 2); len(names) == 1 {
			label.Algorithm, _ = indicator.HashAlgorithm(names[0])
			label.Topics |= Hash
		}
	}
	for i := 0; i < len(words); i++ {
		topic := vocabulary[words[i]]
		if i+1 < len(words) && vocabulary[words[i]+words[i+1]] != 0 {
			topic = vocabulary[words[i]+words[i+1]]
			i++
		}
		if topic == 0 && (label.Algorithm == "" || !algorithmName.MatchString(words[i])) {
			label.Unknown++
		}
		label.Topics |= topic
	}
	return label
}

// Has reports whether the label speaks of any of the topics.
func (l Label) Has(topics Topic) bool { return l.Topics&topics != 0 }

// IsType reports whether the label names a type of key and little else.
func (l Label) IsType() bool {
	return l.Has(Types) && l.Unknown == 0 && !l.Has(OtherHash|Reference|Bystander|Note) && !l.Harmless
}

// announces reports whether the label says that indicators follow.
func (l Label) announces() bool { return l.Has(Types|Threat) && !l.Has(Reference|Bystander) }

// overrules reports whether a value's own label makes its heading moot. "SHA-1:" under "Certificates" does not.
func (l Label) overrules(heading Label) bool {
	return l.announces() && !heading.Harmless && (!heading.NotFile || l.Has(File|Threat))
}

func (l Label) isOtherKind() bool { return l.Has(OtherKind) && l.Unknown == 0 && !l.Has(Types) }

// context is what a label or heading says about a value of this shape.
func (l Label) context(w word) finding.Context {
	isHash := w.key.Type == indicator.Malware || w.shape == nearMiss && !strings.ContainsAny(w.text, ".:")
	switch {
	case l.Harmless:
		return finding.Benign
	case isHash && l.NotFile, isHash && !l.Has(Threat|File) && (l.Has(OtherHash) && (l.Unknown == 0 || l.Has(Hash)) || l.isOtherKind()):
		return finding.Unsupported
	case isHash, w.key.Type == indicator.Vulnerability:
		return 0
	case l.Has(Bystander) && !l.Has(Threat):
		return finding.Doubtful
	case w.defanged:
		return 0
	case w.key.Type == indicator.URL && l.Has(Reference) && !l.Has(Threat):
		return finding.Reference
	case l.Has(Types):
		return 0
	case w.isBareName() && (l.Has(LocalName) || l.Has(File|OtherHash) && !l.Has(Threat)), l.isOtherKind() && !l.Has(Threat):
		return finding.Doubtful
	}
	return 0
}

// Simplify reduces a name to its letters and digits, in lower case.
func Simplify(name string) string { return strings.Join(splitWords(name), "") }

// splitWords cuts at all but letters and digits, and before a capital inside a word. The words are in lower case.
func splitWords(text string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range text {
		isWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !isWord || unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)) {
			spaced.WriteByte(' ')
		}
		if previous = r; isWord {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}
