package stix_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestCompoundPatterns(t *testing.T) {
	short := strings.NewReplacer("HASH", "hashes.MD5 = '"+md5Hex+"'", "NET", "network-traffic")
	const hash, heldHash = "MD5:" + md5Hex, "doubtful(MD5:" + md5Hex + ")"
	checkOutcomes(t, func(pattern string) string { return bundle(withPattern(short.Replace(pattern))) }, map[string]outcome{
		"a file's size":     {`[file:HASH AND file:size = 7 AND file:name = 'a']`, hash},
		"a program's name":  {`[process:image_ref.HASH AND process:image_ref.name = 'a']`, hash},
		"a command line":    {`[process:image_ref.HASH AND process:command_line MATCHES '-url']`, heldHash},
		"a renamed program": {`[file:HASH AND file:name != 'certutil.exe']`, heldHash},
		"AND binds tighter": {`[url:value = 'a.example'] OR [file:HASH] AND [mutex:name = 'm']`, "a.example " + heldHash + " unsupported(m)"},
		"a group":           {`([url:value = 'a.example'] OR [file:HASH]) AND [process:pid = 4]`, "doubtful(a.example) " + heldHash},
		"a port":            {`[NET:dst_ref.value = '192.0.2.1' AND NET:dst_port = 443 AND NET:protocols[*] = 'tcp']`, "192.0.2.1"},
		"a request": {
			`[NET:dst_ref.value = 'a.example' AND NET:extensions.'http-request-ext'.request_value = '/a']`, "doubtful(a.example)",
		},
		"both ends":    {`[NET:src_ref.value = '192.0.2.1' AND NET:dst_ref.value = '192.0.2.2']`, "192.0.2.2 doubtful(192.0.2.1)"},
		"a short path": {`[NET:src_ip = '192.0.2.1' AND NET:dst_ip = '192.0.2.2' AND NET:dst_port = 80]`, "192.0.2.2 doubtful(192.0.2.1)"},
		"a fraction":   {`[file:sections[*].entropy > .5 AND file:size > -.5 AND file:HASH]`, hash},
		"a scanner":    {`[NET:src_ref.type = 'ipv4-addr' AND NET:src_ref.value = '192.0.2.1']`, "192.0.2.1"},
		"either end":   {`[NET:src_ref.value = '192.0.2.1' OR NET:dst_ref.value = '192.0.2.2']`, "192.0.2.1 192.0.2.2"},
		"a name's address": {
			`[domain-name:value = 'a.example' AND domain-name:resolves_to_refs[*].value = '192.0.2.1']`, "192.0.2.1 a.example",
		},
		"two contacts":        {`[url:value = 'a.example'] AND [url:value = 'b.example']`, "doubtful(a.example) doubtful(b.example)"},
		"one after the other": {`[file:HASH] FOLLOWEDBY [file:name = 'a']`, heldHash},
	})
}

func TestTheSenderOfObservedTraffic(t *testing.T) {
	const ends = `"0": {"type": "ipv4-addr", "value": "192.0.2.1"}, "1": {"type": "ipv4-addr", "value": "192.0.2.2"}`
	traffic := func(references string) string {
		return `{"type": "observed-data", "objects": {` + ends + `, "2": {"type": "network-traffic", ` + references + `}}}`
	}
	checkOutcomes(t, bundle, map[string]outcome{
		"with a receiver": {traffic(`"src_ref": "0", "dst_ref": "1"`), "192.0.2.2 doubtful(192.0.2.1)"},
		"alone":           {traffic(`"src_ref": "0"`), "192.0.2.1 192.0.2.2"},
		"by id": {
			join(observable("ipv4-addr", "192.0.2.1"), aLink, `{"type": "network-traffic", "src_ref": "ipv4-addr--1", "dst_ref": "url--1"}`),
			"http://a.example/x doubtful(192.0.2.1)",
		},
	})
}

func TestCompoundObservables(t *testing.T) {
	joined := func(operator, other string) string {
		return tag("Observable_Composition", `operator="`+operator+`"`, tag("Observable", "", anAddress)+tag("Observable", "", other))
	}
	mutex := tag("Properties", "", tag("Name", "", "m"))
	checkOutcomes(t, stixPackage, map[string]outcome{
		"and a mutex": {joined("AND", mutex), "doubtful(192.0.2.1) unsupported(m)"},
		"or a mutex":  {joined("OR", mutex), "192.0.2.1 unsupported(m)"},
		"and a name":  {joined("AND", uri("", "a.example")), "192.0.2.1 a.example"},
		"and a port":  {joined("AND", tag("Properties", "", tag("Port_Value", "", "80"))), "192.0.2.1"},
	})
}

func TestTheFilesOwnWords(t *testing.T) {
	for text, want := range map[string]string{
		bundle(join(indicatorOf(1, "a.example", `"name": "N", "description": "D", "labels": ["a", "b"], "confidence": 70, "x_opencti_score": 9`),
			`{"type": "report", "name": "R", "object_refs": ["indicator--1"]}`)): `R N D "a\nb" 70 true`,
		bundle(indicatorOf(1, "a.example", `"x_opencti_score": 9`)): `   "" 9 true`,
		bundle(indicatorOf(1, "a.example", `"confidence": 101`)):    `   "" 0 false`,
		stixPackage(tag("STIX_Header", "", tag("Title", "", "P")) + tag("Indicator", "", tag("Title", "", "N")+tag("Type", "", "C2")+
			tag("Description", "", "D")+anAddress+tag("Confidence", "", tag("Value", "", "Low")))): `P N D "C2" 15 true`,
	} {
		c := mustParse(t, text).Records[0].Context
		if got := fmt.Sprintf("%s %s %s %q %d %t", c.Heading, c.Name, c.Remark, c.Tags, c.Confidence, c.Rated); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	checkOutcomes(t, bundle, map[string]outcome{
		"cleared":           {indicatorOf(1, "a.example", `"description": "Do not block"`), "benign(a.example)"},
		"an unclear expiry": {indicatorOf(1, "a.example", `"valid_until": "soon"`), "doubtful(a.example)"},
	})
}
