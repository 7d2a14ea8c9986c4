data "threatintel_taxii_collections" "all" {}

output "pollable" {
  value = [for collection in data.threatintel_taxii_collections.all.collections : collection.name if collection.available != false]
}
