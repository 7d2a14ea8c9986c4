package functions_test

import (
	"testing"

	"terraform-provider-threatintel/internal/testsupport/acctest"
)

func TestAccParseIndicators(t *testing.T) {
	t.Parallel()
	acctest.Require(t, acctest.Functions)
	w := acctest.NewWorkspace(t, `
output "table" { value = provider::threatintel::parse_indicators(file("table.csv")) }
output "utf16" { value = provider::threatintel::parse_indicators(textdecodebase64(filebase64("utf16.txt"), "UTF-16")).ips }
output "stix1" { value = provider::threatintel::parse_indicators(file("package.xml")).ips }
output "stix2" { value = provider::threatintel::parse_indicators(file("bundle.json")).urls }
output "sound" { value = provider::threatintel::parse_indicators("8.8.8.8\n10.0.0.1\n192.0.2.9").ips }
output "empty" { value = provider::threatintel::parse_indicators("# nothing yet") }`)
	w.Write("table.csv", "\ufeffWeek 3\r\nType;IOC\r\nip;192.0.2[.]1\r\nurl;hxxp://A.example/B\r\n"+
		"md5;0123456789ABCDEF0123456789ABCDEF\r\n;cve-2021-44228\r\n")
	w.Write("utf16.txt", "\xff\xfe2\x000\x000\x001\x00:\x00d\x00b\x008\x00:\x00:\x001\x00")
	w.Write("package.xml", `<?xml version="1.0" encoding="UTF-16"?><STIX_Package><TLPMarking color="WHITE"/>
		<Address_Value>192.0.2.2##comma##192.0.2.0/24</Address_Value></STIX_Package>`)
	w.Write("bundle.json", `{"type": "bundle", "objects": [{"type": "indicator", "pattern": "[domain-name:value = 'b.example']"}]}`)
	w.Apply().Succeeds()
	w.ExpectOutputs(map[string]string{
		"table": `{"ips":["192.0.2.1"],"malware_hashes":["MD5:0123456789abcdef0123456789abcdef"],` +
			`"urls":["http://a.example/B"],"vulnerabilities":["CVE-2021-44228"]}`,
		"utf16": `["2001:db8::1"]`,
		"stix1": `["192.0.2.2"]`,
		"stix2": `["b.example"]`,
		"sound": `["192.0.2.9"]`,
		"empty": `{"ips":[],"malware_hashes":[],"urls":[],"vulnerabilities":[]}`,
	})

	w.Write("table.csv", "192.0.2.1\n192.0.2.300\n")
	w.Write("package.xml", "<rss/>")
	w.Write("bundle.json", "{\n\n,}")
	w.Plan().Fails(`"text"`, `line 2: "192.0.2.300"`).Fails("<rss>").Fails("line 3: malformed JSON")

	w.Write("table.csv", "# TLP:GREEN\n192.0.2.77\n")
	w.Write("bundle.json", `{"type": "bundle", "objects": [
		{"type": "indicator", "pattern": "[domain-name:value = 'b.example']", "valid_until": "2999-01-01T00:00:00Z"}]}`)
	w.Plan().Fails("marked TLP:GREEN", "threatintel_indicator_files").Fails("an expiry", "threatintel_indicator_files").Hides("192.0.2.77")
}
