data "threatintel_collection_links" "botnet" {
  collection_id = "66666666666666666666666666666fff"
}

output "linked_titles" {
  value = data.threatintel_collection_links.botnet.collections[*].title
}
