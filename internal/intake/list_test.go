package intake

import (
	"fmt"
	"strings"
	"testing"
)

var lists = map[string]sample{
	"nothing":       {"", ""},
	"only comments": {"# value\n\n; a\n", ""},
	"only a name":   {"Indicators\n", ""},
	"every type": {
		"cve-2021-44228\n" + strings.ToUpper(md5Hex) + "\nhxxp://Evil[.]example/A\n192[.]0[.]2[.]1/32",
		"192.0.2.1 http://evil.example/A " + md5Key + " CVE-2021-44228",
	},
	"comments":        {"# type, value\n  # indented\n192.0.2.1 # seen, \"twice\nevil.example#joined\n#192.0.2.9\n// a.example\n", both},
	"other comments":  {"! a.example\n;192.0.2.9\n192.0.2.1 ; b.example\nevil.example // c.example\n", both},
	"invisible marks": {"\u00a0192.0.2.1\u200b\n\u00a0\n\ufeffevil.example\t\n\x1a", both},
	"a bracket first": {"[2001:db8::1]\n[2001:db8::2]:443\n- 2001:db8::3 (c2)", "2001:db8::1 2001:db8::2 2001:db8::3"},
	"marks in URLs": {
		"http://a.example/x,y;z#f # note\nhttp://a.example/?to=1,http://b.example\n192.0.2.1",
		"192.0.2.1 http://a.example/?to=1,http://b.example http://a.example/x,y;z#f",
	},
	"quoted URLs":   {"\"http://a.example/x,\"\n\"http://a.example/y,z\",,\n", "http://a.example/x, http://a.example/y,z"},
	"a saved sheet": {"sep=;\n\"# a; b\";;\n192.0.2.1;;\n;;\n;\"evil.example\";\n", both},
	"one column": {
		"Week 3\nIndicators:\nhttp://a.example/x,y\nhttp://a.example/x,z # n\n", "http://a.example/x,y http://a.example/x,z",
	},
	"a fragment":      {"a.example?id=1#top\n", "a.example?id=1#top"},
	"a name as title": {"campaign.example\nvalue\n192.0.2.1", "192.0.2.1 doubtful(campaign.example)"},
	"headings":        {"Domains, IPs and hashes\n=====\n2.1.3 Servers\n192.0.2.1\nT1078.002: Accounts\nevil.example\n15.11.2018", both},
	"bullets": {
		"1. 192.0.2.1\n* `evil.example`\n• **b.example**\n- [x] <http://c.example/a>",
		"192.0.2.1 b.example evil.example http://c.example/a",
	},
	"labels": {
		"C2 server: 192.0.2.1\nDomain:evil.example\nSHA-1 " + sha1Hex + "\nmd5=" + md5Hex, both + " " + md5Key + " " + sha1Key,
	},
	"wide punctuation": {"域名：evil.example\n192.0.2.1（C2）", both},
	"a date first":     {"2025-03-01 10:00:00 192.0.2.1\n2025-03-01 evil.example", both},
	"remarks":          {"192.0.2.1 Cobalt Strike\nevil.example (see a.example)\n", both + " doubtful(a.example)"},
	"a file's name":    {"a.zip: " + md5Hex + "\n" + sha1Hex + "\tinvoice.zip\n" + md5Hex + ":12:Trojan", md5Key + " " + sha1Key},
	"ports": {
		"192.0.2.1:443\n192.0.2.1:80/tcp\n192.0.2.1[:]53\n192.0.2.1 (:443)\nevil.example:8080", "192.0.2.1 evil.example:8080",
	},
	"several": {
		"192.0.2.1, evil.example\nhttp://a.example/x,http://b.example/y;\n\nIPs", both + " http://a.example/x http://b.example/y",
	},
	"traffic":          {"- 192.0.2[.]1 port 443 - evil[.]example - GET /a?b=1", both},
	"a parent domain":  {"a[.]dyn[.]example -> dyn[.]example", "a.dyn.example doubtful(dyn.example)"},
	"odd defanging":    {"evil [.] example\n192(.)0(.)2(.)1 c2\nhttp://b\\.example/a", both + " http://b.example/a"},
	"a space in a URL": {"192.0.2.1\nhttp://a.example/my file.exe", "192.0.2.1 doubtful(http://a.example/my%20file.exe)"},
	"sentences": {
		"192.0.2.1\nwww.a.example is what it asks first.\nIt runs cmd.exe and then calls 192.0.2.9, e.g. at night.",
		"192.0.2.1 doubtful(www.a.example) doubtful(192.0.2.9)",
	},
	"other kinds": {
		"a@b.example\n192.0.2.0/24,note\nHKCU\\Run\n/gate.php\n*.a.example\n^(a|b\\.com|c)$\n192.0.2.1-192.0.2.9",
		`unsupported(a@b.example) unsupported(192.0.2.0/24) unsupported(HKCU\Run) unsupported(/gate.php) unsupported(*.a.example) ` +
			`unsupported(^(a|b\.com|c)$) unsupported(192.0.2.1-192.0.2.9)`,
	},
	"other hashes": {
		"imphash: " + md5Hex + "\n\nCertificate thumbprints\n" + sha1Hex + "\n\n192.0.2.1",
		"192.0.2.1 unsupported(" + md5Key + ") unsupported(" + sha1Key + ")",
	},
	"roots": {"a.onion\na.bit\ndc.corp\na.co.za\na.ck\nshop.com.py", "a.bit a.ck a.co.za a.onion shop.com.py private(dc.corp)"},
	"file names": {
		"a.exe\nsetup.py\ncom.a.app\nBackdoor.Agent.br\nupdate[.]zip\nDomain: a.zip\nFile name: a.com",
		"a.zip update.zip doubtful(a.exe) doubtful(setup.py) doubtful(com.a.app) doubtful(backdoor.agent.br) doubtful(a.com)",
	},
	"a hash of the service": {"0x" + strings.ToUpper(sha1Hex), sha1Key},
	"a version":             {"Version: 1.0.0.1\n192.0.2.1", "192.0.2.1 doubtful(1.0.0.1)"},
	"references": {
		"Source: https://a.example/x\nhttps://www.virustotal.com/gui/file/1\n" +
			"## References\n- https://b.example/y\n## URLs\nhttps://c.example/z",
		"https://c.example/z reference(https://a.example/x) " +
			"reference(https://www.virustotal.com/gui/file/1) reference(https://b.example/y)",
	},
	"a report on top": {"https://blog.a.example/loader\n192.0.2.1", "192.0.2.1 reference(https://blog.a.example/loader)"},
	"benign": {
		md5Hex + "  a.exe (legitimate, signed)\nevil.example legitimate site, compromised\nFalse positives:\n192.0.2.9\n\n192.0.2.1",
		both + " benign(" + md5Key + ") benign(192.0.2.9)",
	},
	"a wrapped link":     {"The full story can be found at\nhttps://a.example/x\n\n192.0.2.1", "192.0.2.1 reference(https://a.example/x)"},
	"titles say nothing": {"Targeted attacks\nevil.example\nBitcoin clipper\n" + md5Hex, "evil.example " + md5Key},
	"placeholders": {
		"192.0.2.1\nhttp://a.example/<id>/a\n192.0.2.*", "192.0.2.1 doubtful(http://a.example/<id>/a) unsupported(192.0.2.*)",
	},
	"a Markdown link": {"[IOCs](https://a.example/x)\n192.0.2.1", "192.0.2.1 doubtful(https://a.example/x)"},
	"victims":         {"Targets:\nbank.example\nC2:\nevil.example", "evil.example doubtful(bank.example)"},
	"a YARA rule":     {"192.0.2.1\nrule a {\n  $a = \"b.example\"\n}\nevil.example", both + " doubtful(b.example)"},
	"fingerprints by their subject": {
		"C2 certificate (SHA-1): " + sha1Hex + "\n" + otherMD5 + " (JA3)\n" + md5Hex + " loader with a stolen certificate",
		md5Key + " unsupported(" + sha1Key + ") unsupported(MD5:" + otherMD5 + ")",
	},
	"fingerprints by their heading": {
		"Certificates\nSHA-1: " + sha1Hex + "\n\n# JA3 hashes\n" + otherMD5 + "\n# keys\n" + md5Hex + " a.cert",
		md5Key + " unsupported(" + sha1Key + ") unsupported(MD5:" + otherMD5 + ")",
	},
	"benign in other words": {
		"# Legitimate files\n" + sha1Hex + "\n\n" + md5Hex + " side-loading host - benign\n" +
			"evil.example\nNote: a[.]example is a legitimate service",
		"evil.example benign(" + sha1Key + ") benign(" + md5Key + ") benign(a.example)",
	},
	"a heading over blocks": {
		"Clean files associated with it:\n\nHash: " + md5Hex + "\nSize: 1\n\nHash: " + sha1Hex + "\n\nC2: evil.example",
		"evil.example benign(" + md5Key + ") benign(" + sha1Key + ")",
	},
	"what a file does":      {md5Hex + " uses a stolen certificate\n" + sha1Hex + " (creates mutex)", md5Key + " " + sha1Key},
	"a space in a password": {"http://bob:top secret@a.example/\n192.0.2.1", "192.0.2.1 credentials(http://bob:***@a.example/)"},
	"credits":               {"Thanks to Acme:\nhttps://a.example/x\n\n192.0.2.1", "192.0.2.1 reference(https://a.example/x)"},
	"a titled link":         {"https://a.example/x.pdf[The paper]\n192.0.2.1", "192.0.2.1 doubtful(https://a.example/x.pdf[The)"},
	"a company":             {"Hosted by: Acme.example Inc\n192.0.2.1", "192.0.2.1 doubtful(acme.example)"},
	"a command line":        {"192.0.2.1\nsetup -id " + md5Hex, "192.0.2.1 unsupported(" + md5Key + ")"},
	"ranges": {
		"192.0.2.0 - 192.0.2.255\n192.0.2.0 255.255.255.0\n192.0.2.1",
		"192.0.2.1 unsupported(192.0.2.0-192.0.2.255) unsupported(192.0.2.0/24)",
	},
	"buried values": {
		"192.0.2[.]1->evil[.]example\nroot@192.0.2.9:22\ntcp/a[.]example\nIt is Chrome/105.0.0.0 and opens \\\\192.0.2.8\\c",
		both + ` doubtful(192.0.2.9) doubtful(a.example) unsupported(\\192.0.2.8\c)`,
	},
	"a long heading of fingerprints": {
		"The code-signing certificate SHA-1 thumbprint\n" + sha1Hex + "\n\n" + md5Hex, md5Key + " unsupported(" + sha1Key + ")",
	},
	"a section reaches to the next": {
		"## Not malicious\nThese only answer the checks that it makes at its start.\n\na.example\n\n### More\nb.example\n" +
			"## Others\nevil.example\n== Benign\nc.example\n\nC2 servers\n192.0.2.1",
		both + " benign(a.example) benign(b.example) benign(c.example)",
	},
	"a note in a record": {
		"MD5: " + md5Hex + "\nSHA-1: " + sha1Hex + "\nNote: not malicious, but loads the DLL\n\nMD5: " + otherMD5 + "\nNote: the DLL",
		"MD5:" + otherMD5 + " benign(" + md5Key + ") benign(" + sha1Key + ")",
	},
	"a note on several files": {md5Hex + "\n" + otherMD5 + "\nNote: clean copies were not kept", md5Key + " MD5:" + otherMD5},
	"denials": {
		"192.0.2.9 - a shared front; do not block\n192.0.2.1 - encoded, but not clean\n" + md5Hex + " - clean.sh\n" +
			"a.example address lookup (legitimate service)",
		"192.0.2.1 " + md5Key + " benign(192.0.2.9) benign(a.example)",
	},
	"a wrapped hash": {
		"SHA256: " + md5Hex + "\n" + otherMD5 + "\n" + sha1Hex, sha1Key + " doubtful(" + md5Key + ") doubtful(MD5:" + otherMD5 + ")",
	},
	"URLs with parts left out": {
		"192.0.2.1\nhttp://a.example/?s=<a>|<b>\nhttp://a.example/{id}\nhttp://a.example/x/...\nhttps://",
		"192.0.2.1 doubtful(http://a.example/?s=<a>|<b>) doubtful(http://a.example/{id}) doubtful(http://a.example/x/...)",
	},
	"a sentence that ends in a link": {
		"paper can be found at\nhttps://a.example/x\n\n192.0.2.1", "192.0.2.1 reference(https://a.example/x)",
	},
	"commas in a URL": {
		"http://a.example/a,b,cd - payload\nC2,http://a.example/p?x=1,2\n192.0.2.1",
		"192.0.2.1 http://a.example/a,b,cd http://a.example/p?x=1,2",
	},
	"sections in a remark": {md5Hex + " - encrypted sections", md5Key},
	"ragged rows with no header": {
		"url,http://a.example/x,Windows/Linux loader, new\nhttp://b.example/y,second stage\n192.0.2.1",
		"192.0.2.1 http://a.example/x http://b.example/y",
	},
	"a secret": {"Sample ID: " + sha1Hex + "\nBot token: " + md5Hex, sha1Key + " unsupported(" + md5Key + ")"},
	"a harmless aside": {
		"a.example location (benign API used by it)\n192.0.2.1 C2 (legitimate host, hacked)", "192.0.2.1 benign(a.example)",
	},
	"a link on the hash":            {"https://a.example/x[" + md5Hex + "]", md5Key + " doubtful(https://a.example/x)"},
	"name servers in a comment":     {"# Name servers\nns.a.example\n# Domains\nevil.example", "evil.example doubtful(ns.a.example)"},
	"a space after a dotted folder": {"192.0.2.1\nhttp://a.example/.x/my file.js", "192.0.2.1 doubtful(http://a.example/.x/my%20file.js)"},
	"mistyped marks": {
		"192.0.2.1\na[,]example\nb[].example\nc[]example\n192.0.2[].]9",
		"192.0.2.1 doubtful(a.example) doubtful(b.example) doubtful(c.example) doubtful(192.0.2.9)",
	},
	"half a mark":               {"192.0.2.]1\nevil[.example\nhxxp://a.]example/x", both + " http://a.example/x"},
	"hosts with their paths":    {"C2: 192.0.2.1,/a,evil.example,/b", both + " unsupported(/a) unsupported(/b)"},
	"a dash in a URL":           {"192.0.2.1\nhxxp://a[.]example/my -1.pdf", "192.0.2.1 doubtful(http://a.example/my%20-1.pdf)"},
	"a name after another kind": {"192.0.2.1, a@b.example, b.example", "192.0.2.1 unsupported(a@b.example) doubtful(b.example)"},
	"a placeholder in capitals": {"192.0.2.1\nhxxp://a[.]example/[ID]", "192.0.2.1 doubtful(http://a.example/[ID])"},
	"a link with a plain title": {"https://a.example/x[the paper]\n192.0.2.1", "192.0.2.1 doubtful(https://a.example/x[the)"},
	"a type after a type":       {"Certificates\nSHA-1\n" + sha1Hex + "\nFile hashes\n" + md5Hex, md5Key + " unsupported(" + sha1Key + ")"},
	"URLs that are not meant as they stand": {
		"192.0.2.1\nhxxp://a[.]example/2kq.../x\nhxxp://a[.]example/_[A-Z0-9]\nhxxp://b[.]/example/x",
		"192.0.2.1 doubtful(http://a.example/2kq.../x) doubtful(http://a.example/_[A-Z0-9]) private(http://b/example/x)",
	},
	"never block":           {"192.0.2.1\na.example - the vendor; never block", "192.0.2.1 benign(a.example)"},
	"a response team":       {"Acme ICS CERT\n" + md5Hex + "\n\nSSL CERT\n" + sha1Hex, md5Key + " unsupported(" + sha1Key + ")"},
	"a signer above a file": {"Certificate: Acme Ltd\n" + md5Hex + "  a.exe", md5Key},
	"a type under a heading": {
		"Legitimate files\nSHA-1\n" + sha1Hex + "\nMD5\n" + otherMD5 + "\n\nMD5\n" + md5Hex + "\n\nVictims\nDomains\na.example",
		md5Key + " benign(" + sha1Key + ") benign(MD5:" + otherMD5 + ") doubtful(a.example)",
	},
	"a verdict that ends in here": {
		"evil.example\n\nDo not block anything listed here:\na.example\n\nLegitimate tools that were abused are listed here:\n" + md5Hex,
		"evil.example benign(a.example) benign(" + md5Key + ")",
	},
	"a type under a comment":  {"# JA3 hashes\nMD5\n" + otherMD5 + "\n# Samples\n" + md5Hex, md5Key + " unsupported(MD5:" + otherMD5 + ")"},
	"a type after a section":  {"## Benign\nMD5\n" + otherMD5 + "\n# Hashes\nMD5\n" + md5Hex, md5Key + " benign(MD5:" + otherMD5 + ")"},
	"a type under references": {"References\nURLs\nhttps://a.example/x\n\n192.0.2.1", "192.0.2.1 reference(https://a.example/x)"},
	"certificates in capitals": {
		"192.0.2.1\nClient CERT: " + sha1Hex + "\n" + md5Hex + " (stolen CERT)",
		"192.0.2.1 unsupported(" + sha1Key + ") unsupported(" + md5Key + ")",
	},
	"a certificate's signature": {
		"192.0.2.1\n\nIssuer: CN=a\nSignature algorithm: sha256RSA\nSHA-1: " + sha1Hex, "192.0.2.1 unsupported(" + sha1Key + ")",
	},
	"mistyped marks in what is no key": {
		"192.0.2.1\n192.0.2.]300\n198.51.100[,]0/24\nevil[,]zip",
		"192.0.2.1 doubtful(192.0.2.]300) doubtful(198.51.100[,]0/24) doubtful(evil[,]zip)",
	},
	"a mistyped mark in a path": {"192.0.2.1\nhxxp://a[.]example/gate[,]php", "192.0.2.1 doubtful(http://a.example/gate[,]php)"},
	"brackets that are no half marks": {
		"192.0.2.1\nASP[.NET Core]\nhxxp://a.]example/?x[.y]=1", "192.0.2.1 doubtful(asp.net) doubtful(http://a.example/?x[.y]=1)",
	},
	"a type after a heading's values": {"Victims\na.example\nDomains\nevil.example", "evil.example doubtful(a.example)"},
	"a certificate's record": {
		"X.509 certificate of 192.0.2[.]1:\nSelected cipher\nTLS_AES_128\nSHA-1\n" + sha1Hex + "\n\nSubject: CN=a\nMD5: " + otherMD5,
		"192.0.2.1 unsupported(" + sha1Key + ") unsupported(MD5:" + otherMD5 + ")",
	},
	"a signed file's record": {
		"Certificate: Acme Ltd\nFile name: a.exe\nMD5: " + md5Hex + "\n\nSHA-1: " + sha1Hex + "\nIssuer: CN=a",
		md5Key + " " + sha1Key + " doubtful(a.exe)",
	},
	"links to rules": {"## YARA rule\nhttps://a.example/a.yar\n## IOCs\n192.0.2.1", "192.0.2.1 reference(https://a.example/a.yar)"},
	"a link that is given here": {
		"A tool to unpack the samples is provided here:\nhttps://a.example/x\n\n192.0.2.1", "192.0.2.1 reference(https://a.example/x)",
	},
	"a session":     {"192.0.2.1\nCookie: PHPSESSID=" + md5Hex, "192.0.2.1 unsupported(" + md5Key + ")"},
	"a quoted list": {"Servers:\n['192.0.2[.]1', 'evil[.]example']", both},

	"hosts named like the machine": {
		"0.0.0.0 localhost.localdomain\n0.0.0.0 localhost.example ip6-a.example", "ip6-a.example localhost.example",
	},
	"dnsmasq": {"address=/evil.example/0.0.0.0\naddress=/nas.lan/10.0.0.1", "evil.example doubtful(nas.lan)"},
	"hosts": {
		"127.0.0.1 localhost\n::1 ip6-localhost ip6-loopback\n255.255.255.255 broadcasthost\n" +
			"0.0.0.0\ta.zip b.example # c\n10.0.0.1 nas.lan",
		"a.zip b.example doubtful(10.0.0.1) doubtful(nas.lan)",
	},
	"adblock": {
		"[Adblock Plus 2.0]\n! c\n||evil.example^\n||b.example^$third-party\n@@||c.example^\n||d.example/a.js\ne.example##.ad\n" +
			"||f.example^$domain=g.example",
		"b.example evil.example benign(c.example) unsupported(||d.example/a.js) unsupported(e.example##.ad) " +
			"unsupported(||f.example^$domain=g.example)",
	},
	"checksums": {md5Hex + "  command.com\nSHA1 (a b.zip) = " + sha1Hex + "\n\\" + md5Hex + " *a\\\\b.pl", md5Key + " " + sha1Key},
}

func TestLists(t *testing.T) { checkSamples(t, lists, lenient, false) }

func TestAmongManyDomainsOneThatEndsLikeAFileIsADomain(t *testing.T) {
	text := "update.zip\n"
	for i := range 30 {
		text += fmt.Sprintf("a%d.example\n", i)
	}
	if got, err := read(text); err != nil || len(got.Keys) != 31 {
		t.Errorf("got %s, %v", values(got), err)
	}
}

func TestAWordPastEveryLimitIsShownAndNotSearched(t *testing.T) {
	got, err := read("192.0.2.1\n" + strings.Repeat("a.example_", 10_000))
	if want := "192.0.2.1 unsupported((a very long word))"; err != nil || values(got) != want {
		t.Errorf("got %.100s, %v", values(got), err)
	}
}

func TestAHeadingThatOnlyNamesATypeIsNoDescription(t *testing.T) {
	for heading, want := range map[string]string{"indicator": "", "Domains": "", "C2 servers": "C2 servers"} {
		if got, err := read(heading + "\na.example"); err != nil || got.Records[0].Description() != want {
			t.Errorf("%s gives %+v, %v", heading, got.Records[0].Context, err)
		}
	}
}
