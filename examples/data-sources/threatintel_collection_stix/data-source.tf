data "threatintel_collection_stix" "botnet" {
  collection_id = "66666666666666666666666666666fff"
}

output "botnet_addresses" {
  value = data.threatintel_collection_stix.botnet.indicators.ips
}
