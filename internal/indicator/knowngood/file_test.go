package knowngood

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"terraform-provider-threatintel/internal/testsupport/samples"
)

func TestPlainListsAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("192.0.2.0/24\r\ncorp.example\r\n")
	for name, file := range map[string]string{
		"clean":       "192.0.2.0/24\ncorp.example\n",
		"windows":     "\ufeff192.0.2.0/24\r\n\r\nCORP.EXAMPLE",
		"old mac":     "# ours\r192.0.2.0/24\rcorp.example\r",
		"utf-16":      utf16,
		"comments":    "; evil.example\n// evil.example\n 192.0.2.0/24 // office, first floor\ncorp.example\t# not evil.example\n",
		"spreadsheet": "\"192.0.2.0/24\",,\n,,\n\"corp.example\",,\n",
		"header":      "address\n192.0.2.0/24\ncorp.example\n",
		"title":       "Our networks, as of 01.02.2026\n======\n\nValue;Site\n192.0.2.0/24;Office, first floor\ncorp.example;\n",
		"remarks": "192.0.2.0/24,office,2026-01-02 10:00:00,7.5\n" +
			"corp.example,\"ticket #5,\nnot evil.example\",soc@evil.example,\n",
		"named remarks":        "id\tsource\tvalue\n1\tevil.example\t192.0.2.0/24\n2\tevil.example\tcorp.example\n",
		"after a space":        "192.0.2.0/24   Office network\ncorp.example - our site\n",
		"markdown":             "| Host | Why |\n|---|---|\n| 192.0.2.0/24 | office |\n| corp.example | site |\n",
		"column for each kind": "ip;domain\n192.0.2.0/24;\n;corp.example\n",
		"commented out":        "192.0.2.0/24 ; office\n;evil.example\ncorp.example\n",
		"mixed separators":     "198.51.100.1, 192.0.2.0/24; corp.example\n",
		"one line":             "192.0.2.0/24 ; corp.example",
	} {
		t.Run(name, func(t *testing.T) {
			set := setFrom(t, file, false)
			expect(t, set, Own, "192.0.2.9 a.corp.example")
			expect(t, set, None, "evil.example")
		})
	}
}

func TestADoubtfulLineIsAnError(t *testing.T) {
	for file, want := range map[string]string{
		"192.0.2.300\n192.0.2.1":                        `line 1: "192.0.2.300"`,
		"corpexample\n192.0.2.1":                        `line 1: "corpexample"`,
		"corp,example\n192.0.2.1":                       `line 1: "corp"`,
		"Corp..example\n192.0.2.1":                      `line 1: "Corp..example"`,
		"Office 192.0.2.0/24\n192.0.2.1":                `line 1: "Office 192.0.2.0/24"`,
		"192.0.2.1\nPartners\n192.0.2.2":                "start a heading or a remark with #",
		"ip,note\n192.0.2.1,a\nlocalhost,b":             `line 3: "localhost"`,
		"ip,note\n192.0.2.1,a\n,b":                      `line 3: "b"`,
		"192.0.2.1,192.0.2.300":                         `line 1: "192.0.2.300"`,
		"192.0.2.1,a.example\n192.0.2.2,bexample":       `line 2: "bexample"`,
		"192.0.2.1,a\n192.0.2.2,b\n192.0.2.3,c.example": `line 3: "c.example" could be an entry`,
		"source,destination\n192.0.2.1,192.0.2.2":       `line 2: "192.0.2.1" is an address`,
		"192.0.2.1 - 192.0.2.9":                         "line 1",
		"192.0.2.0 /24":                                 "line 1",
		"192.0.2.0 255.255.255.0":                       "line 1",
		"192.0.2.0,255.255.255.0":                       "length or mask",
		"network,prefix length\n192.0.2.0,24":           `line 2: "24" could be the length`,
		"start_ip,end_ip\n192.0.2.1,192.0.2.9":          `the column "end_ip"`,
		"192.0.2.1,\"office\n192.0.2.2,shop":            "line 1: a quotation mark",
	} {
		if _, err := NewBuilder().AddFile("good", []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", file, err, want)
		}
	}
}

func warningListOf(listType, attributes string, entries ...string) string {
	list, _ := json.MarshalIndent(entries, "", " ")
	names, _ := json.Marshal(strings.Fields(attributes))
	return fmt.Sprintf(`{"name": "a list", "type": %q, "matching_attributes": %s, "list": %s}`, listType, names, list)
}

func TestWarningListsOfEveryType(t *testing.T) {
	const hash = "abcdef00000000000000000000000000"
	for name, test := range map[string]struct{ file, covered, others string }{
		"cidr": {warningListOf("cidr", "ip-dst", "192.0.2.0/25", "2001:db8::1"), "192.0.2.9 http://192.0.2.9/a 2001:db8::1", "192.0.2.128"},
		"hostname": {
			warningListOf("hostname", "domain", "a.example", ".b.example", "test", "*-files.c.example", "d.example/login", "192.0.2.1"),
			"a.example x.a.example/y x.b.example x.test https://my-files.c.example/a d.example/login 192.0.2.1",
			"xa.example c.example d.example my-files.c.example.evil.example evil.example/my-files.c.example",
		},
		"string": {
			warningListOf("string", "", "A.example", ".b.example", "COM", "3::", "soc@c.example", "192.0.2.1", "https://d.example/a", hash),
			"a.example http://a.example/ x.b.example 192.0.2.1 https://d.example/a " + hash,
			"x.a.example a.example/upload evil.com c.example d.example",
		},
		"substring": {
			warningListOf("substring", "domain|ip url", "Sandbox.example", "/wp-json/", "192.0.2.", "abcdef"),
			"sandbox.example mysandbox.example.net http://a.example/WP-JSON/b 192.0.2.77", "sand.example 192.0.21.1 " + hash,
		},
		"regex": {
			warningListOf("regex", "", `/^CDN\d+\.example$/i`, `^198\.51\.100\.\d$`, `#^https?:\/\/a\.example/ok#`, "/^abcdef0+$/"),
			"cdn12.example 198.51.100.7 http://a.example/ok " + hash, "cdn.example 198.51.100.17 http://a.example/no",
		},
		"about other things": {warningListOf("regex", "phone-number", `/\d+(?=x)/`, `/\d/`), "", "192.0.2.1 a1.example"},
	} {
		t.Run(name, func(t *testing.T) {
			set := setFrom(t, test.file, false)
			expect(t, set, Own, test.covered)
			expect(t, set, None, test.others)
		})
	}
}

func TestAWarningListsOddEntriesAreSkippedAndCounted(t *testing.T) {
	entries := append(slices.Repeat([]string{"not a name"}, 2*maxErrors), "a.example")
	builder := NewBuilder()
	contents, err := builder.AddFile("good", []byte(warningListOf("hostname", "", entries...)))
	if err != nil || contents.Entries != 1 || contents.Skipped != 2*maxErrors || len(contents.SkipReasons) != maxErrors {
		t.Errorf("got %+v, %v", contents, err)
	}
	expect(t, builder.Set(false), Own, "a.example")
}

func TestPublishedWarningLists(t *testing.T) {
	for name, covered := range map[string]string{
		"cloudflare":    "104.16.1.1 2606:4700::1",
		"empty-hashes":  "d41d8cd98f00b204e9800998ecf8427e da39a3ee5e6b4b0d3255bfef95601890afd80709",
		"rfc1918":       "10.1.2.3 http://192.168.0.1/a",
		"url-shortener": "adf.ly https://youtu.be/a",
	} {
		t.Run(name, func(t *testing.T) {
			set := setFrom(t, string(samples.Read(t, "warninglists/"+name+".json")), false)
			expect(t, set, Own, covered)
			expect(t, set, None, "192.0.2.1 evil.example")
		})
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"192.0.2.1\r\n\r\n192.0.2.300\r\n":                    `line 3: "192.0.2.300"`,
		"1\x009\x002\x00":                                     "not a text file",
		"{\n\"list\": [\n\"a.example\",\n":                    "line 4: the JSON is broken",
		`{"type": "bundle", "objects": []}`:                   "not a MISP warning list",
		`{"type": "cidr", "list": [7]}`:                       "line 1: an entry must be a string",
		warningListOf("wildmask", "", "a"):                    `its type "wildmask" is not`,
		warningListOf("cidr", "", "a.example", "10.0.0.0/33"): `line 3: "10.0.0.0/33"`,
		warningListOf("hostname", "", "a b"):                  `line 2: "a b"`,
		warningListOf("regex", "", "/a(?=b)/"):                `line 2: "/a(?=b)/" is not a regular expression`,
	} {
		if _, err := NewBuilder().AddFile("good", []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", file, err, want)
		}
	}
}

func FuzzAddFile(f *testing.F) {
	f.Add("192.0.2.0/24 # ours\n*.corp.example")
	for _, listType := range []string{"string", "substring", "hostname", "cidr", "regex"} {
		f.Add(warningListOf(listType, "", "a.example", "192.0.2.1", "/a/i", "*a.b"))
	}
	f.Fuzz(func(t *testing.T, file string) {
		builder := NewBuilder()
		if _, err := builder.AddFile("good", []byte(file)); err != nil {
			return
		}
		set := builder.Set(false)
		for _, value := range []string{"192.0.2.1", "http://a.example/b"} {
			if key := keyOf(t, value); (set.Covers(key) == None) != (set.Why(key) == "") {
				t.Errorf("Covers and Why disagree about %s", value)
			}
		}
	})
}
