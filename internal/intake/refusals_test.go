package intake

import (
	"strings"
	"testing"
)

var refused = map[string]string{
	"192.0.2.1\r\n\r\n192.0.2.300\r\n": `line 3: "192.0.2.300" is not a valid IP address`,
	"- C2: 192.0.2[.]300:443 (old)":    "line 1",
	"192.0.2.1, 192.0.2.300":           `"192.0.2.300"`,
	"192.0.2.010":                      "192.0.2.10 in decimal and 192.0.2.8 in octal",
	"192.0.2":                          "not a valid IP address",
	"192.0.2.xxx":                      "not a valid IP address",
	"192.0.2.1:99999":                  "not a valid IP address",
	"2001:db8::g":                      "not a valid IP address",
	"CVE-2021-1":                       "not a CVE id",
	"htps://a.example/":                "not a valid URL",
	"a..example":                       "not a valid URL",
	"1.23457E+31":                      "rounded by a spreadsheet",
	md5Hex[1:] + "  a.exe":             "31 hexadecimal digits",
	"O" + md5Hex[1:]:                   "not a hexadecimal",
	"sha256:" + md5Hex:                 "labelled SHA256",
	"0.0.0.0 a..example":               "line 1",

	"http://a.example/?b=1,2\nhttp://b.example/?b=3,4":        "one URL or a row of cells",
	"indicator,value\nevil.example,192.0.2.1":                 `line 1: the columns "indicator" and "value" could each be`,
	"a,b\n192.0.2.1,192.0.2.2":                                `"a" and "b" could each be the one to read; name those`,
	"src_ip,dst_ip\n192.0.2.1,192.0.2.2":                      `"src_ip" and "dst_ip"`,
	"victim,note\nbank.example,x":                             `to read "victim", use the columns argument`,
	"type,Type,value\nip,ip,192.0.2.1":                        `the columns "type" and "Type"`,
	"type,value\nip,evil.example":                             `the type column says "ip"`,
	"type,value\nsha256," + md5Hex:                            "labelled SHA256 but has the length of MD5",
	"type,value\nmd5,banana":                                  "not a hexadecimal",
	"type,value\nip,1100100100":                               "write 1.100.100.100",
	"type,value\nurl,http://a.example/x,y":                    "has 3 cells where the header has 2",
	"value,note\nhttp://a.example/x,y,n":                      "has 3 cells",
	"note,value,more\nsee, a.example,192.0.2.1,x":             "has 4 cells",
	"value,note\n192.0.2.1,\"a\nb\"\n192.0.2.300,c":           `line 4: "192.0.2.300"`,
	"value,note\n192.0.2.1,a\n192.0.2.300,ioc":                `line 3: "192.0.2.300"`,
	"id,value,source\n192.0.2.1,https://vendor.example":       "fewer cells",
	"value,type\nhttp://a.example/x;url":                      "several cells",
	"[\n{\"ip\": \"192.0.2.1\"},\n{\"ip\": \"192.0.2.300\"}]": `line 3: "192.0.2.300"`,

	"// exported\n{\n\"type\": \"bundle\"}":             "looks like STIX",
	"From: a friend\n<stix:STIX_Package/>":              "looks like STIX",
	"{\n\n,}":                                           "line 3: malformed JSON",
	`{"name": "a"}`:                                     "holds no address",
	"# a\nimport os\nos.name":                           "a program",
	`{"homepage": "https://a.example", "files": ["a"]}`: "holds no address",
	strings.Repeat("ip,", 1001) + "\n192.0.2.1,":        "more than 1000 columns",
	"```json\n[{\"ip\": \"192.0.2.1\"}]\n```":           "JSON after other text",
	"<rss/>":                                           "<rss>",
	"<!DOCTYPE html><html>a.example</html>":            "web page",
	"From: a@b.example\nTo: c@d.example\n\nHi":         "text_sources",
	"\nThe loader then calls evil[.]example at night.": "line 2: its values all stand inside sentences",
	"# a\nhello\nworld":                                "it holds no address",
	"PK\x03\x04\x00":                                   "damaged",
	"%PDF-1.7":                                         "PDF",
	"a\nb\x00":                                         "line 2: not text",
}

func TestBadInputIsAnErrorThatSaysWhereAndWhy(t *testing.T) {
	for text, want := range refused {
		if got := refusal([]byte(text)); !strings.Contains(got, want) || strings.HasPrefix(got, "no error") {
			t.Errorf("%.60q gives %s; want an error with %q", text, got, want)
		}
	}
}
