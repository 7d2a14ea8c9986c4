# The file is TLP:GREEN, so the plan would refuse it for a public collection.
resource "threatintel_collection_stix" "campaign" {
  collection_id = "11111111111111111111111111111aaa"
  source        = "${path.module}/campaign.xml"
}

output "indicators_in_file" {
  value = threatintel_collection_stix.campaign.key_counts
}
