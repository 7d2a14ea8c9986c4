package stix_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"terraform-provider-threatintel/internal/base/jsonwalk"
	"terraform-provider-threatintel/internal/base/textcode"
	"terraform-provider-threatintel/internal/indicator"
	"terraform-provider-threatintel/internal/intake"
	"terraform-provider-threatintel/internal/intake/field"
	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/intake/record"
	"terraform-provider-threatintel/internal/testsupport/readtest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

const (
	md5Hex    = "d41d8cd98f00b204e9800998ecf8427e"
	sha256Hex = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
)

// reading is a document with the values of its keys and of what it skips, each joined by spaces.
type reading struct{ text, keys, skipped string }

func mustParse(t *testing.T, text string) *record.Document {
	t.Helper()
	document, err := stix.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return document
}

// parseText reads text that is UTF-8 already, whatever it declares.
func parseText(text string) (*record.Document, error) {
	return stix.Parse([]byte(textcode.ByteOrderMark + strings.TrimPrefix(text, textcode.ByteOrderMark)))
}

func summarise(t *testing.T, text string) (keys, skipped string) {
	t.Helper()
	file := readtest.Read(t, text)
	var keyValues, skippedValues []string
	for _, key := range file.Keys {
		keyValues = append(keyValues, key.Value)
	}
	for _, item := range file.Held {
		skippedValues = append(skippedValues, item.Text())
	}
	return strings.Join(keyValues, " "), strings.Join(skippedValues, " ")
}

func checkReadings(t *testing.T, wrap func(string) string, readings map[string]reading) {
	t.Helper()
	for name, want := range readings {
		t.Run(name, func(t *testing.T) {
			if keys, skipped := summarise(t, wrap(want.text)); keys != want.keys || skipped != want.skipped {
				t.Errorf("keys %q, skipped %q; want %q, %q", keys, skipped, want.keys, want.skipped)
			}
		})
	}
}

func TestPublicSamplesGiveTheirListedKeys(t *testing.T) {
	var expected map[string][]indicator.Key
	if err := json.Unmarshal(samples.Read(t, "expected-indicators.json"), &expected); err != nil || len(expected) == 0 {
		t.Fatalf("no expected keys: %v", err)
	}
	for name, want := range expected {
		if !strings.HasPrefix(name, "stix") {
			continue
		}
		var got []indicator.Key
		for _, each := range mustParse(t, string(samples.Read(t, name))).Records {
			if each.IsKey() && !each.Facts.Has(record.Conditional|record.OfVictim|record.Withdrawn) {
				got = append(got, each.Key)
			}
		}
		if got = indicator.Sort(got); !slices.Equal(got, indicator.Merge(want)) {
			t.Errorf("%s gives %v, want %v", name, got, want)
		}
	}
}

func TestPublicSamplesWithTraps(t *testing.T) {
	samples.Path(t, "") // Skips here, since a subtest cannot skip its parent.
	checkReadings(t, func(name string) string { return string(samples.Read(t, name)) }, map[string]reading{
		"a /32 in a socket": {"stix1/cidr32-socket-address.xml", "203.0.113.33", ""},
		"a hash too long": {
			"stix1/v11-hash-list-bad-length.xml",
			"MD5:00112233445566778899aabbccddeeff MD5:abcdef1234567890abcdef1234567890", "01234567890abcdef01234567890abcdef",
		},
		"an escaped quote": {
			"stix2/v21-escaped-quote.json",
			"http://example.com/foo/malicious1.html http://example.com/foo/malicious3.html", "'http://example.com/foo/malicious2.html",
		},
	})
}

func TestVersions(t *testing.T) {
	for text, want := range map[string]string{
		`<STIX_Package/>`:                      "1.0",
		`<STIX_Package version="1.1.1"/>`:      "1.1.1",
		`<STIX_Package version="stix-1.2.1"/>`: "1.2.1",
		`<STIX_Package xmlns="http://docs.oasis-open.org/cti/ns/stix/core-1"/>`: "1.2.1",

		`{"objects": [], "spec_version": "2.0", "type": "bundle"}`: "2.0",
		`{"type": "bundle"}`: "2.1",
		bundle(`{"spec_version": "2.1"}, {"spec_version": "2.0"}`):   "2.1",
		`{"type": "tool", "id": "tool--1", "created": "2020-01-01"}`: "2.0",
	} {
		if got := mustParse(t, text).Version; got != want {
			t.Errorf("%s has version %q, want %q", text, got, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	const url = "http://example.com/§"
	declaring := func(label string) string {
		return `<?xml version="1.0" encoding="` + label + `"?>` + stixPackage(uri("", url))
	}
	for _, test := range []struct {
		text     string
		encoding encoding.Encoding
	}{
		{declaring("ISO-8859-1"), charmap.ISO8859_1},
		{declaring("windows-1251"), charmap.Windows1251},
		{declaring("Shift_JIS"), japanese.ShiftJIS},
		{declaring("IBM850"), charmap.CodePage850},
		{declaring("UTF-16"), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		{declaring("UTF-8"), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{declaring("utf-16"), unicode.UTF8},
		{declaring("ISO-8859-1"), unicode.UTF8BOM},
		{bundle(observable("url", url)), unicode.UTF8BOM},
		{bundle(observable("url", url)), unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	} {
		encoded, err := test.encoding.NewEncoder().String(test.text)
		if err != nil {
			t.Fatal(err)
		}
		fromBytes := mustParse(t, encoded)
		if text := textcode.Text([]byte(encoded)); text != test.text {
			t.Errorf("%.45s in %v has the text %q", test.text, test.encoding, text)
		}
		fromText, err := parseText("\ufeff" + test.text)
		if keys, _ := summarise(t, encoded); keys != url || err != nil || !reflect.DeepEqual(fromBytes, fromText) {
			t.Errorf("%.45s in %v gives %v, and as text %v, %v", test.text, test.encoding, fromBytes, fromText, err)
		}
	}
}

func TestErrorsGiveTheLineAndQuoteNothing(t *testing.T) {
	for text, want := range map[string]string{
		" ":              "empty",
		"<\x00?\x00":     "UTF-16 with a byte-order mark",
		"\x00<\x00?":     "UTF-16 with a byte-order mark",
		"marked.example": "neither XML",
		"<STIX_Package>\n<marked>\n</STIX_Package>":   "line 3: malformed XML: an end tag",
		"<STIX_Package>\n<a b=marked/>":               "line 2: malformed XML: a broken tag",
		"<STIX_Package>\n\n<a>marked":                 "line 3: malformed XML: the document ends",
		"<STIX_Package>\n/?a&marked=1</STIX_Package>": "line 2: malformed XML: an entity",
		"<STIX_Package>\n\xe9</STIX_Package>":         "line 2: malformed XML: bytes that are not UTF-8",
		"<STIX_Package/>\n<STIX_Package/>":            "line 2: malformed XML: a second root",
		"<STIX_Package/>\n<!<marked/>":                "line 2: malformed XML: a broken tag",
		"<STIX_Package/>\nmarked":                     "line 2: malformed XML: text outside",
		`<?xml version="1.0" encoding="marked"?><a/>`: "unknown encoding",
		"{\n\"a\": 1,\n\"b\": marked}":                "line 3: malformed JSON",
		"{\"a\": \"marked\n\"}":                       "line 1: malformed JSON: a line break",
		"{\n\"a\": [":                                 "line 2: malformed JSON: the document ends",
		bundle("") + "\n" + bundle(""):                "line 2: malformed JSON: more follows",
		bundle("\n\"marked\""):                        "line 2: a bundle's",

		`<!DOCTYPE a [<!ENTITY e "marked">]><STIX_Package>&e;</STIX_Package>`:            "never expanded",
		`<!DOCTYPE a [<!ENTITY e SYSTEM "marked.txt">]><STIX_Package>&e;</STIX_Package>`: "never expanded",

		stixPackage(strings.Repeat("<a>", jsonwalk.MaxDepth)):                               "limit of 256 levels",
		strings.Repeat("[", jsonwalk.MaxDepth+1) + strings.Repeat("]", jsonwalk.MaxDepth+1): "limit of 256 levels",
		bundle(`{"a_refs": [` + strings.Repeat(`"a",`, 800_000) + `"a"]}`):                  "limit of 800000 ids and references",
		strings.Repeat("[", 1<<20):                                                                  "limit of 256 levels",
		bundle(strings.Repeat("{},", jsonwalk.MaxContainers) + "{}"):                                "limit of 2 million",
		bundle(withPattern("[file:name IN (" + strings.Repeat("'a',", field.MaxRefused) + "'a')]")): "limit of 1000000 values",
	} {
		_, err := stix.Parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "marked") {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}

func TestAWrongRootIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`<ioc><STIX_Package/></ioc>`:       "<ioc>",
		`<!DOCTYPE html><html><br></html>`: "<html>",
		`{"type": "FeatureCollection"}`:    `"featurecollection"`,
		`{"Event": {"info": "x"}}`:         `no "type"`,
		`{"objects": [{"a": 1}]}`:          `no "type"`,
		`["192.0.2.1"]`:                    "array",
	} {
		_, err := parseText(text)
		if err == nil || !strings.HasPrefix(err.Error(), "not STIX: the root is") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want the root %s", text, err, want)
		}
	}
}

func TestSkippedValuesHaveALineAndADiscreetReason(t *testing.T) {
	type Skipped struct {
		Line          int32
		Value, Reason string
	}
	same := func(got intake.Held, want Skipped) bool {
		return want == Skipped{got.Line, got.Text(), got.Refusal.Reason}
	}
	want := []Skipped{
		{2, "192.0.2.010", "has leading zeros that make it ambiguous"},
		{4, "192.0.2.0/24", "is a CIDR block, not a single address; only /32 (IPv6: /128) is taken"},
	}
	for _, text := range []string{
		stixPackage("\n" + address("", want[0].Value) + "\r\n\n" + address("", want[1].Value)),
		bundle("\n" + observable("ipv4-addr", want[0].Value) + ",\r\n\n" + withPattern("[ipv4-addr:value = '192.0.2.0/24']")),
	} {
		if got := readtest.Read(t, text).Held; !slices.EqualFunc(got, want, same) {
			t.Errorf("%s skips %v", text, got)
		}
	}
}

func TestASkippedValueHasItsOwnReason(t *testing.T) {
	for body, want := range map[string]string{
		address("", "64500"):               "is not an IP address",
		uri("", "urn:a:b"):                 "is not a valid URL or domain",
		uri("", "192.0.2.0/24"):            "is a CIDR block",
		tag("Hostname_Value", "", "desk7"): "is a name with no domain",
	} {
		if got := readtest.Read(t, stixPackage(body)).Held; len(got) != 1 || !strings.HasPrefix(got[0].Refusal.Reason, want) {
			t.Errorf("%s skips %v, want %q", body, got, want)
		}
	}
}
