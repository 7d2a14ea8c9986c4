<?xml version="1.0" encoding="UTF-8"?>
<stix:STIX_Package id="example:package-scanners" version="1.2"
    xmlns:example="https://example.com/"
    xmlns:stix="http://stix.mitre.org/stix-1"
    xmlns:indicator="http://stix.mitre.org/Indicator-2"
    xmlns:cybox="http://cybox.mitre.org/cybox-2"
    xmlns:AddressObj="http://cybox.mitre.org/objects#AddressObject-2"
    xmlns:marking="http://data-marking.mitre.org/Marking-1"
    xmlns:tlp="http://data-marking.mitre.org/extensions/MarkingStructure#TLP-1"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <stix:STIX_Header>
    <stix:Title>Scanners seen before the campaign</stix:Title>
    <stix:Handling>
      <marking:Marking>
        <marking:Controlled_Structure>//node() | //@*</marking:Controlled_Structure>
        <marking:Marking_Structure xsi:type="tlp:TLPMarkingStructureType" color="WHITE"/>
      </marking:Marking>
    </stix:Handling>
  </stix:STIX_Header>
  <stix:Indicators>
    <stix:Indicator id="example:indicator-scanners" xsi:type="indicator:IndicatorType">
      <indicator:Observable>
        <cybox:Object>
          <cybox:Properties xsi:type="AddressObj:AddressObjectType" category="ipv4-addr">
            <AddressObj:Address_Value condition="Equals" apply_condition="ANY">198.51.100.16##comma##198.51.100.17</AddressObj:Address_Value>
          </cybox:Properties>
        </cybox:Object>
      </indicator:Observable>
    </stix:Indicator>
  </stix:Indicators>
</stix:STIX_Package>
