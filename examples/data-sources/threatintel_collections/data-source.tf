data "threatintel_collections" "botnets" {
  scope = "public"
  query = "botnet"
}

output "titles_by_id" {
  value = { for collection in data.threatintel_collections.botnets.collections : collection.id => collection.title }
}
