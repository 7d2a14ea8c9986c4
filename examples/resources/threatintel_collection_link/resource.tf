data "threatintel_collection" "campaign" {
  title = "Phishing campaign"
}

resource "threatintel_collection_link" "related" {
  collection_id        = data.threatintel_collection.campaign.id
  linked_collection_id = "22222222222222222222222222222bbb"
}
