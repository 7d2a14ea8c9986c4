data "threatintel_collection" "phishing" {
  title = "Phishing campaign"

  lifecycle {
    postcondition {
      condition     = self.writable
      error_message = "This account cannot add to the collection."
    }
  }
}

output "collection_id" {
  value = data.threatintel_collection.phishing.id
}
