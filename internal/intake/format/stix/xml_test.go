package stix_test

import "testing"

const namespaces = ` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:u="http://cybox.mitre.org/objects#URIObject-2"` +
	` xmlns:d="http://docs.oasis-open.org/cti/ns/cybox/objects/domain-name-1" xmlns:f="http://cybox.mitre.org/objects#FileObject-2"`

func stixPackage(body string) string {
	return `<STIX_Package` + namespaces + `>` + body + `</STIX_Package>`
}

func tag(name, attributes, body string) string {
	return "<" + name + " " + attributes + ">" + body + "</" + name + ">"
}

func address(attributes, value string) string { return tag("Address_Value", attributes, value) }

func uri(attributes, value string) string { return tag("u:Value", attributes, value) }

func hash(algorithm, value string) string {
	return tag("Hash", "", tag("Simple_Hash_Value", "", value)+tag("Type", "", algorithm))
}

var (
	anAddress    = address("", "192.0.2.1")
	pool         = tag("Observables", "", tag("Observable", `id="o"`, tag("Object", `id="p"`, anAddress)))
	negatedUse   = tag("Indicator", `negate="true"`, `<Observable idref="o"/>`)
	stix1Samples = map[string]reading{
		"a nested package": {
			"<Related_Package><Package><Incident><Related_Object>" + anAddress + "</Related_Object></Incident></Package></Related_Package>",
			"192.0.2.1", "",
		},
		"padded and split": {address("", "\n  192.0.<!-- -->2.<![CDATA[1]]>\n"), "192.0.2.1", ""},
		"hosts": {
			tag("d:Value", "", "A.example") + tag("Hostname_Value", "", "b[.]example") + tag("Hostname_Value", "", "192.0.2.1") +
				tag("Hostname_Value", "", "desk7") +
				tag("Link", `xsi:type="x:LinkObjectType"`, tag("Value", "", "http://c.example/?a&amp;b")) +
				tag("URIObj:Value", "", "d.example"),
			"192.0.2.1 a.example b.example d.example http://c.example/?a&b", "desk7",
		},
		"prose and rules": {
			"<Title>192.0.2.1</Title><Description>a.example</Description><Rule>alert ip 192.0.2.1</Rule>" +
				"<Value>b.example</Value><Reference>http://c.example</Reference>",
			"", "alert ip 192.0.2.1",
		},
		"wrong categories": {
			tag("P", `category="e-mail"`, anAddress) + tag("P", `category="ipv4-addr"`, address("", "a@example.com")) +
				address("", "4200000001") +
				address("", "00:11:22:33:44:55") + tag("P", `category="ipv4-netmask"`, address("", "255.255.255.0")),
			"192.0.2.1", "a@example.com 4200000001 00:11:22:33:44:55 255.255.255.0",
		},

		"a delimiter":         {uri(`delimiter="|"`, "a.example/1|a.example/2##comma##3"), "a.example/1 a.example/2##comma##3", ""},
		"commas in addresses": {address("", "192.0.2.1, 192.0.2.2##comma##192.0.2.3"), "192.0.2.1 192.0.2.2 192.0.2.3", ""},
		"commas in domains":   {tag("P", `type="Domain Name"`, uri("", "a.example,b.example")), "a.example b.example", ""},
		"commas in a URL": {
			uri(`apply_condition="ANY"`, "http://a.example/1,2?to=x,http://b.example"), "http://a.example/1,2?to=x,http://b.example", "",
		},
		"commas between 1.0 URLs": {
			uri(`apply_condition="ANY"`, "http://a.example/1,http://a.example/2"), "", "http://a.example/1,http://a.example/2",
		},

		"conditions that name nothing": {
			address(`condition="DoesNotEqual"`, "192.0.2.1") + address(`condition="Equals" apply_condition="NONE"`, "192.0.2.2") +
				address(`condition="InclusiveBetween"`, "192.0.2.3##comma##192.0.2.9") + uri(`condition="Contains"`, "a.example") +
				uri(`condition="FitsPattern"`, "b.example") + uri(`pattern_type="Regex"`, "c.example"),
			"", "192.0.2.3##comma##192.0.2.9 a.example b.example c.example",
		},
		"a negated observable": {
			tag("Observable", `negate="1"`, tag("Observable", "", anAddress)) +
				tag("Observable", `negate="false"`, address("", "192.0.2.2")), "192.0.2.2", "",
		},
		"a negated indicator": {
			tag("Indicator", `negate="true"`, tag("Observable", "", anAddress)+
				tag("Indicated_TTP", "", tag("CVE_ID", "", "cve-2021-44228"))), "CVE-2021-44228", "",
		},
		"a negated reference":        {pool + negatedUse, "", ""},
		"a negated object reference": {tag("Observable", `negate="true"`, `<Object idref="p"/>`) + pool, "", ""},
		"references both ways":       {pool + negatedUse + `<Observable idref="o"/>`, "192.0.2.1", ""},
		"negated only elsewhere":     {tag("Indicator", "", tag("Observable", `id="o"`, anAddress)) + negatedUse, "192.0.2.1", ""},
		"circular references": {
			tag("Observables", "", tag("Observable", `id="o"`, anAddress+`<Observable idref="o"/>`)), "192.0.2.1", "",
		},

		"hashes of files": {
			tag("Properties", `xsi:type="x:PDFFileObjectType"`, tag("Hashes", "", hash("SHA-256", sha256Hex))) +
				tag("File", "", tag("f:Hashes", "", hash("", md5Hex))),
			"MD5:" + md5Hex + " SHA256:" + sha256Hex, "",
		},
		"hashes of other kinds": {tag("f:Hashes", "", hash("Other", md5Hex)+hash("MD5", sha256Hex)), "", md5Hex + " " + sha256Hex},
		"hashes of other things": {
			tag("Section", "", tag("Data_Hashes", "", hash("MD5", md5Hex))) +
				tag("File_Header", "", tag("Hashes", "", hash("MD5", md5Hex))),
			"", md5Hex,
		},
	}
)

func TestSTIX1(t *testing.T) { checkReadings(t, stixPackage, stix1Samples) }
