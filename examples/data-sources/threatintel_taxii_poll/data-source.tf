data "threatintel_taxii_poll" "c2" {
  collection = "ti.c2server.ipv4"
  from       = "2025-01-01"
}

output "c2_addresses" {
  value = data.threatintel_taxii_poll.c2.indicators.ips
}
