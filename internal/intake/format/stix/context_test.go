package stix_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-threatintel/internal/intake/format/stix"
	"terraform-provider-threatintel/internal/testsupport/readtest"
	"terraform-provider-threatintel/internal/testsupport/samples"
)

type outcome struct{ text, want string }

func checkOutcomes(t *testing.T, wrap func(string) string, outcomes map[string]outcome) {
	t.Helper()
	for name, test := range outcomes {
		if got := readtest.Summary(t, wrap(test.text)); got != test.want {
			t.Errorf("%s gives %q, want %q", name, got, test.want)
		}
	}
}

func join(objects ...string) string { return strings.Join(objects, ",\n") }

func indicatorOf(id int, domain, more string) string {
	return fmt.Sprintf(`{"type": "indicator", "id": "indicator--%d", "pattern": "[domain-name:value = '%s']", %s}`, id, domain, more)
}

func basedOn(indicator int, target string) string {
	return fmt.Sprintf(`{"type": "relationship", "source_ref": "indicator--%d", "target_ref": "%s--1"}`, indicator, target)
}

func observed(more string) string {
	return `{"type": "observed-data", "id": "observed-data--1", "object_refs": ["url--1"], ` + more + `}`
}

const (
	revoked, expired = `"revoked": true`, `"valid_until": "2025-01-01T00:00:00Z"`
	older, newer     = `"modified": "2024-01-01T00:00:00Z"`, `"modified": "2024-01-01T00:00:00.5Z"`
)

var (
	aLink         = observable("url", "http://a.example/x")
	stix2Contexts = map[string]outcome{
		"the newer version first": {
			join(indicatorOf(1, "b.example", newer), indicatorOf(1, "a.example", older)), "b.example withdrawn(a.example)",
		},
		"equal versions": {join(indicatorOf(1, "a.example", older), indicatorOf(1, "b.example", older)), "a.example b.example"},
		"benign no more": {
			join(indicatorOf(1, "a.example", older+`, "labels": ["benign"]`), indicatorOf(1, "a.example", newer)), "a.example",
		},
		"expired and valid": {
			join(indicatorOf(1, "a.example", expired), indicatorOf(2, "b.example", `"valid_until": "2027-01-01T00:00:00Z"`)),
			"b.example expired(a.example)",
		},
		"under an expired indicator": {
			join(aLink, indicatorOf(1, "a.example", older+","+expired), basedOn(1, "url")),
			"expired(http://a.example/x) expired(a.example)",
		},
		"under a revoked and a live indicator": {
			join(aLink, indicatorOf(1, "a.example", revoked), indicatorOf(2, "b.example", older), basedOn(1, "url"), basedOn(2, "url")),
			"b.example http://a.example/x withdrawn(a.example)",
		},
		"under a revoked indicator, through observed data": {
			join(aLink, observed(older), indicatorOf(1, "a.example", revoked), basedOn(1, "observed-data"),
				`{"type": "report", "object_refs": ["url--1"]}`),
			"withdrawn(http://a.example/x) withdrawn(a.example)",
		},
		"under a superseded version": {
			join(observable("domain-name", "a.example"), indicatorOf(1, "a.example", older), indicatorOf(1, "b.example", newer),
				basedOn(1, "domain-name")),
			"b.example withdrawn(a.example)",
		},
		"a MISP link in 2.1": {join(aLink, observed(`"labels": ["misp:type=\"link\""]`)), "reference(http://a.example/x)"},
		"a category and no type": {
			`{"type": "observed-data", "labels": ["misp:category=\"External analysis\""], "objects": [` +
				join(aLink, observable("ipv4-addr", "192.0.2.1")) + `]}`,
			"192.0.2.1 reference(http://a.example/x)",
		},
		"a cited link": {
			join(aLink, `{"type": "report", "external_references": [{"url": "http://A.example/x"}]}`), "reference(http://a.example/x)",
		},
		"to_ids used": {
			join(aLink, observed(`"labels": ["misp:type=\"url\""]`), indicatorOf(1, "b.example", `"labels": ["misp:to_ids=\"True\""]`)),
			"b.example not_for_detection(http://a.example/x)",
		},
		"to_ids unused": {join(aLink, observed(`"labels": ["misp:type=\"url\""]`)), "unflagged(http://a.example/x)"},
		"MISP's own objects": {
			join(`{"type": "x-misp-attribute", "x_misp_type": "text", "x_misp_value": "a[.]example"}`,
				`{"type": "x-misp-object", "x_misp_attributes": [{"type": "ip-dst", "value": "192.0.2.1", "to_ids": true}]}`),
			"192.0.2.1 doubtful(a.example)",
		},
		"other kinds": {
			join(`{"type": "mutex", "name": "m"}`, `{"type": "file", "name": "a.zip"}`, `{"type": "malware", "name": "A loader"}`,
				`{"type": "indicator", "pattern_type": "yara", "pattern": "rule a {}"}`,
				withPattern(`[process:name = 'p' AND process:pid = 7]`)),
			"unsupported(m) unsupported(a.zip) unsupported(rule a {}) unsupported(p)",
		},
		"a name beside a hash": {
			withPattern(`[file:name = 'a.zip' AND file:hashes.MD5 = '` + md5Hex + `'] OR [mutex:name = 'm']`), "MD5:" + md5Hex +
				" unsupported(m)",
		},
		"near misses": {
			join(observable("ipv4-addr", "192.0.2.300"), observable("ipv4-addr", "192.0.2.0/24"), observable("ipv4-addr", "192.0.2.1:80")),
			"192.0.2.1 bad_value(192.0.2.300) unsupported(192.0.2.0/24)",
		},
	}
)

func TestSTIX2Context(t *testing.T) { checkOutcomes(t, bundle, stix2Contexts) }

func validUntil(end string) string { return tag("Valid_Time_Position", "", tag("End_Time", "", end)) }

var (
	anotherAddress = address("", "192.0.2.2")
	benignType     = tag("Type", "", "Benign")
	stix1Contexts  = map[string]outcome{
		"benign, and what it relates to": {
			tag("Indicator", "", anAddress+benignType+tag("Related_Indicator", "", tag("Indicator", "", anotherAddress))),
			"192.0.2.2 benign(192.0.2.1)",
		},
		"benign by reference": {pool + tag("Indicator", "", benignType+`<Observable idref="o"/>`), "benign(192.0.2.1)"},
		"windows": {
			tag("Indicator", "", validUntil("2025-01-01T00:00:00")+anAddress) +
				tag("Indicator", "", validUntil("2027-01-01T00:00:00Z")+validUntil("2025-01-01T00:00:00Z")+anotherAddress),
			"192.0.2.2 expired(192.0.2.1)",
		},
		"versions": {
			tag("Indicator", `id="i" timestamp="2024-01-01T00:00:00Z"`, anAddress+tag("Observable", `id="o"`, anotherAddress)) +
				tag("Indicator", `id="i" timestamp="2025-01-01T00:00:00Z"`, `<Observable idref="o"/>`),
			"192.0.2.2 withdrawn(192.0.2.1)",
		},
		"revoked": {
			tag("Indicator", `id="i"`, anAddress) +
				tag("Related_Indicator", "", tag("Relationship", "", "Updates - Revokes")+`<Indicator idref="i"/>`),
			"withdrawn(192.0.2.1)",
		},
		"a MISP link": {
			tag("Related_Observable", "", tag("Relationship", "", "External analysis")+
				tag("Observable", "", uri("", "http://a.example/x"))) +
				uri("", "http://b.example/x"),
			"http://b.example/x reference(http://a.example/x)",
		},
		"other kinds": {
			tag("Properties", "", tag("Name", "", "m")) + tag("Properties", "", tag("Port", "", tag("Port_Value", "", "443"))) +
				tag("Properties", "", tag("File_Name", "", "a.zip")+tag("Hashes", "", hash("MD5", md5Hex))),
			"MD5:" + md5Hex + " unsupported(m)",
		},
	}
)

func TestSTIX1Context(t *testing.T) { checkOutcomes(t, stixPackage, stix1Contexts) }

func TestSharedCases(t *testing.T) {
	var cases map[string]struct {
		Keys []string
		Held map[string]int `json:"held_back_counts"`
	}
	if err := json.Unmarshal(samples.Read(t, "../cases/expected.json"), &cases); err != nil {
		t.Fatal(err)
	}
	read := 0
	for name, want := range cases {
		data := samples.Read(t, "../cases/"+name)
		if !stix.Recognise(data) {
			continue
		}
		read++
		result := readtest.Read(t, string(data))
		var keys []string
		for _, key := range result.Keys {
			keys = append(keys, string(key.Type)+" "+key.Value)
		}
		held := map[string]int{}
		for _, each := range result.Held {
			held[string(each.Rule.Reason)]++
		}
		if !slices.Equal(keys, want.Keys) || !maps.Equal(held, want.Held) {
			t.Errorf("%s gives %v and %v, want %v", name, keys, held, want)
		}
	}
	if read == 0 {
		t.Error("no case was recognised")
	}
}

func TestRecognise(t *testing.T) {
	for text, want := range map[string]bool{
		bundle(""): true, aLink: true, "[" + aLink + "]": true, `{"more": false, "objects": [` + aLink: true,
		`<?xml version="1.0" encoding="Shift_JIS"?><!-- x --><s:STIX_Package>`: true,
		`[{"id": "indicator--1", "type": "domain"}]`:                           false,
		`{"Event": {}}`: false, "[2001:db8::1]": false, "<ioc/>": false, "": false,
	} {
		if stix.Recognise([]byte(text)) != want {
			t.Errorf("Recognise(%s) is not %v", text, want)
		}
	}
}
