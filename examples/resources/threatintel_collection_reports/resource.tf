resource "threatintel_collection_reports" "campaign" {
  collection_id = "11111111111111111111111111111aaa"

  ips             = ["203.0.113.10", "2001:db8:bad::1"]
  urls            = ["hxxps://login[.]example.net/Verify"]
  malware_hashes  = ["0123456789ABCDEF0123456789ABCDEF"]
  vulnerabilities = ["CVE-2021-44228"]

  # Files in any of the formats are merged with the lists above.
  sources = ["${path.module}/sightings.csv"]

  # A key cannot be removed, so stop a file that has run away.
  max_new_keys = 500
}

output "keys_by_type" {
  value = threatintel_collection_reports.campaign.key_counts
}
