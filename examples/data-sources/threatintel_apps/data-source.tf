data "threatintel_apps" "storage" {
  query = "storage"
}

output "storage_scores" {
  value = { for app in data.threatintel_apps.storage.apps : app.canonical_name => app.score }
}
