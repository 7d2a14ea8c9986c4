data "threatintel_asn_networks" "partner" {
  asn = "AS64500"
}

output "partner_networks" {
  value = data.threatintel_asn_networks.partner.ipv4_networks
}
