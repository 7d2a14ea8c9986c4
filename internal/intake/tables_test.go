package intake

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/indicator/tlp"
)

var tables = map[string]sample{
	"only a header":     {"type,value\n", ""},
	"commas":            {"type,value\nIP,192.0.2.1\ndomain,evil.example\nip,\n", both},
	"semicolons":        {"sep=;\nNote, long;IOC;Type\na, b;192.0.2.1;ipv4\n;evil.example;\n", both},
	"tabs":              {"note\tseen\tINDICATOR\n\t\t\"192.0.2.1\"\n\"big\" one\t\tevil.example\n", both},
	"spaced cells":      {"\"note\" , \"value\" \n\"a\" , \"192.0.2.1\"\nb, \"evil.example\"\n", both},
	"titles":            {"Report, week 3; draft\n,\n\ntype,value\nip,192.0.2.1\n,\n\"\",\"\"\nurl,evil.example\n", both},
	"a link as title":   {"Source:,https://a.example/a\ntype,value\nip,192.0.2.1\n", "192.0.2.1 reference(https://a.example/a)"},
	"header-like title": {"IOCs\nIndicator, weekly\nIndicator,Value\nnote;value\na;192.0.2.1\nb;evil.example\n", both},
	"a CVE id as title": {"CVE-2021-44228,\n,\nvalue,type\n192.0.2.1,ip\nevil.example,domain\n", both + " doubtful(CVE-2021-44228)"},
	"a name as title":   {"campaign.example\ntype,value\nip,192.0.2.1\nurl,evil.example\n", both + " doubtful(campaign.example)"},
	"dotted columns":    {"event.id,value,source.name\n\n1,192.0.2.1,a\n2,evil.example,b\n", both},
	"a title block":     {"IOCs,,\nMade on Monday,,\nnote,type,value\na,ip,192.0.2.1\nb,url,evil.example\n", both},
	"joined exports":    {"type,value\nip,192.0.2.1\ntype,value\nIOC;note\nevil.example;x\n", both},
	"two tables":        {"md5,file\n" + md5Hex + ",a.com\n\nnote,ip,domain\nx,192.0.2.1,evil.example\n", both + " " + md5Key},
	"commented header": {
		"###\n# \"seen\",\"ioc_value\",\"ioc_type\"\n\"x\", \"192.0.2.1\", \"ip\"\ny,evil.example,domain\n# 2 rows\n", both,
	},
	"a # column":       {"#,value\n1,192.0.2.1\n2,evil.example\n", both},
	"a rival type":     {"type,indicator_type,value\nphishing,IPv4 Address,192.0.2.1\nioc,FQDN,evil.example\n", both},
	"types of threat":  {"type,value\nscanner,192.0.2.1\nspam,evil.example\n", both},
	"other columns":    {"value,note,ip\n192.0.2.1,\"two\n# lines, \"\"q\"\"\",198.51.100.1\nevil.example,5\" disk,caf\xe9\n", both},
	"a wrapped header": {"\"first\nseen\",value\n1,192.0.2.1\n2,evil.example", both},
	"ragged rows":      {"type,value,note\nip,192.0.2.1\ndomain,evil.example,one, two,,\n", both},
	"row comments":     {"value,type\n192.0.2.1,ip # a, b\n#192.0.2.9,ip\nevil.example # c\n", both},
	"a quoted URL":     {"value,note\n\"http://a.example/x,y#f\",n\n", "http://a.example/x,y#f"},
	"a row as comment": {"ticket,value\n#12,192.0.2.2\n13,192.0.2.1", "192.0.2.1 doubtful(192.0.2.2)"},
	"ditto marks":      {"value,note\n192.0.2.1,\"\n192.0.2.2,\"\n", "192.0.2.1 doubtful(192.0.2.2)"},
	"typed values": {
		"type,value\nip,3221225985\nFileHash-MD5," + md5Hex + "\nhostname,a.zip\nCVE,cve-2021-44228\nurl,192.0.2.1:443\ndomain,a.notatld",
		"192.0.2.1 a.notatld a.zip " + md5Key + " CVE-2021-44228",
	},
	"other types": {
		"type,value\nip,192.0.2.1\nfilename,a.zip\nimphash," + md5Hex + "\nfile,b.zip\nurl_path,/a\ndomain,cut\nwidget,c.example",
		"192.0.2.1 unsupported(a.zip) unsupported(" + md5Hex + ") doubtful(b.zip) unsupported(/a) unsupported(cut) doubtful(c.example)",
	},
	"composite types": {"type,value\nfilename|md5,a.com|" + md5Hex + "\ndomain|ip,evil.example|192.0.2.1", both + " " + md5Key},
	"several values":  {"ioc,note\n\"192.0.2.1, evil.example\",a\n" + md5Hex + ";" + sha1Hex + ",b", both + " " + md5Key + " " + sha1Key},
	"types under the name indicator": {
		"Indicator,Data,Note\nDescription,https://a.example/x,Report\nip,192.0.2.1,\ndomain,evil.example,C2",
		both + " doubtful(https://a.example/x)",
	},
	"a column for each type": {
		"MD5,File name,Imphash,Victim IP,IP,C2,Report URL,Notes\n" + md5Hex + ",a.com," + strings.Repeat("a", 32) +
			",10.0.0.1,192.0.2.1,evil.example,https://a.example/x,b.example\n,,,,N/A,-,,",
		both + " " + md5Key,
	},
	"an unknown column":   {"kind,adresse\nip,192.0.2.1\ndomain,evil.example", both},
	"an unsure column":    {"ip,rdns\n192.0.2.1,a.example", "192.0.2.1 doubtful(a.example)"},
	"no header":           {"ip,192.0.2.1,a\nfilename,a.com,b\ndomain,evil.example,c", both + " unsupported(a.com)"},
	"no header, but URLs": {"http://a.example/x,bad\nhttp://b.example/y,worse", "http://a.example/x http://b.example/y"},
	"no header, but links": {
		"192.0.2.1,https://a.example/1\nevil.example,https://a.example/2",
		both + " doubtful(https://a.example/1) doubtful(https://a.example/2)",
	},
	"verdicts": {
		"ioc,tags,status,false_positive,comment\n192.0.2.1,c2,active,no,Legitimate-looking\na.example,\"x,benign\",,,\n" +
			"b.example,,revoked,,\nc.example,,,TRUE,\nd.example,,,,Legitimate update server",
		"192.0.2.1 benign(a.example) withdrawn(b.example) benign(c.example) benign(d.example)",
	},
	"Markdown": {
		"# IOCs\n\n| Tactic | ID |\n|-|-|\n| Execution | T1059.001 |\n\n" +
			"IP | Domain | Source\n:-- | --- | --:\n" +
			"`192.0.2.1` | evil\\[.\\]example<br>b.example | [x](https://a.example/x)\n\n- " + md5Hex,
		"192.0.2.1 b.example evil.example " + md5Key,
	},
	"an empty link": {"|host|\n|-|\n|evil[]().example|", "evil.example"},
	"AsciiDoc": {
		"== Files\n|===\n|Package |Path |SHA-1\n\n|a.example,\nb.example |./a.so |`" + sha1Hex + "`\n|===\n\n192.0.2.1",
		"192.0.2.1 " + sha1Key,
	},
	"AsciiDoc with a line for each cell": {
		"|===\n|Victim\n|C2\n\n|a.example\n|evil.example\n|b.example\na|\n* 192.0.2.1\n|===", both,
	},
	"AsciiDoc with a cell over two rows": {
		"|===\n|Name |MD5 |Size\n.2+|Loader |" + md5Hex + " |1\n|" + otherMD5 + " |2\n|===", md5Key + " MD5:" + otherMD5,
	},
	"reverse DNS": {
		"ip,hostname\n192.0.2.1,1.2.0.192.isp.example\n192.0.2.2,a.example",
		"192.0.2.1 192.0.2.2 doubtful(1.2.0.192.isp.example) doubtful(a.example)",
	},
	"a host beside its address":   {"ip,hostname,C2Domains\n192.0.2.1,evil.example,a.example", "192.0.2.1 a.example evil.example"},
	"several in an unsure column": {"ip,seen with\n192.0.2.1,a.example b.example", "192.0.2.1 doubtful(a.example) doubtful(b.example)"},
	"columns of a lookup": {
		"domain,whois url,email domain,ip 1,mx 1 - host,ssl 1 - hash\nevil.example,https://a.example/x,b.example,192.0.2.1,c.example," +
			sha1Hex,
		both + " doubtful(b.example)",
	},
	"a wrapped hash": {"|SHA-256|Size|\n|-|-|\n|" + md5Hex + "<br>" + otherMD5 + "|1|", "SHA256:" + md5Hex + otherMD5},
	"hashes of parts": {
		`{"files": [{"sha1": "` + sha1Hex + `"}], "sections": [{"md5": "` + md5Hex + `"}], "iocs": [{"type": "tls_md5", "value": "` +
			otherMD5 + `"}]}`,
		sha1Key + " unsupported(" + md5Key + ") unsupported(MD5:" + otherMD5 + ")",
	},
	"JSON records": {
		`[{"type": "ip", "value": "192.0.2.1", "refs": ["https://a.example/x"]},` +
			`{"value": "evil.example", "meta": {"url": "b.example"}}]`,
		both,
	},
	"JSON Lines":       {"{\"ip\": \"192.0.2.1\", \"tags\": [\"a\"]}\n{\"domain\": \"evil.example\", \"ip\": null}\n", both},
	"one JSON record":  {`{"indicator": "192.0.2.1", "sources": ["https://a.example/x"]}`, "192.0.2.1"},
	"JSON values":      {`["192.0.2.1", "evil.example"]`, both},
	"no JSON values":   {`[]`, ""},
	"JSON lists":       {`{"name": "a", "iocs": {"ips": ["192.0.2.1"], "domains": ["evil.example"], "filenames": ["a.com"]}}`, both},
	"wrapped records":  {`{"next": "https://a.example/2", "data": [{"ioc": "192.0.2.1"}]}`, "192.0.2.1 doubtful(https://a.example/2)"},
	"records by value": {`{"192.0.2.1": {"seen": 1}, "evil.example": {"seen": 2}}`, both},
	"rows as arrays":   {`[["type", "value"], ["ip", "192.0.2.1"], ["filename", "a.com"]]`, "192.0.2.1 unsupported(a.com)"},
	"an empty export":  {`{"count": 0, "data": []}`, ""},
	"a brand's column": {"Domain,Legitimate domain\nevil.example,bank.example", "evil.example"},
	"Zeek": {
		"#fields\tindicator\tindicator_type\n192.0.2.1\tIntel::ADDR\n" + md5Hex + "\tIntel::CERT_HASH",
		"192.0.2.1 unsupported(" + md5Hex + ")",
	},
	"remarks under any name": {
		"MD5,Role,Other context\n" + md5Hex + ",a.exe (legitimate),\n" + otherMD5 + ",,TLS certificate",
		"benign(" + md5Key + ") unsupported(MD5:" + otherMD5 + ")",
	},
	"remarks with no header":       {md5Hex + "|Legitimate tool\n" + sha1Hex + "|Loader", sha1Key + " benign(" + md5Key + ")"},
	"a table of certificates":      {"# Certificate blocklist\n# seen,SHA1\n2025," + sha1Hex, "unsupported(" + sha1Key + ")"},
	"files and their certificates": {"Certificates\nFile MD5,Thumbprint\n" + md5Hex + "," + sha1Hex, md5Key},
	"a file's type among types":    {"type,value\nip,192.0.2.1\nurl,evil.example\nShortcut," + md5Hex, both + " " + md5Key},
	"a comma in a note":            {"url,note\nhttp://a.example/x,loader, stage 2", "http://a.example/x"},
	"records by number": {
		`{"1": [{"ioc_value": "192.0.2.1:80", "ioc_type": "ip:port"}], "2": [{"ioc_value": "evil.example"}]}`, both,
	},
	"a verdict with its reason": {"ioc,status\nevil.example,active\na.example,Benign (CDN)", "evil.example benign(a.example)"},
	"few values among other kinds": {
		"type,data\nip,192.0.2.1\npath,/a\npath,/b\nmutex,c", "192.0.2.1 unsupported(/a) unsupported(/b) unsupported(c)",
	},
	"a beacon's settings":      {"c2_ip,pubkey_md5,host_header\n192.0.2.1," + md5Hex + ",a.example", "192.0.2.1"},
	"AsciiDoc's literals":      {"|===\n|IP |Domain\n|`192.0.2[.]1` |`+evil[.]example+`\n|===", both},
	"a column of name servers": {"Domain,DNS\nevil.example,ns.a.example", "evil.example doubtful(ns.a.example)"},
	"a table of counts by type": {
		"|Type|Count|Vendor|\n|-|-|-|\n|IP|3|a.example|\n|Domain|4|x|\n|URL|4|y|\n|MD5|4|z|\n\nevil.example", "evil.example",
	},
	"a pattern that is a URL": {
		"type,value\nip,192.0.2.1\npattern,hxxp://a[.]example/*", "192.0.2.1 unsupported(hxxp://a[.]example/*)",
	},
	"columns aligned with tabs": {
		"Name\t\t\tMD5\t\tType\na.sh\t\t\t\t" + md5Hex + "\tScript\ninstaller.tar\t" + otherMD5 + "\tArchive",
		md5Key + " MD5:" + otherMD5,
	},
	"empty cells between tabs": {"ip\tvictim\tdomain\n192.0.2.1\t\tevil.example\n\ta.example\t", both},
	"trailing tabs are no alignment": {
		"ip\tvictim\tdomain\t\n" + strings.Repeat("192.0.2.1\ta.example\t-\n", 100) + "192.0.2.1\t\tevil.example", both,
	},
	"aligned columns below many comments": {
		strings.Repeat("# note\n", 120) + "name\t\tvalue\tvictim\na\t\t\t192.0.2.1\ta.example\ninstaller\tevil.example\tb.example", both,
	},
	"strings as Python prints them": {"ip,host\nb'192.0.2.1',[u'evil.example']", both},
	"a column with its values inside other text": {
		"ip,domain,note\n192.0.2.1,CN=a.example,CN=b.example\n192.0.2.1,<b>c.example</b>,x",
		"192.0.2.1 doubtful(a.example) doubtful(c.example)",
	},
	"a key that another column has inside its text": {"domain,c2\nevil.example,seen at evil.example\n192.0.2.1,", both},
	"an empty cell below a commented header": {
		"#domain\tnote\tstatus\nevil.example\tC2\na.example\t\tallowed", "evil.example benign(a.example)",
	},
	"an empty cell, and a last column with no name": {
		"date\tc2\tvictim\t\n2025-01-01\tevil.example\ta.example\t\n2025-01-02\t\tb.example\tx", "evil.example",
	},
	"a stray tab far above an empty cell": {
		"c2\tvictim\tnote\nevil.example\t\ta.example\tx\n" + strings.Repeat("192.0.2.1\ta.example\tx\n", 110) + "a.example\t\tlegitimate",
		both + " benign(a.example)",
	},
	"quotes in aligned columns": {
		"domain\t\tstatus\t\tnote\n\"evil.example\"\tactive\tC2\na.example\t\tallowed\t\tour \"cdn\"", "evil.example benign(a.example)",
	},
	"a note above a table of one file": {"Note: not malicious\nmd5,name\n" + md5Hex + ",a.exe", "benign(" + md5Key + ")"},
	"where a sample is stored": {
		"md5,sample_path\n" + md5Hex + ",https://a.example/1.zip", md5Key + " doubtful(https://a.example/1.zip)",
	},
	"a threat's Host header": {"md5,C2 host header\n" + md5Hex + ",a[.]example", md5Key + " doubtful(a.example)"},
	"names from a sensor":    {"ip,suricata_http_hostname\n192.0.2.1,a.example", "192.0.2.1 doubtful(a.example)"},
	"a row that has slipped": {
		"name,md5,note,tag\na," + md5Hex + ",n,t\nb,," + otherMD5, md5Key + " doubtful(MD5:" + otherMD5 + ")",
	},
	"paths on a server": {"md5,path on C&C\n" + md5Hex + ",hxxp://a[.]example/x", "http://a.example/x " + md5Key},
	"the type DNS":      {"indicator,type\n192.0.2.1,IPV4\nevil.example,DNS", both},
	"the page of an account": {
		"type,value\ndomain,evil.example\naccount,hxxps://a[.]example/bob\naccount,b.example",
		"evil.example https://a.example/bob unsupported(b.example)",
	},
	"a placeholder in a typed URL": {
		"type,value\nurl,http://a.example/x?<id>\nurl,http://a.example/?e={mail}",
		"http://a.example/?e={mail} doubtful(http://a.example/x?<id>)",
	},
	"a type for the hash": {
		"ip,hash type,hash\n192.0.2.1,imphash," + md5Hex, "192.0.2.1 unsupported(" + md5Key + ")",
	},
}

func TestTables(t *testing.T) { checkSamples(t, tables, lenient, false) }

func TestColumnsAreReadInPlaceOfTheReadersChoice(t *testing.T) {
	checkSamples(t, map[string]sample{
		"CSV":                       {"Title\nvalue,Left side,VICTIM\n192.0.2.9,192.0.2.1,evil.example", both},
		"Markdown":                  {"|left_side|victim|ip|\n|-|-|-|\n|192.0.2.1|evil.example|192.0.2.9|", both},
		"JSON":                      {`[{"leftSide": "192.0.2.1", "victim": "evil.example", "ioc": "192.0.2.9"}]`, both},
		"a table with none of them": {"ip,note\n192.0.2.1,a.example", "192.0.2.1"},
		"a list":                    {"192.0.2.1\nevil.example", both},
	}, Policy{Columns: []string{"left side", "Victim"}}, false)
}

func TestExpiry(t *testing.T) {
	want := time.Date(2025, 4, 1, 0, 0, 0, 0, time.UTC)
	for _, date := range []string{
		"2025-04-01T02:00:00+02:00", "2025-04-01 00:00:00",
		"2025-03-31", "31.03.2025", "3/31/2025", "31/03/2025", "1743465600", "45747",
	} {
		got, err := read("ioc,Valid Until\n192.0.2.1," + date)
		if err != nil || !got.Records[0].ValidUntil.Equal(want) {
			t.Errorf("%s gives %v, %v", date, got, err)
		}
	}
}

func TestMarkings(t *testing.T) {
	for text, want := range map[string]tlp.Level{
		"; tlp-amber\n192.0.2.1":                                     tlp.Amber,
		"Traffic Light Protocol (TLP):\nRED\n192.0.2.1":              tlp.Red,
		"192.0.2.1 # TLP:\u00a0GREEN":                                tlp.Green,
		"TLP,AMBER+STRICT\nvalue,note\n192.0.2.1,a":                  tlp.AmberStrict,
		"value,TLP\n192.0.2.1,white\n192.0.2.2,Green":                tlp.Green,
		"value,tlp\n192.0.2.1,purple":                                tlp.Red,
		"value,tags\n192.0.2.1,\"c2,tlp:amber\"":                     tlp.Amber,
		"|ip|tlp|\n|-|-|\n|192.0.2.1|red|":                           tlp.Red,
		`{"tlp": "amber", "data": [{"ip": "192.0.2.1"}]}`:            tlp.Amber,
		`[{"ip": "192.0.2.1", "tags": [{"name": "TLP:RED"}]}]`:       tlp.Red,
		"note,tlp,value\nx,,192.0.2.1":                               tlp.Unmarked,
		"value,tlp\ngreen.example,":                                  tlp.Unmarked,
		"http://a.example/tlp-red.pdf\ntlp-red.example\n# about TLP": tlp.Unmarked,
	} {
		if got, err := read(text); err != nil || got.TLP != want {
			t.Errorf("%q is marked %q, %v; want %q", text, got.TLP, err, want)
		}
	}
}

func TestFormatNames(t *testing.T) {
	for want, text := range map[string]string{
		"list": lists["labels"].text, "hosts": lists["hosts"].text, "adblock": lists["adblock"].text, "checksums": lists["checksums"].text,
		"csv": tables["semicolons"].text, "tsv": tables["tabs"].text,
		"markdown": tables["Markdown"].text, "json": tables["JSON Lines"].text, "asciidoc": tables["AsciiDoc"].text,
	} {
		if got, err := read(text); err != nil || got.Format != want {
			t.Errorf("got %q, %v; want %s", got.Format, err, want)
		}
	}
}
