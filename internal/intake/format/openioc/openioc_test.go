package openioc_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/indicator/tlp"
	"terraform-provider-threatintel/internal/intake/format/openioc"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/testsupport/readtest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

const md5 = "0123456789abcdef0123456789abcdef"

func compare(attributes, term, content string) string {
	return fmt.Sprintf("\n"+`<IndicatorItem %s><Content>%s</Content><Context search=%q/></IndicatorItem>`, attributes, content, term)
}

func is(term, content string) string { return compare(`condition="is" negate="false"`, term, content) }

func all(items string) string { return `<Indicator operator="AND">` + items + `</Indicator>` }

func version10(items string) string {
	return `<ioc xmlns="http://schemas.mandiant.com/2010/ioc"><definition><Indicator operator="OR">` + items +
		`</Indicator></definition></ioc>`
}

func version11(items string) string {
	return `<?xml version="1.0" encoding="us-ascii"?><OpenIOC><criteria><Indicator>` + items + `</Indicator></criteria></OpenIOC>`
}

func mustParse(t *testing.T, text string) *record.Document {
	t.Helper()
	document, err := openioc.Parse([]byte(text))
	if err != nil || !openioc.Recognise([]byte(text)) {
		t.Fatalf("%s is not read, or not recognised: %v", text, err)
	}
	return document
}

var definitions = map[string]struct{ items, want string }{
	"keys": {
		is("PortItem/remoteIP", "192.0.2.1") + is("DnsEntryItem/RecordData/IPv4Address", "192.0.2.2") + is("Network/DNS", "a.example") +
			is("dnsLookupEvent/hostname", "B.example") + is("UrlHistoryItem/URL", "http://c.example/?a&amp;b") +
			is("ServiceItem/pathmd5sum", md5),
		"192.0.2.1 192.0.2.2 a.example b.example http://c.example/?a&b MD5:" + md5,
	},
	"a nested group": {
		`<Indicator operator="AND">` + is("FileItem/Md5sum", md5) + is("FileItem/SizeInBytes", "7") + `</Indicator>`, "MD5:" + md5,
	},
	"a route": {
		is("RouteEntryItem/Destination", "a.example") + is("RouteEntryItem/Destination", "192.0.2.1"), "192.0.2.1 a.example",
	},
	"an address and its port": {all(is("PortItem/remoteIP", "192.0.2.1") + is("PortItem/remotePort", "80")), "192.0.2.1"},
	"one of several conditions": {
		all(`<Indicator operator="OR">`+is("Network/DNS", "a.example")+`</Indicator>`+is("Network/UserAgent", "x")) +
			is("Network/DNS", "b.example"),
		"b.example doubtful(a.example) unsupported(x)",
	},
	"a renamed program": {
		all(is("FileItem/Md5sum", md5) + compare(`condition="isnot"`, "FileItem/FileName", "a")), "doubtful(MD5:" + md5 + ")",
	},
	"a group of one": {
		all(`<Indicator operator="OR">` + is("Network/DNS", "a.example") + is("ProcessItem/arguments", "x") + `</Indicator>`),
		"a.example unsupported(x)",
	},
	"comments": {
		strings.Replace(is("Network/DNS", "a.example"), "<Content>", "<Comment>Do not block</Comment><Content>", 1) +
			compare(`id="7"`, "Network/DNS", "b.example") + `<param ref-id="7" name="comment"><value>benign</value></param>`,
		"benign(a.example) benign(b.example)",
	},
	"negated": {
		compare(`condition="isnot"`, "Network/DNS", "a.example") + compare(`condition="containsnot"`, "Network/DNS", "b.example") +
			compare(`condition="is" negate="true"`, "Network/DNS", "c.example") + `<Indicator negate="1">` +
			is("Network/DNS", "d.example") +
			`</Indicator>` + is("Network/DNS", "e.example"),
		"e.example",
	},
	"partial": {
		compare(`condition="contains"`, "PortItem/remoteIP", "192.0.2.1") + compare(`condition="ends-with"`, "Network/DNS", "a.example") +
			compare(`condition="matches"`, "Network/DNS", "b.example") + compare(`condition="contains"`, "Network/DNS", "evil"),
		"doubtful(192.0.2.1) doubtful(a.example) unsupported(b.example) unsupported(evil)",
	},
	"other kinds": {
		is("FileItem/FileName", "a.zip") + is("PortItem/localIP", "192.0.2.1") + is("SystemInfoItem/domain", "a.example") +
			is("Network/URI", "/gate.php") + is("FileItem/PEInfo/Sections/Section/Md5sum", md5),
		"unsupported(a.zip) unsupported(192.0.2.1) unsupported(a.example) unsupported(/gate.php) unsupported(" + md5 + ")",
	},
	"values in the ids": {
		compare(`id="a.example"`, "Network/DNS", "") + compare(`id="`+md5+`"`, "FileItem/Md5sum", "") +
			compare(`id="01234567-89ab-cdef-0123-456789abcdef"`, "FileItem/Md5sum", "") +
			compare(`id="b.example"`, "Network/DNS", "c.example") +
			compare(`id="01234567-89ab-cdef-0123-456789abcdef"`, "Network/DNS", "") + compare(`id="7"`, "PortItem/remoteIP", ""),
		"a.example c.example MD5:" + md5,
	},
	"a near miss": {is("FileItem/Sha256sum", md5), "bad_value(" + md5 + ")"},
}

func TestDefinitions(t *testing.T) {
	for name, test := range definitions {
		for version, wrap := range map[string]func(string) string{"1.0": version10, "1.1": version11} {
			document := mustParse(t, wrap(test.items))
			if got := readtest.Summary(t, wrap(test.items)); got != test.want || document.Version != version {
				t.Errorf("%s in %s gives %q and version %s; want %q", name, version, got, document.Version, test.want)
			}
		}
	}
}

func TestMarkings(t *testing.T) {
	for body, want := range map[string]tlp.Level{
		`<short_description>[TLP:AMBER] A campaign</short_description>`: tlp.Amber,
		`<links><link rel="tlp">green</link></links>`:                   tlp.Green,
		`<link rel="TLP" href="https://www.first.org/tlp">red</link>`:   tlp.Red,
		`<param name="tlp"><value type="string">amber</value></param>`:  tlp.Amber,
		`<!-- TLP:RED -->`:            tlp.Red,
		`<link rel="team">red</link>`: tlp.Unmarked,
	} {
		if got := mustParse(t, "<ioc>"+body+"</ioc>").TLP; got != want {
			t.Errorf("%s is %q, want %q", body, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{"<html/>": "the root is <html>", "<ioc>\n<a></ioc>": "line 2: malformed XML: an end tag"} {
		if _, err := openioc.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestPublishedDefinitions(t *testing.T) {
	for name, want := range map[string]int{
		"APT12-2384c8ce-6eca-4d06-8aa4-151b53d9a6bc": 12, "APT17-7b9e87c5-b619-4a13-b862-0145614d359a": 21,
		"APT18-0ae061d7-c624-4a84-8adf-00281b97797b": 1, "APT28-e1cbf7ca-4938-4d3c-a7e6-3ff966516191": 12,
	} {
		if got := len(readtest.Read(t, string(samples.Read(t, "ioc-files/mandiant/"+name+".ioc"))).Keys); got != want {
			t.Errorf("%s gives %d keys; want %d", name, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range definitions {
		f.Add(test.items)
	}
	f.Fuzz(func(t *testing.T, items string) {
		text := version10(items)
		if document, err := openioc.Parse([]byte(text)); err == nil {
			readtest.CheckSound(t, text, document)
		}
	})
}
