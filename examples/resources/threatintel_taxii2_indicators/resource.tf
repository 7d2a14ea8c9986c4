resource "threatintel_taxii2_indicators" "shared" {
  root          = "/sharing"
  collection_id = "team-indicators"
  producer      = "Example CERT"

  # A line in false-positives.txt revokes a value, whichever file lists it.
  sources = ["${path.module}/campaign.csv", "${path.module}/false-positives.txt"]

  # The collection's readers may have TLP:GREEN. Anything higher fails the plan.
  max_tlp = "GREEN"
}

output "published" {
  value = threatintel_taxii2_indicators.shared.key_counts
}
