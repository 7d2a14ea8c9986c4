// Package vocabulary says what the words around a value mean. Lists, tables, MISP, STIX and OpenIOC all share it.
package vocabulary

import "strings"

// Topic is a set of things that some words speak of.
type Topic uint16

// The topics. The first four are types of key.
const (
	Address Topic = 1 << iota
	Host          // a domain or URL
	Hash          // of a file
	CVE
	Threat      // an indicator of any type, as in "C2"
	File        // a file, given by its name or its hash
	LocalName   // a name that may hold dots but is no host's, as of a file or an app
	Fingerprint // digits that are no file's hash, as of a certificate
	OtherKind   // anything else that the service has no key for
	Reference   // reading about the threat
	Victim      // whom the threat attacks
	Bystander   // affected software, or a service that the threat only uses
	Note        // free text
	Generic     // a value of any type, as in "indicator"
	Filler      // a word that changes nothing, as "address" in "IP address"

	Types = Address | Host | Hash | CVE
)

// topics has each word in the singular. Two words in a row are also looked up joined.
var topics = index(map[Topic]string{
	Address: "ip ipv4 ipv6 ip4 ip6 ipaddr ipaddress ipv4addr ipv6addr ipv4address ipv6address ipsrc ipdst srcip dstip cidr",
	Host:    "url uri domain domainname subdomain host hostname fqdn onion domaine dominio domäne домен 域名",
	Hash:    "hash filehash malwarehash mal md5 sha sha1 sha2 sha256 checksum digest md5sum sha1sum sha256sum",
	CVE:     "cve cveid vul vuln vulnerability",
	Threat: "ioc indicator observable c2 cc cnc commandand commandcontrol payload sample malware malicious dropper loader downloader " +
		"phishing phish backdoor implant ransomware stealer beacon callback exfiltration attacker infrastructure download panel " +
		"miner lure typosquat lookalike redirector exfil stager staging webshell maldoc targetedattack " +
		"botnet scanner spam blacklist blocklist",
	File: "file attachment binary executable dll document script archive installer msi msipackage",
	LocalName: "filename filepath path folder directory package packagename app appid bundle process pdb detection signature " +
		"extension family class namespace username",
	Fingerprint: "imphash importhash ssdeep tlsh vhash authentihash pehash impfuzzy telfhash cdhash richhash richheader richpe sha224 " +
		"sha384 sha512 sha3 ja3 ja3s ja4 jarm hassh favicon icon certificate cert x509 thumbprint fingerprint serial wallet btc bitcoin " +
		"eth ethereum xmr monero mutex mutant guid uuid yara commit pubkey publickey privatekey " +
		"transaction txid eventhash screenshothash bodysha256 bodymd5 bodyhash",
	OtherKind: "email mail emailwhois sender subject registry regkey key password token id useragent command commandline cmd pipe " +
		"service task phone account user asn cookie regex pattern snort sigma rule string text mac port registrant " +
		"issuer signer nonce salt secret bearer sessionid sessid phpsessid jsessionid botnetid",
	Reference: "reference ref source link permalink report blog blogpost article writeup advisory analysis sandbox virustotal vt tweet " +
		"credit author homepage contact seealso readmore furtherreading moreinfo moreinformation published documentation screenshot " +
		"reporting evidence publication terms license research yara sigma snort suricata feedurl",
	Victim: "victim target targeted toddos toattack sinkhole",
	Bystander: "impersonated spoofed imitated brand affected nameserver ns resolver internal reporter recipient customer " +
		"original official version isp provider hostheader reversedns reversehost reversehostname ptr mx soa whois registrar " +
		"lastdns asdomain sensorip localip agenthostname devicename connectivitycheck httpresponse killswitch",
	Note:    "note comment description remark context detail title summary tag message",
	Generic: "ioc indicator observable value",
	Filler: "address addr name value server of the and or control compromise list dst src dest destination network remote site website " +
		"intel organization organisation company bank ssl tls code signing crypto aes rc4 xor encryption api campaign build " +
		"dropped created their related associated additional supporting observed seen found used number blacklist blocklist machine system " +
		"check git final full resolved unpacked decoded extracted",
})

var (
	// notFiles are things whose digits look like a file's hash.
	notFiles = set("imphash importhash authentihash pehash vhash cdhash richhash ja3 ja3s ja4 jarm hassh certificate cert x509 " +
		"thumbprint fingerprint serial mutex aeskey rc4key xorkey rsakey apikey encryptionkey decryptionkey publickey privatekey")
	// hashedThings are no files if the name of a hash follows, as in "TLS SHA-256".
	hashedThings = set("tls ssl section signer banner favicon icon raw")
	// secrets are no files' hashes if they end a label, as in "Bot token".
	secrets = set("key token bearer password secret salt nonce sessionid sessid phpsessid jsessionid id")
	// A phrase that ends in one of these is about the word before it, as "Certificate details" is.
	aboutWords = set("information info detail")
)

func index(words map[Topic]string) map[string]Topic {
	indexed := map[string]Topic{}
	for topic, list := range words {
		for word := range set(list) {
			indexed[word] |= topic
		}
	}
	return indexed
}

func set(list string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		words[word], words[word+"s"], words[word+"es"] = true, true, true
	}
	return words
}
