package misp_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/format/misp"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/testsupport/readtest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

const md5 = "0123456789abcdef0123456789abcdef"

func attribute(kind, value string, more ...string) string {
	return fmt.Sprintf(`{%s}`, strings.Join(append(more, fmt.Sprintf(`"value": %q, "type": %q`, value, kind)), ", "))
}

func list(attributes ...string) string {
	return `"Attribute": [` + strings.Join(attributes, ",\n") + `]`
}

func event(members string) string { return `{"Event": {"info": "A campaign", ` + members + `}}` }

func mustParse(t *testing.T, text string) *record.Document {
	t.Helper()
	document, err := misp.Parse([]byte(text))
	if err != nil || !misp.Recognise([]byte(text)) {
		t.Fatalf("%s is not read, or not recognised: %v", text, err)
	}
	return document
}

var (
	domain = attribute("domain", "a.example")
	events = map[string]struct{ members, want string }{
		"composites": {
			list(attribute("domain|ip", "a.example|192.0.2.1"), attribute("ip-dst|port", "2001:db8::1|443"),
				attribute("filename|md5", "a|b.exe|"+md5), attribute("hostname|port", "b.example|80"), attribute("regkey|value", "HKLM|1")),
			"192.0.2.1 2001:db8::1 a.example b.example MD5:" + md5 + " unsupported(HKLM|1)",
		},
		"a sample": {list(attribute("malware-sample", "a.exe|"+md5, `"data": "TLP+RED"`)), "MD5:" + md5},
		"a port":   {list(attribute("ip-dst", "192.0.2.1:8080")), "192.0.2.1"},
		"defanged": {list(attribute("url", "hXXps://a[.]example/x ")), "https://a.example/x"},
		"other hashes": {
			list(attribute("imphash", md5), attribute("filename|ssdeep", "a|3:x")), "unsupported(" + md5 + ") unsupported(3:x)",
		},
		"other kinds": {
			list(attribute("filename", "a.zip"), attribute("ip-src", "192.0.2.0/24"), attribute("uri", "/a.php"),
				attribute("new", "b.example")),
			"unsupported(a.zip) unsupported(192.0.2.0/24) unsupported(/a.php) unsupported(b.example)",
		},
		"near misses": {list(attribute("ip-src", "192.0.2.300"), attribute("sha1", md5)), "bad_value(192.0.2.300) bad_value(" + md5 + ")"},
		"free text": {
			list(attribute("text", "a[.]example"), attribute("text", "A loader"), attribute("comment", "b.example"),
				attribute("text", "Trojan.Agent", `"category": "Antivirus detection"`), attribute("text", "CVE-2024-3400")),
			"CVE-2024-3400 doubtful(a.example)",
		},
		"links": {
			list(attribute("link", "http://a.example/1"),
				attribute("url", "http://a.example/2", `"category": "External analysis", "to_ids": true`),
				attribute("md5", md5, `"category": "External analysis"`)),
			"MD5:" + md5 + " reference(http://a.example/1) reference(http://a.example/2)",
		},
		"the flag used": {
			list(attribute("domain", "a.example", `"to_ids": "1"`), attribute("domain", "b.example", `"to_ids": false`),
				attribute("vulnerability", "cve-2024-3400", `"to_ids": 0`)),
			"a.example CVE-2024-3400 not_for_detection(b.example)",
		},
		"the flag unused":  {list(attribute("domain", "a.example", `"to_ids": false`)), "unflagged(a.example)"},
		"a cleared event":  {list(attribute("domain", "a.example", `"Tag": ["c2"]`)) + `, "Tag": ["x", "false-positive"]`, "benign(a.example)"},
		"a cleared object": {`"Object": [{"comment": "Do not block", ` + list(domain) + `}]`, "benign(a.example)"},
		"deleted":          {list(attribute("domain", "a.example", `"deleted": true`)), "withdrawn(a.example)"},
		"a deleted object": {
			`"Object": [{` + list(attribute("domain", "a.example", `"deleted": false`)) + `, "deleted": "1"}]`, "withdrawn(a.example)",
		},
		"a section":  {`"Object": [{` + list(attribute("md5", md5)) + `, "name": "pe-section"}]`, "unsupported(" + md5 + ")"},
		"a victim":   {`"Object": [{"name": "victim", ` + list(domain) + `}]`, "doubtful(a.example)"},
		"a proposal": {list() + `, "ShadowAttribute": [` + domain + `]`, "doubtful(a.example)"},
		"benign": {
			list(attribute("domain", "a.example", `"Tag": [{"name": "false-positive"}]`),
				attribute("md5", md5, `"comment": "Legitimate loader"`),
				attribute("domain", "b.example",
					`"Tag": [{"name": "false-positive:risk=\"low\""}], "comment": "Legitimate, but compromised"`)),
			"b.example benign(a.example) benign(MD5:" + md5 + ")",
		},
		"copies and galaxies": {
			`"Object": [{"ObjectReference": [{"Attribute": ` + domain + `}]}], "Galaxy": [{"GalaxyCluster": [` + domain + `]}]`, "",
		},
	}
)

func TestEvents(t *testing.T) {
	for name, test := range events {
		text := event(test.members)
		if got, marking := readtest.Summary(t, text), readtest.Read(t, text).TLP; got != test.want || marking != tlp.Unmarked {
			t.Errorf("%s gives %q, marked %q; want %q", name, got, marking, test.want)
		}
	}
}

func TestWrappers(t *testing.T) {
	one, other := event(list(domain)), event(list())
	for _, text := range []string{
		one, `{` + list(domain) + `}`, `[` + other + `,` + one + `]`, other + "\r\n" + one + "\r\n",
		`{"response": [` + one + `]}`, `{"response": {"Event": [{` + list(domain) + `}]}}`, `{"Attribute": ` + domain + `}`,
		`{"response": {` + list(attribute("domain", "a.example", `"Event": {"info": "x"}, "Object": {"name": "url"}`)) + `}}`,
		`{"response": [{"Object": {` + list(domain) + `}}]}`,
	} {
		if got := readtest.Summary(t, text); got != "a.example" {
			t.Errorf("%s gives %q", text, got)
		}
	}
}

func TestMarkings(t *testing.T) {
	for members, want := range map[string]tlp.Level{
		`"Tag": [{"name": "tlp:clear"}, {"name": "PAP:RED"}]`:                tlp.Clear,
		`"Tag": ["tlp:amber+strict"]`:                                        tlp.AmberStrict,
		`"Tag": [{"name": "tlp:unclear"}]`:                                   tlp.Red,
		`"EventTag": [{"Tag": {"name": "tlp:green"}}]`:                       tlp.Green,
		`"info": "[TLP:AMBER] A campaign"`:                                   tlp.Amber,
		list(attribute("comment", "Keep to TLP\nRED")):                       tlp.Red,
		list(attribute("mutex", "m", `"Tag": [{"name": "tlp:amber"}]`)):      tlp.Amber,
		list(attribute("md5", md5, `"deleted": true, "comment": "TLP=RED"`)): tlp.Red,
	} {
		if got := readtest.Read(t, event(members)).TLP; got != want {
			t.Errorf("%s is %q, want %q", members, got, want)
		}
	}
}

func TestWhatAValueInherits(t *testing.T) {
	const green, rated = `"Tag": ["tlp:green"]`, `"Tag": ["tlp:red", "misp:confidence-level=\"rarely-confident\""]`
	for text, want := range map[string]string{
		event(list(attribute("domain", "a.example", `"comment": "C2"`)) + "," + green):          "A campaign|C2|GREEN|0 false",
		event(list(attribute("domain", "a.example", rated)) + "," + green):                      "A campaign||RED|25 true",
		event(list(domain, attribute("domain", "b.example", rated)) + "," + green):              "A campaign||GREEN|0 false",
		event(list(domain)+","+green) + event(list()+","+rated):                                 "A campaign||GREEN|0 false",
		event(list(domain, attribute("comment", "All TLP:AMBER")) + "," + green):                "A campaign||AMBER|0 false",
		`{` + list(attribute("domain", "a.example", `"Event": {"info": "E", `+rated+`}`)) + `}`: "E||RED|25 true",
	} {
		c := readtest.Read(t, text).Records[0].Context
		if got := fmt.Sprintf("%s|%s|%s|%d %t", c.Heading, c.Remark, c.TLP, c.Confidence, c.Rated); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestAValueHasItsOwnLine(t *testing.T) {
	values := mustParse(t, event("\r\n"+list(domain, attribute("mutex", "m", "\n\"x\": null")))).Records
	if len(values) != 2 || values[0].Line != 2 || values[1].Line != 4 {
		t.Errorf("got %+v, want lines 2 and 4", values)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"{\"Event\":\n{" + list(domain):                           "line 2: malformed JSON: the document ends too early",
		event(list(domain)) + "\n]":                               "line 2: malformed JSON",
		`{"x": {` + list(domain) + `}}`:                           "not a MISP export",
		`{"00000001-0000-4000-8000-000000000000": {"info": "x"}}`: "manifest",
		strings.Repeat(`{"Event":`, 300):                          "limit of 256 levels",
	} {
		if _, err := misp.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "example") {
			t.Errorf("%.80s gives %v, want %q", text, err, want)
		}
	}
}

func TestOtherJSONIsNotRecognised(t *testing.T) {
	for _, text := range []string{`[{"Event": "login", "Attribute": "x"}]`, `{"type": "bundle"}`, `# "Attribute": [`} {
		if misp.Recognise([]byte(text)) {
			t.Errorf("%s is taken for MISP", text)
		}
	}
}

func TestIsType(t *testing.T) {
	for name, want := range map[string]bool{"ip-dst|port": true, "SHA256": true, "email-src": true, "text": true, "ipv4": false,
		"": false} {
		if misp.IsType(name) != want {
			t.Errorf("IsType(%q) is not %v", name, want)
		}
	}
}

func TestPublishedEvents(t *testing.T) {
	for name, want := range map[string]string{
		"eset/signsight-signsight-misp-event.json":                    "0 keys, map[reference:1 unflagged:9]",
		"eset/turla-misp-turla-comrat-v4-event.json":                  "0 keys, map[reference:1 unflagged:31 unsupported:5]",
		"eset/turla-misp-turla-crutch-event.json":                     "0 keys, map[reference:1 unflagged:9 unsupported:7]",
		"eset/turla-misp-turla-wateringhole-armenia-event.json":       "0 keys, map[reference:1 unflagged:14]",
		"infobloxopen/misp-0dbb179a-1c8c-4e7c-a264-2440414dbac8.json": "23 keys, map[]",
		"infobloxopen/misp-aacc7574-34ba-40fa-b39c-b682cea1387b.json": "28 keys, map[]",
		"infobloxopen/misp-bf89f592-eaf5-4e0e-b4dc-b0003f3e437d.json": "56 keys, map[]",
	} {
		file, held := readtest.Read(t, string(samples.Read(t, "ioc-files/"+name))), map[intake.Reason]int{}
		for _, each := range file.Held {
			held[each.Rule.Reason]++
		}
		if got := fmt.Sprintf("%d keys, %v", len(file.Keys), held); got != want {
			t.Errorf("%s gives %s; want %s", name, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range events {
		f.Add(event(test.members))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text += "\n" + event(`"Tag": [{"name": "tlp:red"}]`)
		if document, err := misp.Parse([]byte("\ufeff" + text)); err == nil {
			readtest.CheckSound(t, text, document)
			if document.PartTLP != tlp.Red {
				t.Errorf("a late marking reads as %q", document.TLP)
			}
		}
	})
}
