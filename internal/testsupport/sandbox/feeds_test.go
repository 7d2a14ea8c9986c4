package sandbox_test

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"terraform-provider-threatintel/internal/testsupport/sandbox"
)

func (f fixture) taxii(element, attributes, content string, headers ...string) string {
	f.t.Helper()
	body := "<" + element + ` xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1" message_id="7" ` + attributes + ">" + content +
		"</" + element + ">"
	answer := f.expect(200, "POST", f.BaseURL+"/ti", body, append([]string{
		"Content-Type", "application/xml",
		"X-TAXII-Content-Type", "urn:taxii.mitre.org:message:xml:1.1",
		"X-TAXII-Services", "urn:taxii.mitre.org:services:1.1",
		"X-TAXII-Protocol", "urn:taxii.mitre.org:protocol:https:1.0",
	}, headers...)...)
	if err := xml.Unmarshal([]byte(answer), &struct{}{}); err != nil {
		f.t.Fatalf("%v in %s", err, answer)
	}
	return answer
}

func TestTAXII(t *testing.T) {
	f := start(t, sandbox.Quirks{TAXIIPartSize: 1, TAXIIRetries: 1})
	mustHold(t, f.taxii("Discovery_Request", "", ""), "<Discovery_Response", `in_response_to="7"`, "taxii.example.com")
	mustHold(t, f.taxii("Discovery_Request", "", "", "X-TAXII-Protocol", ""), `status_type="BAD_MESSAGE"`)
	if n := strings.Count(f.taxii("Collection_Information_Request", "", ""), "<Collection "); n != 22 {
		t.Errorf("%d collections, want the specification's 22", n)
	}

	var blocks []sandbox.TAXIIBlock
	for i, ip := range sandbox.Addresses("192.0.2.1", 4) {
		blocks = append(blocks, sandbox.TAXIIBlock{Time: time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC),
			Keys: []sandbox.Key{{Type: "IP", Value: ip}}})
	}
	f.SetTAXIIBlocks("ti.bots.ipv4", blocks)
	const bots = `collection_name="ti.bots.ipv4"`
	const poll = "<Exclusive_Begin_Timestamp>2024-01-01T00:00:00Z</Exclusive_Begin_Timestamp>" +
		"<Inclusive_End_Timestamp>2024-01-03T00:00:00Z</Inclusive_End_Timestamp><Poll_Parameters allow_asynch='true'/>"
	mustHold(t, f.taxii("Poll_Request", `collection_name="none"`, poll), `status_type="NOT_FOUND"`)
	mustHold(t, f.taxii("Poll_Request", bots, poll), `status_type="RETRY"`)
	mustHold(t, f.taxii("Poll_Request", bots, poll), `more="true"`, `result_id="result#1"`, "<Record_Count>2<", ">192.0.2.2<")
	mustHold(t, f.taxii("Poll_Fulfillment", bots+` result_id="result#1" result_part_number="2"`, ""), ">192.0.2.3<")

	f.SetQuirks(sandbox.Quirks{TAXIIPending: true, TAXIIEscaped: true})
	mustHold(t, f.taxii("Poll_Request", bots, poll), `status_type="PENDING"`, ">result#2<")
	mustHold(t, f.taxii("Poll_Fulfillment", bots+` result_id="result#2"`, ""), "&gt;192.0.2.2&lt;", "&gt;192.0.2.3&lt;")
}

func TestRSSRefusesCredentials(t *testing.T) {
	f := start(t, sandbox.Quirks{})
	for kind, want := range map[string]int{"all": 6, "tar": 2, "mal": 1, "osint": 1} {
		f.expect(400, "GET", f.RSSURL+"/rss/"+kind, "")
		if n := strings.Count(f.expect(200, "GET", f.RSSURL+"/rss/"+kind, "", "Authorization", ""), "<item>"); n != want {
			t.Errorf("%s has %d items, want %d", kind, n, want)
		}
	}
}

func TestEverySeedValueIsServed(t *testing.T) {
	f := start(t, sandbox.Quirks{})
	const populated = "/casefiles/" + sandbox.PopulatedCollection
	for path, want := range map[string]string{
		"/casefiles":                                       `"writable":true`,
		"/casefiles/public":                                sandbox.PublicCollection,
		"/casefiles/shared":                                sandbox.ReadOnlyCollection,
		"/casefiles/group/" + sandbox.GroupID:              `"owner":"https://`,
		"/casefiles/public/fulltext?q=BOTNET":              `"shared":true`,
		"/casefiles/private/fulltext?q=botnet":             sandbox.PopulatedCollection,
		populated:                                          `"writeable":true`,
		populated + "/stix":                                "<et:CVE_ID>" + sandbox.CVE,
		populated + "/attachments/" + sandbox.AttachmentID: `"aliasFileName":"notes.txt"`,
		"/ipr/" + sandbox.ScannerIP:                        `"Anonymization Services":57`,
		"/ipr/history/" + sandbox.BotnetIP:                 `"deleted":true`,
		"/ipr/malware/" + sandbox.BotnetIP:                 "0x00000000000000000000ffffcb00710a",
		"/ipr/asn/ASN64500":                                "192.0.2.0/24",
		"/ipr/categories":                                  sandbox.Mining,
		"/ipr?category=Spam&limit=1&skip=1":                `"rows":[{"ip":"198.51.100.129"`,
		"/malware/" + sandbox.MalwareMD5:                   `"risk":"high"`,
		"/malware/" + sandbox.MalwareSHA1:                  `"sha1":"0x0123456789ABCDEF`,
		"/malware/" + sandbox.MalwareSHA256:                `"risk":null`,
		"/malware/family/" + sandbox.MalwareFamily:         `"count":2`,
		"/malware/familyext/example%2A":                    `"count":3`,
		"/app/":                                            sandbox.AppName,
		"/app/example%20drive":                             "upload possible",
		"/apps/fulltext?q=storage":                         `"id":1001`,
		"/url/host/early_warning?skip=2":                   `"rows":[{"host":"` + sandbox.BotnetHost,
		"/reports/malware":                                 "Examplebot analysis",
		"/url/http:%2F%2Fc2.example.net%2Fgate.php":        `"score":10`,
		"/resolve/" + sandbox.CleanHost:                    `"TXT":[["v=spf1 ","-all"]`,
		"/whois/" + sandbox.BotnetHost:                     "Example Registrar",
		"/vulnerabilities/search/" + sandbox.CVE:           `"risk_level":9.8`,
		"/xfti/topact/url/10k":                             `"IndicatorCount":"3"`,
		"/all-subscriptions/usage":                         `"usage":"4200"`,
		"/version":                                         `"build"`,
	} {
		mustHold(t, f.get(path), want)
	}
	mustHold(t, f.expect(200, "GET", f.IDPURL+"/.well-known/openid-configuration", "", "Authorization", ""), `"issuer":"`+f.IDPURL+`"`)
}

func BenchmarkMillionRowBase(b *testing.B) {
	f := start(b, sandbox.Quirks{})
	f.SetBase(sandbox.Spam, sandbox.GenerateIPRows("240.0.0.0", 1_000_000))
	for b.Loop() {
		f.get("/ipr/deltas?category=Spam")
	}
}

func BenchmarkListHundredThousandKeys(b *testing.B) {
	f := start(b, sandbox.Quirks{})
	for _, ip := range sandbox.Addresses("198.18.0.0", 100_000) {
		f.AddKeys(sandbox.PrivateCollection, sandbox.Key{Type: "IP", Value: ip})
	}
	for b.Loop() {
		f.get(private + "/attachments")
	}
}
