# terraform query -generate-config-out=links.tf
list "threatintel_collection_link" "existing" {
  provider = threatintel

  config {
    collection_id = "66666666666666666666666666666fff"
  }
}
