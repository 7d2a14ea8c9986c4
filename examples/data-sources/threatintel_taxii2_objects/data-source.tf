data "threatintel_taxii2_objects" "botnets" {
  collection_id = "botnet-feed"
  added_after   = "2024-01-01T00:00:00Z"

  # This feed is marked TLP:GREEN. Its values are now plain strings, so keep them out of outputs.
  show_tlp = "GREEN"
}

output "address_count" {
  value = length(data.threatintel_taxii2_objects.botnets.indicators.ips)
}

output "next_added_after" {
  value = data.threatintel_taxii2_objects.botnets.cursor
}
