package sandbox

import (
	"encoding/xml"
	"fmt"
	"strings"
)

const stixOpening = `<stix:STIX_Package xmlns:stix="http://stix.mitre.org/stix-1" xmlns:stixCommon="http://stix.mitre.org/common-1"
 xmlns:cybox="http://cybox.mitre.org/cybox-2" xmlns:cyboxCommon="http://cybox.mitre.org/common-2"
 xmlns:AddressObj="http://cybox.mitre.org/objects#AddressObject-2" xmlns:URIObj="http://cybox.mitre.org/objects#URIObject-2"
 xmlns:FileObj="http://cybox.mitre.org/objects#FileObject-2" xmlns:et="http://stix.mitre.org/ExploitTarget-1"
 xmlns:marking="http://data-marking.mitre.org/Marking-1" xmlns:tlp="http://data-marking.mitre.org/extensions/MarkingStructure#TLP-1"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:example="http://example.com/" id="example:package-%s" version="1.2">
<stix:STIX_Header><stix:Title>%s</stix:Title>%s</stix:STIX_Header>
`

const stixMarking = `<stix:Handling><marking:Marking><marking:Controlled_Structure>//node() | //@*</marking:Controlled_Structure>` +
	`<marking:Marking_Structure xsi:type="tlp:TLPMarkingStructureType" color="%s"/></marking:Marking></stix:Handling>`

// stixPackage writes keys as STIX 1.2, marked with a TLP colour if one is given.
func stixPackage(title, colour string, keys []Key) string {
	var out, observables, targets strings.Builder
	for _, key := range keys {
		if key.Type == "VUL" {
			fmt.Fprintf(&targets, `<stixCommon:Exploit_Target xsi:type="et:ExploitTargetType"><et:Vulnerability>`+
				"<et:CVE_ID>%s</et:CVE_ID></et:Vulnerability></stixCommon:Exploit_Target>\n", escaped(key.Value))
		} else {
			fmt.Fprintf(&observables,
				"<cybox:Observable><cybox:Object><cybox:Properties %s</cybox:Properties></cybox:Object></cybox:Observable>\n",
				stixProperties(key))
		}
	}
	var marking string
	if colour != "" {
		marking = fmt.Sprintf(stixMarking, escaped(strings.ToUpper(colour)))
	}
	fmt.Fprintf(&out, stixOpening, madeUUID(title), escaped(title), marking)
	if observables.Len() > 0 {
		fmt.Fprintf(&out, "<stix:Observables cybox_major_version=\"2\" cybox_minor_version=\"1\">\n%s</stix:Observables>\n", &observables)
	}
	if targets.Len() > 0 {
		fmt.Fprintf(&out, "<stix:Exploit_Targets>\n%s</stix:Exploit_Targets>\n", &targets)
	}
	return out.String() + "</stix:STIX_Package>\n"
}

// stixProperties writes the attributes and the content of a Properties element.
func stixProperties(key Key) string {
	value := escaped(key.Value)
	switch key.Type {
	case "IP":
		category := "ipv4-addr"
		if strings.Contains(value, ":") {
			category = "ipv6-addr"
		}
		return fmt.Sprintf(`xsi:type="AddressObj:AddressObjectType" category="%s"><AddressObj:Address_Value>%s</AddressObj:Address_Value>`,
			category, expanded(value))
	case "MAL":
		algorithm, digest, _ := strings.Cut(value, ":")
		return fmt.Sprintf(`xsi:type="FileObj:FileObjectType"><FileObj:Hashes><cyboxCommon:Hash><cyboxCommon:Type>%s</cyboxCommon:Type>`+
			`<cyboxCommon:Simple_Hash_Value>%s</cyboxCommon:Simple_Hash_Value></cyboxCommon:Hash></FileObj:Hashes>`, algorithm,
			strings.ToUpper(digest))
	default:
		return fmt.Sprintf(`xsi:type="URIObj:URIObjectType" type="URL"><URIObj:Value>%s</URIObj:Value>`, value)
	}
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A Builder never fails.
	return out.String()
}
