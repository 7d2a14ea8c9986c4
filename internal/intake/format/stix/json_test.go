package stix_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func bundle(objects string) string { return `{"objects": [` + objects + `], "type": "bundle"}` }

func observable(kind, value string) string {
	return fmt.Sprintf(`{"value": %q, "type": %q, "id": "%s--1"}`, value, kind, kind)
}

func withPattern(pattern string) string {
	quoted, _ := json.Marshal(pattern)
	return `{"pattern": ` + string(quoted) + `, "type": "indicator"}`
}

var stix2Samples = map[string]reading{
	"observables": {
		observable("ipv6-addr", "2001:DB8::1/128") + "," + observable("domain-name", "A.example") + "," +
			observable("email-addr", "a@b.example"),
		"2001:db8::1 a.example", "a@b.example",
	},
	"observed data": {
		`{"objects": {"0": {"type": "url", "value": "http://a.example/X"}}, "type": "observed-data"}`, "http://a.example/X", "",
	},
	"hashes": {
		`{"hashes": {"md5": "` + md5Hex + `", "SHA3-256": "` + sha256Hex +
			`"}, "type": "file"}, {"type": "x509-certificate", "hashes": {"SHA-256": "` + sha256Hex + `"}}`,
		"MD5:" + md5Hex, sha256Hex,
	},
	"references": {
		`{"type": "vulnerability", "name": "CVE-2021-44228",
		  "external_references": [{"external_id": "cve-2021-44228", "source_name": "CVE"},
		  {"source_name": "capec", "external_id": "CAPEC-1", "url": "http://a.example", "hashes": {"MD5": "` + md5Hex + `"}}]},
		 {"type": "vulnerability", "name": "CVE-2014-0160"}`,
		"CVE-2014-0160 CVE-2021-44228", "",
	},
	"revoked": {
		`{"type": "observed-data", "objects": {"0": {"type": "ipv4-addr", "value": "192.0.2.1"}}, "revoked": true},
		 {"type": "indicator", "revoked": false, "pattern": "[ipv4-addr:value = '192.0.2.2']"}`,
		"192.0.2.2", "192.0.2.1",
	},
	"revoked by a later version": {
		`{"type": "indicator", "id": "indicator--1", "pattern": "[ipv4-addr:value = '192.0.2.1']"},
		 {"type": "indicator", "id": "indicator--1", "revoked": true}`,
		"", "192.0.2.1",
	},
	"other pattern languages": {
		`{"type": "indicator", "pattern": "[url:value = 'a.example']", "pattern_type": "snort"}`, "", "[url:value = 'a.example']",
	},
	"unknown shapes": {
		`{"type": "x-thing", "value": 1e999, "pattern": {}, "hashes": [1], "objects": [1, ` + observable("url", "a.example") + `],
		  "extensions": {"x": ` + observable("url", "b.example") + `}}`,
		"", "a.example 1e999",
	},
}

func TestSTIX2(t *testing.T) { checkReadings(t, bundle, stix2Samples) }

func TestSTIX2OutsideABundle(t *testing.T) {
	object := observable("ipv4-addr", "192.0.2.1")
	checkReadings(t, strings.TrimSpace, map[string]reading{
		"one object":            {object, "192.0.2.1", ""},
		"an array":              {"[" + object + "]", "192.0.2.1", ""},
		"an upload to Sentinel": {`{"sourcesystem": "x", "stixobjects": [` + object + `]}`, "192.0.2.1", ""},
		"an envelope":           {`{"more": false, "objects": [` + object + `]}`, "192.0.2.1", ""},
	})
}

var patterns = map[string]reading{
	"awkward strings": {
		`[url:value='http://a.example/?q=[1]\'\\' OR url:value = 'http://a.example//*']`, `http://a.example//* http://a.example/?q=[1]'\`,
		"",
	},
	"code in a string": {`[file:name = 'x\' OR ipv4-addr:value = \'192.0.2.1']`, "", "x' OR ipv4-addr:value = '192.0.2.1"},
	"a set":            {`[ipv4-addr:value in ('192.0.2.1','192.0.2.0/24', '192.0.2.2/32')]`, "192.0.2.1 192.0.2.2", "192.0.2.0/24"},
	"hash keys": {
		`[file:hashes.'md5' = '` + md5Hex + `' AND process:image_ref.hashes.SHA-256 = h'` + sha256Hex + `']`, "MD5:" + md5Hex + " SHA256:" +
			sha256Hex, "",
	},
	"a hash key in double quotes": {`[file:hashes."SHA-256" = '` + sha256Hex + `']`, "SHA256:" + sha256Hex, ""},
	"a section's hash":            {`[file:extensions.'windows-pebinary-ext'.sections[*].hashes.MD5 = '` + md5Hex + `']`, "", md5Hex},
	"references": {
		`[network-traffic:dst_ref.type = 'domain-name' AND network-traffic:dst_ref.value = 'a.example' AND ` +
			`network-traffic:dst_port = 443] OR ` +
			`[domain-name:resolves_to_refs[*].value = '192.0.2.1'] OR [email-message:from_ref.value = 'b.example']`,
		"192.0.2.1 a.example", "b.example",
	},
	"other comparisons": {
		`[url:value != 'a.example' OR url:value <> 'a.example' OR url:value NOT = 'b.example' OR ` +
			`url:value NOT IN ('c.example') OR url:value LIKE 'd.example' OR ` +
			`url:value MATCHES 'e.example' OR ipv4-addr:value ISSUBSET '192.0.2.0/24' OR ` +
			`ipv4-addr:value >= '192.0.2.1' OR NOT (url:value = 'f.example') OR ` +
			`EXISTS url:value OR file:size > -7.5 OR url:value = 'g.example']`,
		"g.example", "d.example e.example 192.0.2.0/24 192.0.2.1",
	},
	"qualifiers and comments": {
		`([url:value = 'a.example'] REPEATS 2 TIMES OR ` +
			`/* [url:value = 'x.example'] */ [url:value = 'b.example']) WITHIN 1.5 SECONDS ` +
			`START t'2020-01-01T00:00:00Z' STOP t'2021-01-01T00:00:00Z' // it's over`,
		"a.example b.example", "",
	},
}

func TestPatterns(t *testing.T) {
	checkReadings(t, func(pattern string) string { return bundle(withPattern(pattern)) }, patterns)
}

func TestABrokenPatternIsSkippedWhole(t *testing.T) {
	for _, pattern := range []string{
		`[url:value = 'http://a.example/it's']`,
		`[url:value = 'http://a.example/a'b'c']`,
		`[url:value = 'a.example'`,
		`[file:hashes."MD5 = '` + md5Hex + `']`,
		`[url:value IN ('a.example'`,
		`[url:value = 'a.example'] /*`,
		strings.Repeat("(", 290),
		`alert tcp 192.0.2.1 any -> any any`,
	} {
		if keys, skipped := summarise(t, bundle(withPattern(pattern))); keys != "" || skipped != pattern {
			t.Errorf("%.60s gives keys %q and skips %.60q", pattern, keys, skipped)
		}
	}
}
