<?xml version="1.0" encoding="UTF-8"?>
<stix:STIX_Package version="1.2"
    xmlns:stix="http://stix.mitre.org/stix-1"
    xmlns:cybox="http://cybox.mitre.org/cybox-2"
    xmlns:AddressObj="http://cybox.mitre.org/objects#AddressObject-2"
    xmlns:marking="http://data-marking.mitre.org/Marking-1"
    xmlns:tlp="http://data-marking.mitre.org/extensions/MarkingStructure#TLP-1"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <stix:STIX_Header>
    <stix:Title>Servers of the phishing campaign</stix:Title>
    <stix:Handling>
      <marking:Marking>
        <marking:Controlled_Structure>//node() | //@*</marking:Controlled_Structure>
        <marking:Marking_Structure xsi:type="tlp:TLPMarkingStructureType" color="GREEN"/>
      </marking:Marking>
    </stix:Handling>
  </stix:STIX_Header>
  <stix:Observables cybox_major_version="2" cybox_minor_version="1">
    <cybox:Observable>
      <cybox:Object>
        <cybox:Properties xsi:type="AddressObj:AddressObjectType" category="ipv4-addr">
          <AddressObj:Address_Value>203.0.113.10</AddressObj:Address_Value>
        </cybox:Properties>
      </cybox:Object>
    </cybox:Observable>
  </stix:Observables>
</stix:STIX_Package>
